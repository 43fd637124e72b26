// Forces give clusters but waste the window. This spreads their result over a wide frame.

const ASPECT = 1.75;
const EVENNESS = 0.55;

/** Turns the picture so that its longest way is across. */
function laidFlat([x, y]) {
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const [meanX, meanY] = [mean(x), mean(y)];
  const [dx, dy] = [x.map((value) => value - meanX), y.map((value) => value - meanY)];
  const moment = (a, b) => mean(a.map((value, i) => value * b[i]));
  const angle = Math.atan2(2 * moment(dx, dy), moment(dx, dx) - moment(dy, dy)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [dx.map((value, i) => value * cos + dy[i] * sin), dy.map((value, i) => value * cos - dx[i] * sin)];
}

/** Partly by value and partly by rank, which closes gaps and draws outliers in. */
function stretched(values, length) {
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const [least, span] = [values[order[0]], values[order.at(-1)] - values[order[0]]];
  const evenness = values.length > 12 ? EVENNESS : 0;
  const result = new Float64Array(values.length);
  order.forEach((i, rank) => {
    const share = (1 - evenness) * ((values[i] - least) / (span || 1)) + (evenness * rank) / values.length;
    result[i] = (share - 0.5) * (evenness ? length : Math.min(length, 1.5 * span));
  });
  return result;
}

function makeRoom(room, x, y, [width, height]) {
  for (let i = 0; i < room.length; i++) {
    for (let j = 0; j < i; j++) {
      // Names are wider than tall.
      const dx = 0.8 * (x[i] - x[j]);
      const dy = y[i] - y[j] || 0.01;
      const square = dx * dx + dy * dy;
      const least = room[i] + room[j];
      if (square >= least * least) continue;
      const push = 0.35 * (least / Math.sqrt(square) - 1);
      x[i] += dx * push;
      y[i] += dy * push;
      x[j] -= dx * push;
      y[j] -= dy * push;
    }
    x[i] = Math.min(Math.max(x[i], -0.52 * width), 0.52 * width);
    y[i] = Math.min(Math.max(y[i], -0.52 * height), 0.52 * height);
  }
}

export function spreadOut(places, room) {
  const needed = room.reduce((sum, radius) => sum + 8 * radius * radius, 0);
  const height = Math.sqrt(Math.max(needed, Math.min(room.length * 24000, 700000)) / ASPECT);
  const frame = [ASPECT * height, height];
  const [x, y] = laidFlat(places).map((values, axis) => stretched(values, frame[axis]));
  for (let pass = 0; pass < 24; pass++) makeRoom(room, x, y, frame);
  return [x, y];
}
