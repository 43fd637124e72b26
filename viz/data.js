// The nodes and facts in the page, as `graphmem/page/payload.py` wrote them.

import { forgetAll, remembering } from "./memo.js";
import { part, partWhenAsked } from "./source.js";

/** The pyvis network: the nodes and edges that the page opens on, and the options for drawing. */
export let opening;
export let store;
export let lastRun;
export let nodes;
export let facts;

/** The live page reads again whenever the store changes, so no other module may keep a part of the above. */
export function readData() {
  forgetAll();
  opening = part("opening");
  store = part("data");
  lastRun = Math.max(store.runs.length - 1, 0);

  nodes = store.nodes.map((given, id) => ({ id, kind: "value", name: "", facts: [], ...given }));

  const evidence = partWhenAsked("evidence");
  facts = store.facts.map((row, place) => {
    const { pool } = store;
    const fact = {
      id: row[0],
      place,
      evidence,
      subject: nodes[row[1]],
      object: nodes[row[2]],
      relation: pool[row[3]],
      value: pool[row[4]],
      layer: pool[row[5]],
      from: pool[row[6]],
      to: pool[row[7]] ?? Infinity,
      when: pool[row[8]],
      space: pool[row[9]],
      origins: row[10],
      firstRun: row[11],
      goneRun: row[12] ?? Infinity,
      stages: row[13],
    };
    fact.subject.facts.push(fact);
    if (fact.object !== fact.subject) fact.object.facts.push(fact);
    if (fact.object.kind === "value") fact.object.name = fact.value;
    return fact;
  });

  store.communities.forEach((members, community) => {
    for (const member of members) nodes[member].community = community;
  });
}

readData();

/** For data that was joined from several readings. */
export function setData(joined) {
  forgetAll();
  ({ opening, store, nodes, facts } = joined);
}

export const factWithId = remembering((id) => facts.find((fact) => fact.id === id));

export const isEntity = (node) => node.kind === "note" || node.kind === "entity";

export const otherEnd = (fact, node) => (fact.subject === node ? fact.object : fact.subject);

// `run` is a place in `store.runs`: what follows is as the store believed it after that run.

export const isBelieved = (fact, run) => fact.firstRun <= run && run < fact.goneRun;

/** Its `name`, `path`, `aliases` and `latin` spellings. */
export const namesOf = (node, run) => node.formerNames?.find(({ until }) => run < until) ?? node;

export const nameOf = (node, run) => namesOf(node, run).name;

export const objectOf = (fact, run) => fact.value ?? nameOf(fact.object, run);

const stageOf = (fact, run) => fact.stages?.findLast(([first]) => first <= run);

export const whenOf = (fact, run) => stageOf(fact, run)?.[1] ?? fact.when;

const originBits = (fact, run) => stageOf(fact, run)?.[2] ?? fact.origins;

export const originsOf = (fact, run) => store.origins.filter((_, bit) => originBits(fact, run) & (1 << bit));

export const isWeak = (fact, run) => !(originBits(fact, run) & store.trusted);

function sourceIn(fact, row) {
  const cells = row.slice(0, 7).map((cell) => fact.evidence().pool[cell]);
  const [origin, source, vault, line, said, quote, details] = cells;
  const [sentence, keywords, reason] = details ?? [];
  // A line of an earlier version of the note comes as a negative number.
  const place = { line: line && Math.abs(line), isLineOld: line < 0 };
  return { origin, source, vault, ...place, said, quote, sentence, keywords, reason };
}

/** The nearest run after which the fact was believed. */
const whileBelieved = (fact, run) => Math.max(fact.firstRun, Math.min(run, fact.goneRun - 1));

const countsAfter = (row, run) => (row[7] ?? 0) <= run && run < (row[8] ?? Infinity);

export function sourcesOf(fact, run) {
  const rows = fact.evidence().sources[fact.place];
  return rows.filter((row) => countsAfter(row, whileBelieved(fact, run))).map((row) => sourceIn(fact, row));
}

/** The fact that took this one's place in time, and the source that said it. */
export function enderOf(fact, run) {
  const then = whileBelieved(fact, run);
  const row = fact.evidence().enders[fact.place]?.find((each) => countsAfter(each, then));
  const versions = row?.[9].map((id) => factWithId(id)).filter(Boolean) ?? [];
  const ender = versions.find((each) => isBelieved(each, then)) ?? versions.at(-1);
  return ender && { fact: ender, source: sourceIn(fact, row) };
}

/** What is believed in place of a fact that was derived again. */
export const successorsOf = (fact, run) =>
  (fact.evidence().successors[fact.place] ?? [])
    .map((id) => factWithId(id))
    .filter((each) => each && isBelieved(each, run));

export function endingOf(fact) {
  const row = fact.evidence().endings[fact.place];
  return row && sourceIn(fact, row);
}

/** For a plan: planned, considered, kept or dropped. */
export const planOf = (fact) => fact.evidence().plans[fact.place];
