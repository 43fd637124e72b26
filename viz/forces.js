// A force layout that runs to its end before anything is drawn. The same graph always gives the same picture.

const REPULSION = 900;
const WIDER_THAN_TALL = 2.1;

function randomFrom(seed) {
  let last = seed;
  return () => {
    last = (last * 16807) % 2147483647;
    return last / 2147483647 - 0.5;
  };
}

function startingPlaces(groups, random) {
  const reach = 90 * Math.sqrt(groups.length);
  const homes = new Map([...new Set(groups)].map((group) => [group, [random() * reach, random() * reach]]));
  const along = (axis) =>
    Float64Array.from(groups, (group) => homes.get(group)[axis] + (random() * reach) / 2);
  return [along(0), along(1)];
}

function pullTogether(groups, x, y, vx, vy, strength) {
  const sums = new Map();
  groups.forEach((group, i) => {
    const [sumX, sumY, count] = sums.get(group) ?? [0, 0, 0];
    sums.set(group, [sumX + x[i], sumY + y[i], count + 1]);
  });
  groups.forEach((group, i) => {
    if (group === undefined) return;
    const [sumX, sumY, count] = sums.get(group);
    vx[i] += (sumX / count - x[i]) * strength;
    vy[i] += (sumY / count - y[i]) * strength;
  });
}

function pushApart(room, x, y, vx, vy, heat) {
  for (let i = 0; i < room.length; i++) {
    for (let j = 0; j < i; j++) {
      const dx = x[i] - x[j];
      const dy = y[i] - y[j];
      const square = dx * dx + dy * dy + 1;
      const least = room[i] + room[j];
      let push = (REPULSION * heat) / square;
      if (heat < 0.3 && square < least * least) push += 0.3 * (least / Math.sqrt(square) - 1);
      vx[i] += dx * push;
      vy[i] += dy * push;
      vx[j] -= dx * push;
      vy[j] -= dy * push;
    }
  }
}

/**
 * `room` is the radius that each body keeps clear and `groups` its community. A spring has the two bodies
 * `a` and `b`, a `length` and a `strength`. Gives the arrays of x and of y.
 */
export function settle({ room, groups, springs, cohesion }, seed, ticks) {
  const [x, y] = startingPlaces(groups, randomFrom(48271 * seed));
  const [vx, vy] = [new Float64Array(room.length), new Float64Array(room.length)];
  const degree = new Float64Array(room.length);
  for (const { a, b } of springs) {
    degree[a]++;
    degree[b]++;
  }
  for (let tick = 0, heat = 1; tick < ticks; tick++, heat *= 1 - 4.5 / ticks) {
    for (const { a, b, length, strength } of springs) {
      const dx = x[b] - x[a];
      const dy = y[b] - y[a];
      const stretch = 1 - length / Math.sqrt(dx * dx + dy * dy + 1);
      const pull = (stretch * heat * strength) / Math.min(degree[a], degree[b]);
      const share = degree[b] / (degree[a] + degree[b]);
      vx[a] += dx * pull * share;
      vy[a] += dy * pull * share;
      vx[b] -= dx * pull * (1 - share);
      vy[b] -= dy * pull * (1 - share);
    }
    pushApart(room, x, y, vx, vy, heat);
    pullTogether(groups, x, y, vx, vy, cohesion * heat);
    for (let i = 0; i < room.length; i++) {
      const gravity = heat * (degree[i] ? 0.035 : 0.07);
      vx[i] = 0.6 * (vx[i] - x[i] * gravity);
      vy[i] = 0.6 * (vy[i] - y[i] * gravity * WIDER_THAN_TALL);
      x[i] += vx[i];
      y[i] += vy[i];
    }
  }
  return [x, y];
}
