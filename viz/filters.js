// The facts that the filters and the chosen run let through, on any date.

import { facts, isBelieved, originBits, store } from "./data.js";
import { remembering } from "./memo.js";
import { FACETS, state } from "./state.js";

const hasTag = (node, wanted) => node.tags?.some((tag) => `${tag}/`.startsWith(`${wanted}/`));

const matching = remembering((run, asked) => {
  const [relations, types, tags, origins, spaces, hidden] = JSON.parse(asked);
  const bits = store.origins.reduce((sum, origin, bit) => sum | (origins.includes(origin) << bit), 0);
  const either = (fact, test) => test(fact.subject) || test(fact.object);
  const tests = [
    [relations, (fact) => relations.includes(fact.relation)],
    [types, (fact) => either(fact, (node) => node.types?.some((type) => types.includes(type)))],
    [tags, (fact) => either(fact, (node) => tags.some((tag) => hasTag(node, tag)))],
    [origins, (fact) => originBits(fact, run) & bits],
    [spaces, (fact) => spaces.includes(fact.space)],
    [hidden, (fact) => !hidden.includes(fact.layer)],
  ].flatMap(([chosen, test]) => (chosen.length ? [test] : []));
  return facts.filter((fact) => isBelieved(fact, run) && tests.every((test) => test(fact)));
});

export const filterCount = () => [...FACETS, "hide"].reduce((sum, key) => sum + state[key].length, 0);

export const passingFacts = (run) =>
  matching(run, JSON.stringify([...FACETS, "hide"].map((key) => state[key])));
