// The facts that the filters and the chosen run let through. A type or a tag counts only while a node has it.

import { facts, isBelieved, originsOf } from "./data.js";
import { isTrueIn } from "./dates.js";
import { remembering } from "./memo.js";
import { FACETS, FILTERS, state } from "./state.js";

const ALWAYS = { start: -Infinity, end: Infinity };
const DATED = ["type", "tag"];

const withParents = (tag) => tag.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));

/** The types or the tags that a node has at some moment of a period, as `graphmem notes` has them. */
export function labelsOf(node, facet, period, run) {
  const held = (facet === "tag" ? node.taggings : node.typings)?.filter(
    ([, , from, to, firstRun, goneRun]) =>
      isBelieved({ firstRun, goneRun: goneRun ?? Infinity }, run) &&
      isTrueIn({ from, to: to ?? Infinity }, period),
  );
  if (!held?.length) return [];
  const best = period === ALWAYS ? Infinity : Math.min(...held.map(([, rank]) => rank));
  const names = held.filter(([, rank]) => rank <= best).map(([name]) => name);
  return [...new Set(facet === "tag" ? names.flatMap(withParents) : names)];
}

/** Gives the values of a facet that a fact matches in a period. One that is over keeps those it ended with. */
export function valuesIn(facet, run, period = ALWAYS) {
  if (facet === "origin") return (fact) => originsOf(fact, run);
  if (!DATED.includes(facet)) return (fact) => [fact[facet]];
  const known = new Map();
  const ofNode = (node) => known.get(node) ?? known.set(node, labelsOf(node, facet, period, run)).get(node);
  return ({ subject, object, to }) => {
    const last = { start: to - 1, end: to - 1 };
    const then =
      to <= period.start ? [subject, object].flatMap((node) => labelsOf(node, facet, last, run)) : [];
    return [...ofNode(subject), ...ofNode(object), ...then];
  };
}

/** A test of a fact against what is ticked in some of the facets. */
export function ticked(facets, run, period) {
  const tests = facets
    .filter((facet) => state[facet].length)
    .map((facet) => {
      const valuesOf = valuesIn(facet, run, period);
      return (fact) => valuesOf(fact).some((value) => state[facet].includes(value));
    });
  return (fact) => tests.every((test) => test(fact));
}

export const hasDatedFilter = () => DATED.some((facet) => state[facet].length);

/** Narrows the facts that pass on some date to those that pass in a period. */
export const tickedThen = (run, period) => ticked(DATED, run, period);

const matching = remembering((run) => {
  const isTicked = ticked(FACETS, run);
  return facts.filter((fact) => isBelieved(fact, run) && !state.hide.includes(fact.layer) && isTicked(fact));
});

export const filterCount = () => FILTERS.reduce((sum, key) => sum + state[key].length, 0);

/** Those that pass on some date. */
export const passingFacts = (run) => matching(run, JSON.stringify(FILTERS.map((key) => state[key])));
