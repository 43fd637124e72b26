// Review: all that waits for the owner. One item is open at a time, and one key settles it.

import { element, number } from "../dom.js";
import { currentScene } from "../scene.js";
import { badge, isOpen } from "./desk.js";
import { onTakenIn } from "./following.js";
import { goTo } from "./going.js";
import { ofConflict, ofFinding } from "./inbox_items.js";
import { calm, control, key, keyed, latestOnly, named, refill, trouble, waiting } from "./parts.js";
import { putDrawnRight, putRight } from "./put_right.js";
import { get } from "./requests.js";
import { onRun } from "./runs.js";
import { onWrite, tellTrouble, write } from "./writing.js";

const AHEAD = 40;
const SETTLING = ["/api/accept", "/api/dismiss"];
const CHANGED = new Error("That has been settled or has changed since it was shown, so nothing was done.");

const body = element("div.page", { tabindex: -1 });
const whenLatest = latestOnly();
let [conflicts, findings] = [null, null];
let failure = null;
let [areFindingsStale, isFinding] = [true, false];
let open = { id: null, place: 0 };
let drawn = "";

const items = () => [...(conflicts ?? []), ...(findings ?? [])];
const current = () => items().find(({ id }) => id === open.id);

function openItem(item) {
  if (!item) return;
  open = { id: item.id, place: items().indexOf(item) };
  draw();
  const head = named(body, item.id);
  head.focus({ preventScroll: true });
  head.parentNode.scrollIntoView({ block: "nearest" });
  if (item.entities.length) goTo({ entities: item.entities });
}

async function settle(answer) {
  const item = current();
  const { path, body: request, words } = item?.[answer] ?? {};
  if (!path) return;
  try {
    if (!(await write(path, request, { words }))) return;
    [conflicts, findings] = [conflicts, findings].map((list) => list?.filter(({ id }) => id !== item.id));
    draw();
    load();
    if (body.contains(document.activeElement)) openItem(current());
  } catch (error) {
    tellTrouble(error.kind === "NotFoundError" ? CHANGED : error);
  }
}

const putItemRight = () => (current()?.fact ? putRight(current().fact) : putDrawnRight(currentScene().fact));

function card(item) {
  const isCurrent = item.id === open.id;
  const kind = element("small.tagline", { "data-kind": item.isFinding ? "finding" : item.kind }, item.kind);
  const head = control("", item.id, () => openItem(item), kind, element("span.title", {}, item.title()));
  head.ariaExpanded = String(isCurrent);
  const actions = () =>
    element(
      "p.actions",
      {},
      item.yes && keyed(".primary", "Y", () => settle("yes"), item.yes.label),
      item.fact && keyed("", "P", putItemRight, "Put right"),
      keyed("", "N", () => settle("no"), item.no.label),
    );
  return element("li.card", {}, head, isCurrent && element("div.opened", {}, item.evidence(), actions()));
}

function group(title, all) {
  const near = new Set(items().slice(0, open.place + AHEAD));
  const shown = all.filter((item) => near.has(item));
  return (
    all.length > 0 && [
      element("h3", {}, `${title} · ${number(all.length)}`),
      element("ul", {}, shown.map(card)),
      shown.length < all.length && element("p.hint", {}, `and ${number(all.length - shown.length)} more`),
    ]
  );
}

function draw() {
  const all = items();
  badge(inboxPage, all.length);
  const item = current() ?? all[Math.min(open.place, all.length - 1)];
  open = { id: item?.id, place: Math.max(all.indexOf(item), 0) };
  const isLoading = !failure && !(conflicts && findings);
  // What has not changed is left alone, with its focus and its selected text.
  const now = JSON.stringify([
    open.id,
    isLoading,
    failure?.message,
    all.map(({ id, version }) => id + version),
  ]);
  if (!isOpen(inboxPage) || now === drawn) return;
  drawn = now;
  const children = [
    element("h2", {}, "Review"),
    element(
      "p.hint",
      {},
      key("↑"),
      key("↓"),
      " to move, ",
      key("Y"),
      key("N"),
      " to settle, ",
      key("U"),
      " to undo",
    ),
    group("Waiting for you", conflicts ?? []),
    group("From the dream", findings ?? []),
    failure && trouble(failure),
    isLoading && waiting("Looking over the dream's findings…"),
    !(all.length || isLoading || failure) &&
      calm("All settled", "Disputes, unconfirmed claims, proposed merges and a dream's findings come here."),
  ];
  refill(body, children, inboxPage.focusable);
}

function fail(error) {
  failure = error;
  draw();
}

function load() {
  failure = null;
  const show = (found) => {
    conflicts = found.map(ofConflict);
    draw();
  };
  whenLatest(get("/api/conflicts"), show, fail);
}

/** Finding them takes seconds in a large vault: so only while the inbox is open, and once at a time. */
async function loadFindings() {
  areFindingsStale = true;
  if (isFinding) return;
  isFinding = true;
  try {
    while (areFindingsStale && isOpen(inboxPage)) {
      areFindingsStale = false;
      const found = await get("/api/findings");
      if (!areFindingsStale) findings = found.map(ofFinding);
    }
    draw();
  } catch (error) {
    fail(error);
  } finally {
    isFinding = false;
  }
}

const once = (act) => (event) => event.repeat || act();
const step = (by) => () => openItem(items()[open.place + by]);

export const inboxPage = {
  title: "Review",
  letter: "R",
  body,
  focusable: () => named(body, open.id) ?? body,
  onOpen() {
    draw();
    if (areFindingsStale || failure) loadFindings();
    if (failure) load();
  },
  keys: {
    ...{ arrowdown: step(1), j: step(1), arrowup: step(-1), k: step(-1) },
    y: once(() => settle("yes")),
    n: once(() => settle("no")),
    p: putItemRight,
  },
};

export function wireInbox() {
  load();
  onTakenIn(() => {
    load();
    // An open list is not found again at each change, which may be its own. It is when it is next opened.
    if (!(isOpen(inboxPage) && isFinding)) areFindingsStale = true;
  });
  for (const command of ["dream", "import"]) onRun(command, loadFindings);
  // A list that is on its way may still have the finding that was dismissed.
  onWrite(
    (path) => (path === "/api/dismiss-finding" ? isFinding : !SETTLING.includes(path)) && loadFindings(),
  );
}
