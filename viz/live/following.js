// Keeping the data in step with the store: the rest after a first view, each change, and the clock.

import { facts, nodes, store } from "../data.js";
import { DAY } from "../dates.js";
import { forgetAll } from "../memo.js";
import { nodeNamed, referenceTo } from "../names.js";
import { change, state } from "../state.js";
import { reloadWithoutErased } from "./erased.js";
import { add, replaceWith } from "./merging.js";
import { showTitle, showTrouble } from "./notices.js";
import { get } from "./requests.js";
import { part } from "./source.js";

const PAUSE = 1000;

let revision = part("revision");
let isOutdated = false;
let queue = Promise.resolve();
let loading = null;
let restUntil = 0;
const listeners = [];

/** `listener` is called whenever the page has taken in a change of the store, whoever made it. */
export const onTakenIn = (listener) => listeners.push(listener);

export const isCatchingUp = () => isOutdated;

/** One at a time, so that an older answer is never put over a newer one. */
export function inTurn(work) {
  queue = queue.catch(() => {}).then(work);
  return queue;
}

/** Changes the data and draws again. The selection and the focus stay on their nodes, even if renamed. */
export function takeIn(alter) {
  const named = new Map([state.node, ...state.focus].map((name) => [name, name && nodeNamed(name)]));
  alter();
  forgetAll();
  const again = (name) => {
    const node = named.get(name);
    return node && nodes[node.id] === node && nodeNamed(name) !== node ? referenceTo(node) : name;
  };
  change({ node: again(state.node), focus: state.focus.map(again) });
}

function isAnotherPicture(now) {
  const isPassed = (time) => store.now < time !== now < time;
  const isAnotherDay = Math.floor(now / DAY) !== Math.floor(store.now / DAY);
  return isAnotherDay || facts.some(({ from, to }) => isPassed(from) || isPassed(to));
}

/** `base` takes the place of all that is held, but not before it has been brought up to date. */
async function catchUp(base) {
  const news = await get("/api/graph/news", { since: base?.revision ?? revision });
  if (news.change === "loss") {
    return store.runs.length ? reloadWithoutErased() : catchUp(await get("/api/graph/first"));
  }
  const wasOutdated = isOutdated;
  isOutdated = news.change === "much";
  if (!base && !news.part && isOutdated === wasOutdated && !isAnotherPicture(news.now)) {
    store.now = news.now;
    return;
  }
  takeIn(() => {
    if (base) replaceWith(base);
    if (news.part) add(news.part, { isNews: true });
    store.now = news.now;
  });
  if (base) showTitle(base.title);
  revision = (news.part ?? base)?.revision ?? revision;
  for (const listener of listeners) listener();
}

function loadWhole() {
  const start = performance.now();
  loading ??= get("/api/graph")
    .then((whole) => inTurn(() => catchUp(whole)))
    .finally(() => {
      loading = null;
      // During a long import the store changes all the time, and the server has better things to do.
      if (isOutdated) restUntil = 2 * performance.now() - start;
    });
  return loading;
}

export const lookForNews = () => inTurn(() => catchUp(null));

/** Resolves once the page shows the store as it is now. */
export async function refreshed() {
  await lookForNews();
  // A load that was under way may have begun before the change.
  for (let tries = 0; isOutdated && tries < 2; tries++) await loadWhole();
}

const shown = () =>
  new Promise((resolve) => {
    if (document.hidden) document.addEventListener("visibilitychange", resolve, { once: true });
    else resolve();
  });

export async function follow() {
  let failure = null;
  for (;;) {
    if ((store.isPartial || isOutdated) && !loading && performance.now() >= restUntil) {
      loadWhole().then(
        () => (failure = null),
        (error) => ([failure, restUntil] = [error, performance.now() + 10 * PAUSE]),
      );
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE)).then(shown);
    await lookForNews().then(() => showTrouble(store.isPartial || isOutdated ? failure : null), showTrouble);
  }
}
