// The drawer of filters. Nothing ticked in a group means all of it.

import { facts, isBelieved, lastRun, nodes, originsOf } from "./data.js";
import { button, byId, element, fill, isolated, number, paged } from "./dom.js";
import { filterCount } from "./filters.js";
import { commonestFirst, tally } from "./memo.js";
import { clearFilters, FACETS, state, toggle } from "./state.js";

const SHOWN_AT_FIRST = 8;

const drawer = byId("facets");

const withParents = (tag) => tag.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));

function countsOf() {
  const counts = Object.fromEntries(FACETS.map((facet) => [facet, new Map()]));
  for (const fact of facts) {
    const amount = Number(isBelieved(fact, lastRun));
    tally(counts.relation, fact.relation, amount);
    tally(counts.space, fact.space, amount);
    for (const origin of originsOf(fact, lastRun)) tally(counts.origin, origin, amount);
  }
  for (const { types = [], tags = [] } of nodes) {
    for (const type of types) tally(counts.type, type);
    for (const tag of new Set(tags.flatMap(withParents))) tally(counts.tag, tag);
  }
  return counts;
}

function group(facet, counts) {
  const choice = (value) => {
    const checked = state[facet].includes(value);
    const box = element("input", {
      type: "checkbox",
      name: facet,
      value,
      checked,
      onchange: () => toggle(facet, value),
    });
    const count = element("small", { "aria-hidden": "true" }, number(counts.get(value)));
    return element("label", {}, box, isolated(value), count);
  };
  const all = commonestFirst(counts);
  const choices = element("div");
  const list = (text) => {
    const found = all.filter((value) => value.toLowerCase().includes(text.toLowerCase()));
    const rows = element("div");
    fill(
      choices,
      rows,
      paged(rows, found, found.length > 3 * SHOWN_AT_FIRST ? SHOWN_AT_FIRST : Infinity, choice),
    );
  };
  list("");
  const oninput = ({ target }) => list(target.value);
  const finder = element("input", {
    type: "text",
    "aria-label": `Find a ${facet}`,
    placeholder: "Find",
    oninput,
  });
  return element(
    "fieldset",
    {},
    element("legend", {}, facet),
    all.length > 3 * SHOWN_AT_FIRST && finder,
    choices,
  );
}

export function toggleFacets(isOpen = drawer.hidden) {
  if (isOpen && !drawer.children.length) {
    const groups = Object.entries(countsOf()).filter(([, counts]) => counts.size);
    fill(drawer, button(".more", clearFilters, "Clear filters"), ...groups.map((entry) => group(...entry)));
  }
  drawer.hidden = !isOpen;
  byId("filter").setAttribute("aria-expanded", String(isOpen));
}

export function drawFacets() {
  byId("filter").textContent = filterCount() ? `Filters · ${filterCount()}` : "Filters";
  for (const box of drawer.querySelectorAll("[type=checkbox]"))
    box.checked = state[box.name].includes(box.value);
}
