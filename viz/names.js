// Finding nodes by name, in any script.

import { isBelieved, namesOf, nodes, store } from "./data.js";
import { addTo, remembering } from "./memo.js";

const LONGEST_SEARCHED = 200;

const folded = (text) => text.normalize("NFC").toLowerCase();

/** Without case, accents or spaces. */
export const loose = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\s'’ʼ_-]/gu, "");

const inLatin = (text) =>
  folded(text).replace(/\p{Script=Cyrillic}/gu, (letter) => store.latin[letter] ?? letter);

export const titleOf = (node, name = node.name) => (node.kind === "tag" ? `#${name}` : name);

const directory = remembering(() => {
  const [byName, byAlias] = [new Map(), new Map()];
  for (const node of nodes.filter((each) => each.kind !== "value")) {
    const names = new Set([titleOf(node), node.path, node.entity && `#${node.entity}`].filter(Boolean));
    for (const name of names) addTo(byName, folded(name), node);
    for (const alias of node.aliases ?? []) addTo(byAlias, folded(alias), node);
  }
  return (name) => byName.get(folded(name)) ?? byAlias.get(folded(name)) ?? [];
});

export const nodeNamed = (name) => directory()(name)[0];

/** The plainest name that leads to this node alone. */
export const referenceTo = (node) =>
  [titleOf(node), node.path].find((name) => name && directory()(name).length === 1) ??
  (node.entity ? `#${node.entity}` : titleOf(node));

/** A note is there from its import on; anything else, while something is believed of it. */
const isKnown = (node, run) =>
  (node.kind === "note" && (node.firstRun ?? 0) <= run) || node.facts.some((fact) => isBelieved(fact, run));

const index = remembering((run) =>
  nodes
    .filter((node) => (node.kind !== "value" || node.facts[0].layer === "value") && isKnown(node, run))
    .map((node) => {
      const { name, aliases = [], latin = [], path } = namesOf(node, run);
      const names = [titleOf(node, name).slice(0, LONGEST_SEARCHED), ...aliases];
      return { node, names, keys: [...names, ...latin].map(loose), path: loose(path ?? "") };
    }),
);

/** `wanted` is what was typed, and its words, which may stand in any order. */
function closeness(key, { whole, words }) {
  if (key.includes(whole)) return key === whole ? 6 : key.startsWith(whole) ? 4 : 2;
  if (!words.every((word) => key.includes(word))) return 0;
  return key.length === whole.length ? 5 : 1.8;
}

const sought = (text) => ({ whole: loose(text), words: text.split(/[\s,]+/).map(loose) });

/** Every match, the best first, each with the alias that it was found by, if any. */
export function search(text, run) {
  const [wanted, romanized] = [sought(text), sought(inLatin(text))];
  if (!wanted.whole) return [];
  const found = [];
  for (const { node, names, keys, path } of index(run)) {
    let best = closeness(path, wanted) ? { score: 0.1, place: 0 } : null;
    keys.forEach((key, place) => {
      const near = closeness(key, wanted) || (romanized.whole && closeness(key, romanized) - 1.5);
      const score = near - (place ? 0.1 : 0);
      if (score > (best?.score ?? 0)) best = { score, place };
    });
    if (best) {
      const score = best.score - (node.kind === "value" ? 6 : 0);
      found.push({ node, score, alias: best.place ? names[best.place] : undefined });
    }
  }
  return found.sort((a, b) => b.score - a.score || b.node.facts.length - a.node.facts.length);
}
