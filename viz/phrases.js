// Nodes, facts and sources as pieces of the page. The only links made are to Obsidian and to web addresses.

import { reveal, selectFact } from "./actions.js";
import { colourOf } from "./colours.js";
import { facts, nameOf, objectOf, store } from "./data.js";
import { button, element, isolated, number, shortened, spaced } from "./dom.js";
import { remembering } from "./memo.js";
import { titleOf } from "./names.js";

const WEB_ADDRESS = /^https?:\/\/[^\s<>"]+$/i;

export const LAYER_NAMES = {
  stated: "stated facts",
  value: "values",
  link: "links",
  tag: "tags",
  attachment: "attachments",
  property: "properties",
};

export const relationOf = (fact) => spaced(fact.relation);

export const swatch = (colour) => element("i.swatch", { style: { background: colour } });

export const dotOf = (node, scene) => swatch(colourOf(node, scene));

export const nodeButton = (node, scene) =>
  button(".name", () => reveal(node), isolated(titleOf(node, nameOf(node, scene.run))));

/** A fact's object in full: an entity to go to, a web address to follow, or plain text. */
export function objectPart(fact, scene) {
  if (fact.object.kind !== "value") return nodeButton(fact.object, scene);
  if (!WEB_ADDRESS.test(fact.value)) return isolated(fact.value);
  return element("a", { href: fact.value, target: "_blank", rel: "noopener noreferrer" }, fact.value);
}

/** The words of a fact, without the node that they are already known to be about. */
export function wordsOf(fact, scene, about) {
  const object = shortened(titleOf(fact.object, objectOf(fact, scene.run)), 80);
  return element(
    "span.words",
    {},
    fact.subject !== about && [isolated(nameOf(fact.subject, scene.run)), " "],
    element("span.relation", {}, isolated(relationOf(fact))),
    (fact.object !== about || fact.subject === about) && [" ", isolated(object)],
  );
}

export const factButton = (fact, ...children) =>
  element(
    "button.fact",
    { type: "button", "data-fact": fact.id, onclick: () => selectFact(fact) },
    ...children,
  );

/** For each run, the last fact that it added or else one that it retired. */
const samples = remembering(
  () =>
    new Map([
      ...facts.map((fact) => [fact.goneRun, fact]),
      ...facts.toSorted((a, b) => a.from - b.from).map((fact) => [fact.firstRun, fact]),
    ]),
);

/** What a run read or changed. `run` is its place in `store.runs`. */
export function runInWords(run) {
  const { command, read, added, retired, undoes } = store.runs[run];
  const fact = added + retired <= 4 && samples().get(run);
  const said = fact && `${nameOf(fact.subject, run)} ${relationOf(fact)} ${objectOf(fact, run)}`;
  const what = shortened(undoes ? `of run ${undoes}` : read.join(", ") || said || "", 60);
  const counts = added + retired ? `${number(added)} added, ${number(retired)} retired` : "no fact changed";
  return `${command} ${what}`.trim().concat(` (${counts})`);
}

export function noteLink(vault, path) {
  if (!vault) return isolated(path);
  const [, root = vault, folder] = store.enclosed.find(([name]) => name === vault) ?? [];
  const file = folder ? `${folder}/${path}` : path;
  const href = `obsidian://open?vault=${encodeURIComponent(root)}&file=${encodeURIComponent(file)}`;
  return element("a", { href, title: "Open in Obsidian" }, isolated(path));
}

export const section = (title, ...children) => element("section", {}, element("h3", {}, title), ...children);

export const properties = (rows) =>
  element(
    "dl",
    {},
    rows
      .filter(([, value]) => value)
      .map(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
  );
