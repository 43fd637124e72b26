// The nodes that have a place in the picture. The date plays no part here, so they keep their places.

import { facts, isEntity, lastRun, nodes, opening, otherEnd, store } from "./data.js";
import { isTrueIn, periodOf } from "./dates.js";
import { filterCount } from "./filters.js";
import { addTo, remembering, tally } from "./memo.js";
import { placed } from "./placing.js";
import { FILTERS, state } from "./state.js";

const SHOWN_WHOLE = 450;
const USUAL_LIMIT = 260;
const WORTH = { stated: 3, link: 1, value: 0.05, tag: 0.02, attachment: 0.01, property: 0.01 };

/** How many steps each node is from the centres. Tags and attachments are reached, but not passed. */
export function distances(centres, among, hops) {
  const found = new Map(centres.map((node) => [node, 0]));
  for (let step = 0; step < hops; step++) {
    const leads = (node) => found.get(node) === step && (step === 0 || isEntity(node));
    for (const { subject, object } of among) {
      if (leads(subject) && !found.has(object)) found.set(object, step + 1);
      if (leads(object) && !found.has(subject)) found.set(subject, step + 1);
    }
  }
  return found;
}

/** The facts on the ways out from the centres, and those between the entities that these reach. */
export function within(steps, hops, among) {
  return among.filter(({ subject, object }) => {
    const nearest = Math.min(steps.get(subject), steps.get(object));
    return nearest < hops || (nearest === hops && isEntity(object));
  });
}

/** Entities come before values, each with the best neighbour that it has among the entities. */
function mostTelling(among, limit, first, steps) {
  const period = periodOf(state.around, store.now);
  const [worth, factsOf] = [new Map(), new Map()];
  for (const fact of among) {
    for (const node of [fact.subject, fact.object]) {
      tally(worth, node, WORTH[fact.layer] * (period && !isTrueIn(fact, period) ? 1e-6 : 1));
      addTo(factsOf, node, fact);
    }
  }
  if (!state.limit && worth.size <= SHOWN_WHOLE) return new Set([...first, ...worth.keys()]);
  const tier = (node) => (worth.get(node) < WORTH.property / 2 ? 2 : 0) + !isEntity(node);
  const better = (a, b) =>
    (steps ? steps.get(a) - steps.get(b) : 0) || tier(a) - tier(b) || worth.get(b) - worth.get(a);
  const chosen = new Set(first);
  for (const node of [...worth.keys()].sort(better)) {
    if (chosen.size >= limit) break;
    const own = factsOf.get(node);
    const then = period ? own.filter((fact) => isTrueIn(fact, period)) : [];
    const others = (then.length ? then : own).map((fact) => otherEnd(fact, node)).filter(isEntity);
    if (others.length && !others.some((other) => chosen.has(other))) chosen.add(others.sort(better)[0]);
    chosen.add(node);
  }
  return chosen;
}

const whole = remembering(() => placed(new Set(nodes.filter((node) => node.facts.length)), facts));

const chosenFor = remembering((passing, run, centres, hops, limit, around) => {
  const filters = FILTERS.map((key) => state[key]);
  const name = JSON.stringify([state.focus, hops, limit, around, run < lastRun && run, filters]);
  if (centres.length) {
    const steps = distances(centres, passing, hops);
    const near = within(steps, hops, passing);
    return placed(mostTelling(near, limit ?? USUAL_LIMIT, centres, steps), near, name);
  }
  if (!limit && nodes.length <= SHOWN_WHOLE && !store.isPartial) return whole();
  if (filterCount() || limit || around || run < lastRun) {
    return placed(mostTelling(passing, limit ?? USUAL_LIMIT, []), passing, name);
  }
  return placed(new Set(opening.nodes.map(({ id }) => nodes[id])), passing);
});

/** A map from each of them to its place. */
export const castFor = (passing, run, centres) =>
  chosenFor(passing, run, centres, state.hops, state.limit, state.around);
