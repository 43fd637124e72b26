// What the state comes to: the facts that hold, and those of them that are drawn.

import { castFor, distances, within } from "./cast.js";
import { factWithId, isEntity, lastRun, store } from "./data.js";
import { isBy, isIn, isTrueIn, periodOf } from "./dates.js";
import { passingFacts, tickedThen } from "./filters.js";
import { remembering } from "./memo.js";
import { nodeNamed } from "./names.js";
import { state } from "./state.js";

const MOST_EDGES = 3000;

const LAYERS = ["stated", "value", "link", "tag", "attachment", "property"];

export const statedFirst = (a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer);

const centresNamed = remembering((names) => JSON.parse(names).map(nodeNamed).filter(Boolean));

/** From the start of the date that starts first to the close of the other, as `graphmem diff` has it. */
function spanning(other, shown) {
  const [first, last] = other.start > shown.start ? [shown, other] : [other, shown];
  return { start: first.start, end: Math.max(last.end, last.start + 1) };
}

/** The part of some facts that is in focus. */
export const around = (centres, among) =>
  centres.length ? within(distances(centres, among, state.hops), state.hops, among) : among;

function standingIn(period, window) {
  if (!window) {
    return (fact) => (isTrueIn(fact, period) ? "true" : state.ghosts && isBy(fact.from, period) && "retired");
  }
  return (fact) => {
    const [began, ended] = [isIn(fact.from, window), isIn(fact.to, window)];
    if (began || ended) return began && ended ? "both" : began ? "began" : "ended";
    return isTrueIn(fact, window) ? "true" : state.ghosts && fact.to < window.start && "retired";
  };
}

function drawnOf(listed, places, standing) {
  const placed = listed.filter((fact) => places.has(fact.object) && places.has(fact.subject));
  if (placed.length <= MOST_EDGES) return placed;
  const isGhost = (fact) => standing(fact) === "retired";
  return placed.sort((a, b) => isGhost(a) - isGhost(b) || statedFirst(a, b)).slice(0, MOST_EDGES);
}

/** The entities that have a place and a fact, whether or not its other end has a place. False for a ghost. */
function presentOf(listed, places, standing) {
  const present = new Map();
  const see = (node, fact) => {
    if (isEntity(node) && places.has(node) && !present.get(node))
      present.set(node, standing(fact) !== "retired");
  };
  for (const fact of listed) {
    see(fact.subject, fact);
    see(fact.object, fact);
  }
  return present;
}

export function currentScene() {
  const chosenRun = store.runs.findIndex(({ id }) => id === state.run);
  const run = chosenRun < 0 ? lastRun : chosenRun;
  const period = periodOf(state.at, store.now);
  const window = state.compare && spanning(periodOf(state.compare, store.now), period);
  const standing = standingIn(period, window);
  const centres = centresNamed(JSON.stringify(state.focus));
  const passing = passingFacts(run);
  const places = castFor(passing, run, centres);
  const listed = around(centres, passing.filter(standing).filter(tickedThen(run, window || period)));
  return {
    run,
    period,
    window,
    standing,
    centres,
    passing,
    places,
    listed,
    drawn: drawnOf(listed, places, standing),
    present: presentOf(listed, places, standing),
    node: state.node ? nodeNamed(state.node) : undefined,
    fact: state.fact ? factWithId(state.fact) : undefined,
  };
}
