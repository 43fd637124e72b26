// The panel beside the graph. It shows one page at a time: a question, the inbox, or what was learnt.

import { byId, element, fill } from "../dom.js";
import { keyOf } from "../keys.js";
import { control, focusFirst, key } from "./parts.js";

const desk = element("aside", { id: "desk", tabindex: -1, hidden: true });
let pages = [];
let current = null;

export const isOpen = (page) => current === page;

function show(page) {
  current = page;
  desk.hidden = !page;
  for (const each of pages) each.tab.setAttribute("aria-expanded", String(each === page));
}

export function openDesk(page) {
  if (!isOpen(page)) {
    show(page);
    const close = control(".icon.close", "close", closeDesk, "×");
    close.setAttribute("aria-label", `Close ${page.title}`);
    desk.setAttribute("aria-label", page.title);
    fill(desk, page.body, close);
    desk.scrollTop = 0;
    page.onOpen?.();
  }
  focusFirst(page.focusable?.(), desk);
}

function closeDesk() {
  const { tab } = current;
  show(null);
  tab.focus();
}

/** In a narrow window the desk lies under the graph, and leaves too little room for anything but a glance. */
export function makeRoom() {
  if (current && getComputedStyle(desk.parentNode).flexDirection === "column") closeDesk();
}

/** Shows a number on a page's tab, or with `true` only a dot. */
export function badge(page, count) {
  page.badge.hidden = !count;
  page.badge.textContent = count === true ? "" : count > 99 ? "99+" : count;
}

/** A page has a `title`, a `letter` and a `body`, and may have `onOpen`, `focusable` and `keys`. */
export function wireDesk(all) {
  pages = all;
  for (const page of pages) {
    page.badge = element("b.badge", { hidden: true });
    const toggle = () => (isOpen(page) ? closeDesk() : openDesk(page));
    page.tab = control(".keyed", page.title, toggle, page.title, page.badge, key(page.letter));
    page.tab.setAttribute("aria-controls", "desk");
    page.tab.setAttribute("aria-keyshortcuts", page.letter);
  }
  show(null);
  const tabs = pages.map((page) => page.tab);
  document.querySelector("h1").after(element("nav.segments", { "aria-label": "Memory" }, tabs));
  byId("facets").before(desk);
  desk.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const pressed = keyOf(event);
    const isTyped = event.target.matches("input") && pressed !== "arrowdown";
    const act = pressed === "escape" ? closeDesk : !isTyped && current.keys?.[pressed];
    if (!act || (pressed === "enter" && event.target.matches("button, a"))) return;
    event.preventDefault();
    event.stopPropagation();
    act(event);
  });
}
