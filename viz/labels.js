// Labels, drawn at one size whatever the zoom. The most telling come first, and none covers another.

import { colourOf, palette, translucent } from "./colours.js";
import { isEntity, isWeak, nameOf, objectOf } from "./data.js";
import { shortened, spaced } from "./dom.js";
import { isSaid, radiusOf } from "./looks.js";
import { titleOf } from "./names.js";
import { Room } from "./room.js";

const CLOSE_UP = 1.6;
const WIDEST = 150;
const MOST_EDGE_LABELS = 90;
const AREA_FOR_A_NAME = 8500;
const AREA_FOR_A_HUB = 40000;
const fitted = new Map();

/** The text, cut to fit, with its width. */
function measured(pen, font, text) {
  const key = `${font} ${text}`;
  if (!fitted.has(key)) {
    pen.font = font;
    let line = shortened(text.replace(/\s+/g, " "), 40);
    const width = pen.measureText(line).width;
    if (width > WIDEST) line = shortened(line, Math.floor(([...line].length * WIDEST) / width));
    fitted.set(key, { line, font, width: pen.measureText(line).width });
  }
  return fitted.get(key);
}

/** With `plate`, the height of a backing that hides what is under the text; else it has a halo. */
function write(pen, { line, font, width }, colour, { x, y, angle = 0, plate }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.font = font;
  if (plate) {
    pen.fillStyle = translucent(palette().paper, 0.88);
    pen.beginPath();
    pen.roundRect(-width / 2 - 3, -plate / 2, width + 6, plate, 5);
    pen.fill();
  } else {
    pen.strokeText(line, 0, 0);
  }
  pen.fillStyle = colour;
  pen.fillText(line, 0, 0);
  pen.restore();
}

function labelNode({ pen, room, words, lines, scene, screen }, node, degree, text, isWanted) {
  const colours = palette();
  const { x, y } = screen.placeOf(node);
  if (x < 0 || y < 0 || x > screen.width || y > screen.height) return false;
  const radius = radiusOf(node, degree, scene) * screen.scale + 4;
  const isMajor = isEntity(node) && degree !== null;
  const isHub = isMajor && (degree >= screen.hubDegree || scene.centres.includes(node));
  const size = isHub ? 14 : isMajor ? 12 : 11;
  const label = measured(pen, `${isHub ? 650 : isMajor ? 500 : 400} ${size}px ${colours.font}`, text);
  const [across, down] = [radius + label.width / 2 + 3, radius + size / 2 + 2];
  const spots = [
    [x, y + down],
    [x, y - down],
    [x + across, y],
    [x - across, y],
  ].map((spot) => [...spot, label.width + 2, size - 1]);
  const free = spots.filter((box) => room.isFree(box));
  const spot =
    free.find((box) => lines.isFree(box)) ?? free[0] ?? (isWanted && spots.find((box) => words.isFree(box)));
  if (!spot) return false;
  for (const each of [room, words]) each.take([spot[0], spot[1], spot[2] + 8, spot[3] + 4]);
  write(pen, label, isMajor ? colours.ink : colours.soft, {
    x: spot[0],
    y: spot[1],
    plate: !free.length && size + 5,
  });
  return true;
}

function labelEdge({ pen, room, scene, screen }, fact) {
  const colours = palette();
  const standing = scene.standing(fact);
  const slant = isWeak(fact, scene.run) ? "italic " : "";
  const label = measured(pen, `${slant}10.5px ${colours.font}`, spaced(fact.relation));
  for (const along of [0.5, 0.4, 0.6, 0.3, 0.7]) {
    const [before, { x, y }, after] = [-0.01, 0, 0.01].map((step) => screen.pointOn(fact, along + step));
    const [dx, dy] = [after.x - before.x, after.y - before.y];
    if (50 * Math.hypot(dx, dy) < label.width + 36) return false;
    const angle = Math.atan(dy / (dx || 1e-9));
    const boxes = [];
    for (let offset = 3 - label.width / 2; offset < label.width / 2; offset += 6) {
      boxes.push([x + offset * Math.cos(angle), y + offset * Math.sin(angle), 6, 6]);
    }
    if (boxes.every((box) => room.isFree(box))) {
      for (const box of boxes) room.take(box);
      const colour = standing === "retired" ? colours.faint : (colours[standing] ?? colours.soft);
      write(pen, label, colour, { x, y, angle, plate: 11 });
      return true;
    }
  }
  return false;
}

