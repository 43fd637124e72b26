// Pieces that the live panels share. Facts and claims here are as `--json` has them, not the graph's own.

import { written } from "../dates.js";
import { byId, element, fill, isolated, shortened, spaced } from "../dom.js";
import { nodeNamed } from "../names.js";
import { noteLink } from "../phrases.js";

const LINK = /!?\[\[(?:[^\]|]*\|)?([^\]]*)\]\]/g;
const BULLET = /^\s*[-*+] (?:\[.\] )?/;
const LONGEST_QUOTE = 600;

export const key = (letter) => element("kbd", { "aria-hidden": "true" }, letter);

/** A button that keeps the focus when its panel is drawn again, by its `name`. */
export const control = (classes, name, onclick, ...children) =>
  element(`button${classes}`, { type: "button", "data-name": name, onclick }, ...children);

/** A button with a letter that presses it. */
export function keyed(classes, letter, onclick, ...children) {
  const made = control(`.keyed${classes}`, `key ${letter}`, onclick, ...children, key(letter));
  made.setAttribute("aria-keyshortcuts", letter);
  return made;
}

export const sentenceOf = ({ subject, relation, object }, longest = 120) =>
  element(
    "span.words",
    {},
    [isolated(subject), " ", element("span.relation", {}, isolated(spaced(relation))), " "],
    isolated(shortened(object, longest)),
  );

export const titleOfNote = (path) => path.replace(/^(?:.*\/)?(.+)\.md$/i, "$1");

export const sourceLink = (source) => noteLink(nodeNamed(source)?.vault, source);

export const plain = (text) => text.replace(BULLET, "").replace(LINK, "$1");

const quoted = (text) =>
  text && element("blockquote", { dir: "auto" }, shortened(plain(text), LONGEST_QUOTE));

/** The words of a claim, a fact's source or a finding's evidence, and who said them where. */
export function evidenceOf({ quote, source, origin, said_at, speaker, details }) {
  const who = [origin, speaker, written(said_at)].filter(Boolean).join(" · ");
  return element(
    "div.evidence",
    {},
    quoted(quote),
    details?.reason && element("p", {}, "Because: ", isolated(details.reason)),
    element("p.hint", {}, sourceLink(source), " · ", isolated(who)),
  );
}

export const trouble = (error) => element("p.trouble", { role: "alert" }, error.message);

export const waiting = (words) => element("p.waiting", { role: "status" }, words);

export const calm = (title, ...words) =>
  element("div.calm", {}, element("h2", {}, title), element("p", {}, words));

export const named = (parent, name) =>
  [...parent.querySelectorAll("[data-name]")].find((each) => each.dataset.name === name);

/** Fills a panel anew. The focus goes to what has the same name as before, or else to `otherwise()`. */
export function refill(parent, children, otherwise = () => parent) {
  const had = parent.contains(document.activeElement) && document.activeElement;
  const { scrollTop } = parent;
  fill(parent, children);
  parent.scrollTop = scrollTop;
  if (had) (named(parent, had.dataset.name) ?? otherwise() ?? parent).focus({ preventScroll: true });
}

/** Gives the focus to the first of these that can take it, or else to the graph or the table. */
export function focusFirst(...wanted) {
  const all = [...wanted, byId("graph"), byId("listing")];
  all.find((each) => each?.checkVisibility({ visibilityProperty: true }))?.focus({ preventScroll: true });
}

/** The element after or before the one that has the focus, or that one itself at either end. */
export function neighbour(elements, step) {
  const place = elements.findLastIndex((each) => each.contains(document.activeElement));
  return elements[Math.min(Math.max(place + step, 0), elements.length - 1)];
}

/** Of answers that are on their way at once, only that to the latest request is shown. */
export function latestOnly() {
  let latest = 0;
  return async (request, show, fail) => {
    const own = ++latest;
    const outcome = await request.then(
      (answer) => () => show(answer),
      (error) => () => fail(error),
    );
    if (own === latest) outcome();
  };
}
