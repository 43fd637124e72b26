// Moving the graph to what a panel speaks of.

import { store } from "../data.js";
import { periodOf, written } from "../dates.js";
import { nodeNamed } from "../names.js";
import { change, FILTERS } from "../state.js";
import { closeLife } from "./life.js";

/** Filters, a comparison or an earlier belief could hide it, so they are dropped. */
export function goTo({ entities, date, fact = null }) {
  closeLife();
  change({
    ...Object.fromEntries(FILTERS.map((key) => [key, []])),
    ...{ compare: null, run: null, limit: null, around: null, hops: 1, node: null },
    focus: entities.filter((name) => store.isPartial || nodeNamed(name)),
    at: date && periodOf(date, store.now) ? date : "now",
    fact,
  });
}

/** To now if it is true now, or else to the day that it began. */
export function goToFact(fact) {
  const holds = fact.valid_from <= store.now && (fact.valid_to ?? Infinity) > store.now;
  const entities = [`#${fact.subject_id}`];
  goTo({ entities, date: holds ? null : written(fact.valid_from), fact: fact.id });
}