/** Where the statements run, so that names can keep off them. */
function linesOf(facts, screen) {
  const lines = new Room(screen.width, screen.height);
  for (const fact of facts.length <= MOST_EDGE_LABELS ? facts : []) {
    for (let along = 0; along < 1; along += 1 / 48) {
      const { x, y } = screen.pointOn(fact, along);
      lines.take([x, y, 0, 0]);
    }
  }
  return lines;
}

/**
 * `facts` and `degrees` are what to label; with `everything`, links and properties too. The nodes in `veiled`
 * are named faintly, if there is room.
 */
export function drawLabels(pen, screen, scene, { facts, degrees, everything, lead, veiled = [] }) {
  const room = new Room(screen.width, screen.height);
  const ranked = [...degrees].sort(
    ([a, first], [b, second]) => (b === lead) - (a === lead) || second - first,
  );
  screen.hubDegree = Math.max(
    5,
    ranked[
      Math.floor(Math.min(15, ranked.length / 14, (screen.width * screen.height) / AREA_FOR_A_HUB))
    ]?.[1] ?? 0,
  );
  const sheet = {
    pen,
    room,
    words: new Room(screen.width, screen.height),
    lines: linesOf(facts.filter(isSaid), screen),
    scene,
    screen,
  };
  let names = Math.max(16, (screen.width * screen.height) / AREA_FOR_A_NAME);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  pen.strokeStyle = palette().paper;
  pen.setLineDash([]);

  for (const [node, degree] of ranked) {
    const width = 1.7 * radiusOf(node, degree, scene) * screen.scale;
    const { x, y } = screen.placeOf(node);
    if (width > 8) room.take([x, y, width, width]);
  }
  const named = new Set();
  for (const [node, degree] of ranked.filter(([node]) => isEntity(node) || node === lead)) {
    // The first node of each colour is named even over its neighbours, as the hubs are.
    const isWanted = node === lead || degree >= screen.hubDegree || !named.has(colourOf(node, scene));
    named.add(colourOf(node, scene));
    if (names > 0) names -= labelNode(sheet, node, degree, titleOf(node, nameOf(node, scene.run)), isWanted);
  }

  const showsAll = everything || screen.scale >= CLOSE_UP;
  const done = new Set([lead]);
  const labelEnd = (fact) => {
    const { object } = fact;
    if (isEntity(object) || done.has(object) || names < -10) return;
    done.add(object);
    names -= labelNode(sheet, object, degrees.get(object), titleOf(object, objectOf(fact, scene.run)), false);
  };
  const isGhost = (fact) => scene.standing(fact) === "retired";
  const said = facts.filter(isSaid).sort((a, b) => isGhost(a) - isGhost(b) || b.from - a.from);
  const rest = showsAll ? facts.filter((fact) => !isSaid(fact)) : [];
  said.forEach(labelEnd);
  let left = MOST_EDGE_LABELS;
  for (const fact of said) if (left > 0 && fact.subject !== fact.object) left -= labelEdge(sheet, fact);
  (showsAll ? rest : facts.filter(({ layer, object }) => layer === "tag" && object.facts.length > 1)).forEach(
    labelEnd,
  );
  for (const fact of rest.filter(({ relation }) => relation !== "links_to" && relation !== "tagged")) {
    if (left > 0 && fact.subject !== fact.object) left -= labelEdge(sheet, fact);
  }

  pen.globalAlpha = 0.3;
  for (const [node, degree] of [...veiled].sort((a, b) => b[1] - a[1])) {
    if (names > 0 && isEntity(node) && !degrees.has(node))
      names -= labelNode(sheet, node, degree, nameOf(node, scene.run), false);
  }
}
