// What the state comes to: the facts that hold, and those of them that are drawn.

import { castFor, distances, within } from "./cast.js";
import { factWithId, lastRun, store } from "./data.js";
import { isBy, isIn, isTrueIn, periodOf } from "./dates.js";
import { passingFacts } from "./filters.js";
import { remembering } from "./memo.js";
import { nodeNamed } from "./names.js";
import { state } from "./state.js";

const MOST_EDGES = 3000;

export const LAYERS = ["stated", "value", "link", "tag", "attachment", "property"];

export const statedFirst = (a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer);

const centresNamed = remembering((names) => JSON.parse(names).map(nodeNamed).filter(Boolean));

/** From the start of the earlier date to the close of the later one, as `graphmem diff` has it. */
const spanning = (a, b) => ({
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end, a.start + 1, b.start + 1),
});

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

export function currentScene() {
  const chosenRun = store.runs.findIndex(({ id }) => id === state.run);
  const run = chosenRun < 0 ? lastRun : chosenRun;
  const period = periodOf(state.at, store.now);
  const window = state.compare && spanning(period, periodOf(state.compare, store.now));
  const standing = standingIn(period, window);
  const centres = centresNamed(JSON.stringify(state.focus));
  const passing = passingFacts(run);
  const places = castFor(passing, run, centres);
  let listed = passing.filter(standing);
  if (centres.length) listed = within(distances(centres, listed, state.hops), state.hops, listed);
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
    node: state.node ? nodeNamed(state.node) : undefined,
    fact: state.fact ? factWithId(state.fact) : undefined,
  };
}
