// After an erase: a new page on the same view, less the names in its address that the store no longer has.

import { facts, lastRun, store } from "../data.js";
import { valuesIn } from "../filters.js";
import { nodeNamed } from "../names.js";
import { change, FACETS, note, state } from "../state.js";

const MARK = "graphmem.erased";

/** Erased words may be in any panel, and only a new page is sure to have none. */
export function reloadWithoutErased() {
  sessionStorage.setItem(MARK, "1");
  location.reload();
}

/** Only the whole store tells what is gone. `note` rewrites the address, so Back does not return to it. */
export function dropErasedNames() {
  if (store.isPartial || !sessionStorage.getItem(MARK)) return;
  sessionStorage.removeItem(MARK);
  for (const facet of FACETS.filter((each) => state[each].length)) {
    const known = new Set(facts.flatMap(valuesIn(facet, lastRun)));
    const kept = state[facet].filter((value) => known.has(value));
    note(facet, kept);
  }
  note("focus", state.focus.filter(nodeNamed));
  if (state.node && !nodeNamed(state.node)) note("node", null);
  change({});
}
