// What is being looked at. All of it is kept in the URL's fragment; docs/viz.md lists the keys.

import { nodes, store } from "./data.js";
import { periodOf } from "./dates.js";
import { referenceTo } from "./names.js";

export const FACETS = ["relation", "type", "tag", "origin", "space"];
/** The keys that leave facts out: the facets, and the layers that are hidden. */
export const FILTERS = [...FACETS, "hide"];
export const MOST_HOPS = 6;
export const MOST_NODES = 1500;

const date = (text) => (periodOf(text, store.now) ? text : undefined);
const oneOf = (words) => (text) => words.split(" ").find((word) => word === text);
const camera = (text) => (/^\d+(\.\d+)?(_-?\d{1,7}){2}$/.test(text) ? text : undefined);
const whole = (most) => (text) => (/^[1-9]\d*$/.test(text) ? Math.min(Number(text), most) : undefined);
const openingFocus = store.opening.focus === null ? [] : [referenceTo(nodes[store.opening.focus])];

/** For each key, its value when the page opens and how to read another. A list's key may be repeated. */
const KEYS = {
  at: [store.opening.at, date],
  compare: [null, date],
  run: [null, whole(Infinity)],
  ghosts: [false, (text) => text === "1" || text === "true"],
  focus: [openingFocus],
  hops: [1, whole(MOST_HOPS)],
  ...Object.fromEntries(FILTERS.map((key) => [key, [[]]])),
  limit: [null, whole(MOST_NODES)],
  around: [null, date],
  node: [null, (text) => text || undefined],
  fact: [null, whole(Infinity)],
  camera: [null, camera],
  view: ["graph", oneOf("graph table")],
  colour: [null, oneOf("type community")],
  theme: [null, oneOf("light dark")],
};

function valueFrom(key, texts) {
  const [usual, read] = KEYS[key];
  return read ? (read(texts[0] ?? "") ?? usual) : texts.filter(Boolean);
}

function fromFragment() {
  const given = new URLSearchParams(location.hash.slice(1));
  const entry = (key) => [key, given.has(key) ? valueFrom(key, given.getAll(key)) : KEYS[key][0]];
  return Object.fromEntries(Object.keys(KEYS).map(entry));
}

export const state = fromFragment();

function fragment() {
  const parts = new URLSearchParams();
  for (const [key, [usual]] of Object.entries(KEYS)) {
    if (JSON.stringify(state[key]) === JSON.stringify(usual)) continue;
    const values = [state[key]].flat();
    for (const value of values.length ? values : [""]) parts.append(key, value === true ? 1 : value);
  }
  return `#${parts}`;
}

let listener = () => {};
let writing = null;
let lastWritten = location.hash;

// Browsers refuse a page that rewrites its address too often, as dragging the slider would.
function writeFragment() {
  if (writing || fragment() === (lastWritten || "#") || location.hash !== lastWritten) return;
  history.replaceState(null, "", fragment());
  lastWritten = location.hash;
  writing = setTimeout(() => {
    writing = null;
    writeFragment();
  }, 350);
}

/** A change of these is a step that the browser's Back undoes. One of time is not: a slide makes hundreds. */
const STEPS = ["focus", "node", "fact", "view", "run", ...FILTERS];

const step = () => JSON.stringify(STEPS.map((key) => state[key]));

/** Writes a key into the address without drawing, for what is on the screen already. */
export function note(key, value) {
  state[key] = value;
  writeFragment();
}

/** Null, or a value that cannot be read, gives a key its opening value again. */
export function change(changes) {
  const [stepBefore, before] = [step(), fragment()];
  for (const [key, value] of Object.entries(changes)) {
    if (!Object.hasOwn(KEYS, key)) throw new RangeError(`graphmem has no view key "${key}"`);
    state[key] = value === null ? KEYS[key][0] : valueFrom(key, [value].flat().map(String));
  }
  listener();
  if (step() !== stepBefore && location.hash === lastWritten) {
    if (before !== (lastWritten || "#")) history.replaceState(null, "", before);
    history.pushState(null, "", fragment());
    lastWritten = location.hash;
  }
  writeFragment();
}

export function toggle(key, item) {
  const others = state[key].filter((each) => each !== item);
  change({ [key]: others.length < state[key].length ? others : [...others, item] });
}

export const clearFilters = () => change(Object.fromEntries(FILTERS.map((key) => [key, []])));

export function onChange(redraw) {
  listener = redraw;
  addEventListener("hashchange", () => {
    lastWritten = location.hash;
    Object.assign(state, fromFragment());
    redraw();
  });
}
