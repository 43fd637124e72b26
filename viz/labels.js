// Labels, drawn at one size whatever the zoom. The most telling come first, and none covers another.

import { palette } from "./colours.js";
import { isEntity, isWeak, nameOf, objectOf } from "./data.js";
import { shortened } from "./dom.js";
import { isSaid, radiusOf } from "./looks.js";
import { titleOf } from "./names.js";

const CELL = 4;
const CLOSE_UP = 1.6;
const WIDEST = 150;
const MOST_EDGE_LABELS = 150;
const fitted = new Map();

/** Which parts of the screen are taken. */
class Room {
  constructor(width, height) {
    this.columns = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  /** Calls `visit` with each stretch of cells under a box, given by its centre, until one gives true. */
  someRow([x, y, width, height], visit) {
    const [left, right] = [x - width / 2, x + width / 2].map((edge) => Math.floor(edge / CELL));
    const [top, bottom] = [y - height / 2, y + height / 2].map((edge) => Math.floor(edge / CELL));
    if (left < 0 || top < 0 || right >= this.columns || bottom >= this.rows) return true;
    for (let row = top; row <= bottom; row++) {
      if (visit(row * this.columns + left, row * this.columns + right + 1)) return true;
    }
    return false;
  }

  isFree(box) {
    return !this.someRow(box, (start, stop) => this.taken.subarray(start, stop).includes(1));
  }

  take(box) {
    this.someRow(box, (start, stop) => void this.taken.fill(1, start, stop));
  }
}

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

function write(pen, { line, font }, colour, x, y, angle = 0) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.font = font;
  pen.fillStyle = colour;
  pen.strokeText(line, 0, 0);
  pen.fillText(line, 0, 0);
  pen.restore();
}

function labelNode({ pen, room, scene, screen }, node, degree, text, isWanted) {
  const colours = palette();
  const { x, y } = screen.placeOf(node);
  if (x < 0 || y < 0 || x > screen.width || y > screen.height) return;
  const radius = radiusOf(node, degree) * screen.scale + 4;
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
  const spot = spots.find((box) => room.isFree(box)) ?? (isWanted ? spots[0] : null);
  if (!spot) return;
  room.take([spot[0], spot[1], spot[2] + 6, spot[3] + 2]);
  write(pen, label, isMajor ? colours.ink : colours.soft, spot[0], spot[1]);
}

function labelEdge({ pen, room, scene, screen }, fact) {
  const colours = palette();
  const standing = scene.standing(fact);
  const slant = isWeak(fact, scene.run) ? "italic " : "";
  const label = measured(pen, `${slant}10.5px ${colours.font}`, fact.relation.replaceAll("_", " "));
  for (const along of [0.5, 0.4, 0.6, 0.3, 0.7]) {
    const [before, { x, y }, after] = [-0.01, 0, 0.01].map((step) => screen.pointOn(fact, along + step));
    const [dx, dy] = [after.x - before.x, after.y - before.y];
    if (50 * Math.hypot(dx, dy) < label.width + 12) return false;
    const angle = Math.atan(dy / (dx || 1e-9));
    const boxes = [];
    for (let offset = 3 - label.width / 2; offset < label.width / 2; offset += 6) {
      boxes.push([x + offset * Math.cos(angle), y + offset * Math.sin(angle), 6, 6]);
    }
    if (boxes.every((box) => room.isFree(box))) {
      for (const box of boxes) room.take(box);
      const colour = standing === "retired" ? colours.faint : (colours[standing] ?? colours.soft);
      write(pen, label, colour, x, y, angle);
      return true;
    }
  }
  return false;
}

/** `facts` and `degrees` are what to label. With `everything`, links and properties are labelled too. */
export function drawLabels(pen, screen, scene, { facts, degrees, everything, lead }) {
  const room = new Room(screen.width, screen.height);
  const ranked = [...degrees].sort(
    ([a, first], [b, second]) => (b === lead) - (a === lead) || second - first,
  );
  screen.hubDegree = Math.max(5, ranked[Math.min(11, Math.floor(ranked.length / 14))]?.[1] ?? 0);
  const sheet = { pen, room, scene, screen };
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4 });
  pen.strokeStyle = palette().paper;
  pen.setLineDash([]);

  for (const [node, degree] of ranked) {
    const width = 1.7 * radiusOf(node, degree) * screen.scale;
    const { x, y } = screen.placeOf(node);
    if (width > 9) room.take([x, y, width, width]);
  }
  for (const [node, degree] of ranked.filter(([node]) => isEntity(node) || node === lead)) {
    const isWanted = node === lead || (degree > screen.hubDegree && ranked.length < 200);
    labelNode(sheet, node, degree, titleOf(node, nameOf(node, scene.run)), isWanted);
  }

  const showsAll = everything || screen.scale >= CLOSE_UP;
  const done = new Set([lead]);
  const labelEnd = (fact) => {
    const { object } = fact;
    if (isEntity(object) || done.has(object)) return;
    done.add(object);
    labelNode(sheet, object, degrees.get(object), titleOf(object, objectOf(fact, scene.run)), false);
  };
  const isGhost = (fact) => scene.standing(fact) === "retired";
  const said = facts.filter(isSaid).sort((a, b) => isGhost(a) - isGhost(b) || b.from - a.from);
  const rest = showsAll ? facts.filter((fact) => !isSaid(fact)) : [];
  if (showsAll || screen.scale > 0.45) said.forEach(labelEnd);
  let left = MOST_EDGE_LABELS;
  for (const fact of said) if (left > 0 && fact.subject !== fact.object) left -= labelEdge(sheet, fact);
  rest.forEach(labelEnd);
  for (const fact of rest.filter(({ relation }) => relation !== "links_to" && relation !== "tagged")) {
    if (left > 0 && fact.subject !== fact.object) left -= labelEdge(sheet, fact);
  }
}
