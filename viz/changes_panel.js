// With nothing selected: what changed last, or what changed between the two dates being compared.

import { changesIn, countUntil } from "./changes.js";
import { whenOf } from "./data.js";
import { isBy, written } from "./dates.js";
import { element, number, paged } from "./dom.js";
import { isSaid } from "./looks.js";
import { remembering } from "./memo.js";
import { factButton, section, wordsOf } from "./phrases.js";
import { statedFirst } from "./scene.js";

const MOST_RECENT = 14;
const KEYS = [
  ["Space", "play"],
  ["[ ]", "previous or next change"],
  ["G", "ghosts"],
  ["C", "compare"],
  ["T", "table"],
  ["F", "focus on the selection"],
  ["+ − 0", "zoom"],
  ["Esc", "back"],
];

/** Links and properties would drown the rest, so they are told only where there is little else. */
const worthTelling = remembering((changes) => {
  const stated = changes.filter(({ fact }) => isSaid(fact) && fact.object.name.length < 60);
  const ties = changes.filter(({ fact }) => fact.layer === "stated" || fact.layer === "link");
  const isMostlyValues = stated.filter(({ fact }) => fact.layer === "stated").length < stated.length / 4;
  return [!isMostlyValues && stated, ties, changes].find((each) => each.length >= 6) ?? changes;
});

function changeItem({ fact, began }, scene) {
  const [kind, sign] = began ? ["began", "+"] : ["ended", "−"];
  const mark = element(`b.${kind}`, { role: "img", "aria-label": kind }, sign);
  return element("li", {}, factButton(fact, mark, wordsOf(fact, scene)));
}

/** No more exact than the fact's own words: "2023" never becomes the first of January. */
function dateOf({ fact, time, began }, { run }) {
  const dates = whenOf(fact, run).match(/\d{4}(-\d\d){0,2}/g);
  return written(time).slice(0, dates.at(began ? 0 : -1).length);
}

const latestOf = remembering((changes, end, run) => {
  const scene = { run };
  const lists = new Map();
  for (const each of changes.slice(Math.max(0, end - MOST_RECENT), end).reverse()) {
    const day = dateOf(each, scene);
    if (!lists.has(day)) lists.set(day, element("ul.changes"));
    lists.get(day).append(changeItem(each, scene));
  }
  return element(
    "div",
    {},
    lists.size > 0 && element("h2", {}, "Latest changes"),
    [...lists].map((entry) => section(...entry)),
  );
});

function recent(scene) {
  const changes = worthTelling(changesIn(scene));
  return latestOf(
    changes,
    countUntil(changes, (time) => !isBy(time, scene.period)),
    scene.run,
  );
}

function compared(scene) {
  const part = (title, standing) => {
    const facts = scene.listed
      .filter((fact) => [standing, "both"].includes(scene.standing(fact)))
      .sort(statedFirst);
    const list = element("ul.changes");
    const more = paged(list, facts, 12, (fact) => changeItem({ fact, began: standing === "began" }, scene));
    return section(`${title} · ${number(facts.length)}`, list, more);
  };
  return [element("h2", {}, "Between the two dates"), part("Began", "began"), part("Ended", "ended")];
}

const keys = element(
  "details.keys",
  {},
  element("summary", {}, "Keys"),
  element(
    "dl",
    {},
    KEYS.map(([key, does]) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, does)]),
  ),
);

export const changesPanel = (scene) => [
  scene.window ? compared(scene) : recent(scene),
  element(
    "p.hint.help",
    {},
    "Click an edge for its evidence, or a node for its timeline. Double-click a node to focus.",
  ),
  keys,
];
