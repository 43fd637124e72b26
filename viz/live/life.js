// One entity's life, in the graph's place: its facts as intervals on one axis, and when it came up.

import { palette } from "../colours.js";
import { store } from "../data.js";
import { DAY, isTrueIn, written } from "../dates.js";
import { byId, counted, element, fill, isolated, number, shortened, spaced } from "../dom.js";
import { ticksOf } from "../histogram.js";
import { keyOf } from "../keys.js";
import { addTo } from "../memo.js";
import { referenceTo } from "../names.js";
import { currentScene } from "../scene.js";
import { change } from "../state.js";
import { makeRoom } from "./desk.js";
import { onTakenIn } from "./following.js";
import { lanesOf, rowsOf, spanOf } from "./lanes.js";
import {
  control,
  focusFirst,
  keyed,
  latestOnly,
  neighbour,
  plain,
  refill,
  sourceLink,
  titleOfNote,
  trouble,
  waiting,
} from "./parts.js";
import { get } from "./requests.js";

const [ROWS, MINOR_ROWS, MORE_ROWS] = [4, 2, 20];
const [DOT_PITCH, WIDEST_WORDS] = [12, 280];
const INCOMING = { links_to: "linked from", embeds: "embedded in" };

const heading = element("div.heading");
const chart = element("div.chart", { tabindex: -1 });
const readout = element("p.readout");
const view = element("section", { id: "life", "aria-label": "Life", hidden: true }, heading, chart, readout);
const ruler = document.createElement("canvas").getContext("2d");
const [whenLatest, whenLatestMentions] = [latestOnly(), latestOnly()];
/** `life` and `mentions` are the server's answers, and `rows` how many each lane has been opened to. */
let shown = null;
let bars = new Map();
let drawnWidth = 0;
let xOf = () => 0;

const reasonOf = (fact) => fact.sources.findLast(({ details }) => details?.reason)?.details.reason;

function reasonsOf(fact) {
  const [began, ended] = [reasonOf(fact), fact.ending?.details?.reason];
  return [began && `because ${began}`, ended && `ended because ${ended}`].filter(Boolean).join("; ");
}

const whenAndSpace = ({ when, space }) => (space === "shared" ? when : `${when} · space ${space}`);

function widthOf(text, font) {
  ruler.font = `${font} ${palette().font}`;
  return ruler.measureText(text).width;
}

function read(words, source, more) {
  const quote = words && element("q", { dir: "auto" }, shortened(plain(words), 300));
  fill(readout, quote, " ", element("small", {}, sourceLink(source), " · ", isolated(more)));
}

function hovering(made, act) {
  for (const event of ["pointerenter", "focus"]) made.addEventListener(event, act);
  return made;
}

function interval({ fact, left, right, start, stop }, name, widthOfWords) {
  const { quote, source, origin, said_at } = fact.sources.at(-1);
  const reasons = reasonsOf(fact);
  // That the subject's own note says it is no news.
  const where = source === fact.subject_path ? "" : titleOfNote(source);
  const hasRoom = stop - start > widthOfWords + widthOf(` · ${where} `, "12px") + DOT_PITCH;
  const when = element("small", {}, whenAndSpace(fact), where && hasRoom && [" · ", isolated(where)]);
  const bar = element("i.bar", { style: { left: `${left - start}px`, width: `${right - left}px` } });
  bar.classList.toggle("open", fact.valid_to === null);
  const trusted = ({ origin }) => store.trusted & (1 << store.origins.indexOf(origin));
  bar.classList.toggle("weak", !fact.sources.some(trusted));
  const made = control(
    ".interval",
    `fact ${fact.id}`,
    () => change({ fact: fact.id, node: null }),
    element("span", {}, element("b", {}, isolated(name)), " ", when),
    element("span.lane", {}, bar),
    reasons && element("em", {}, isolated(reasons)),
  );
  Object.assign(made.style, { left: `${start}px`, width: `${stop - start}px` });
  made.classList.toggle("late", start < left);
  bars.set(made, fact);
  const said = [reasons, `${origin}, said ${written(said_at)}`].filter(Boolean).join(" · ");
  return hovering(made, () => read(quote, source, said));
}

function lane({ relation, facts, isOwn, isMinor }, place, width) {
  const nameOf = (fact) => shortened(isOwn ? fact.object : fact.subject, 60);
  const widthOfWords = (fact) =>
    Math.min(
      WIDEST_WORDS,
      Math.max(
        widthOf(nameOf(fact), "600 13px") + widthOf(` ${whenAndSpace(fact)}`, "12px"),
        5 * reasonsOf(fact).length,
      ),
    );
  const key = `${isOwn} ${relation}`;
  const rows = rowsOf(facts, xOf, width, widthOfWords);
  const most = shown.rows.get(key) ?? (isMinor ? MINOR_ROWS : ROWS);
  const left = rows.slice(most).flat().length;
  const showMore = () => draw(shown.rows.set(key, most + MORE_ROWS));
  const row = (placed) =>
    element(
      placed.some(({ fact }) => reasonsOf(fact)) ? "div.row.reasoned" : "div.row",
      {},
      placed.map((each) => interval(each, nameOf(each.fact), widthOfWords(each.fact))),
    );
  const title = isOwn ? spaced(relation) : (INCOMING[relation] ?? `← ${spaced(relation)}`);
  return element(
    isMinor ? "div.strand.minor" : "div.strand",
    {
      role: "group",
      "aria-label": title,
      style: { "--colour": `var(--${isMinor ? "other" : `hue-${place % 10}`})` },
    },
    element("h3", {}, isolated(title)),
    element(
      "div",
      {},
      rows.slice(0, most).map(row),
      left > 0 && control(".more", `more ${key}`, showMore, `and ${number(left)} more`),
    ),
  );
}

function mentionsLane(mentions) {
  const dots = new Map();
  for (const each of mentions) addTo(dots, Math.round(xOf(each.said_at) / DOT_PITCH), each);
  const dot = ([place, own]) => {
    const { text, source, date, said_at } = own.at(-1);
    const made = control(".dot", `dot ${place}`, () => change({ at: written(said_at) }));
    made.ariaLabel = `${counted(own.length, "mention")}, ${date}`;
    made.style.setProperty("left", `${place * DOT_PITCH}px`);
    made.style.setProperty("--size", `${Math.min(DOT_PITCH + 4, 5 + 2.5 * Math.sqrt(own.length))}px`);
    return hovering(made, () =>
      read(text, source, own.length > 1 ? `${date}, and ${own.length - 1} more` : date),
    );
  };
  return element(
    "div.strand",
    {},
    element("h3", {}, "came up"),
    element("div.row.dots", {}, [...dots].map(dot)),
  );
}

function draw() {
  const { life, mentions = [] } = shown ?? {};
  if (!life) return;
  drawnWidth = chart.clientWidth;
  const style = getComputedStyle(chart);
  const width = drawnWidth - Number.parseFloat(style.getPropertyValue("--margins"));
  const times = life.facts.flatMap((fact) => [fact.valid_from, fact.valid_to ?? store.now]);
  const [first, last] = spanOf([store.now, ...times, ...mentions.map((each) => each.said_at)], 30 * DAY);
  xOf = (time) => (width * (time - first)) / (last - first);
  bars = new Map();
  const ticks = ticksOf(
    [Math.ceil(first / DAY), Math.floor((last - (last - first) / 30) / DAY)],
    Math.floor(width / 70),
  );
  const tick = ([day, name]) => element("span", { style: { left: `${xOf(day * DAY)}px` } }, name);
  const axis = (name) =>
    element(`div.${name}`, { "aria-hidden": "true" }, ticks.map(tick), element("i.cursor"));
  const grid = [axis("grid"), axis("ticks")];
  const lanes = lanesOf(life).map((each, place) => lane(each, place, width));
  const none = !lanes.length && element("p.hint", {}, "Nothing is said of it.");
  refill(chart, element("div.plot", {}, grid, mentions.length > 0 && mentionsLane(mentions), lanes, none));
  markDate(currentScene());
}

/** The slider's date is a line across the lanes, and what was not true then is paler. */
export function markDate({ period, fact: selected }) {
  if (!shown) return;
  chart.style.setProperty("--cursor", `${xOf(period.start)}px`);
  for (const [made, fact] of bars) {
    made.classList.toggle(
      "not-then",
      !isTrueIn({ from: fact.valid_from, to: fact.valid_to ?? Infinity }, period),
    );
    made.ariaPressed = String(fact.id === selected?.id);
  }
}

function load() {
  if (!shown) return;
  const [own, { name }] = [shown, shown];
  // Drawing the same again would swallow a click that is under way.
  const keep = (part) => (answer) => {
    if (JSON.stringify(answer) === JSON.stringify(own[part])) return;
    own[part] = answer;
    draw();
  };
  const fail = (error) => {
    own.life = null;
    refill(chart, trouble(error));
  };
  whenLatest(get("/api/life", { name }), keep("life"), fail);
  whenLatestMentions(get("/api/mentions", { name }), keep("mentions"), fail);
}

export function openLife(node) {
  if (!node?.entity) return;
  shown = { name: `#${node.entity}`, rows: new Map() };
  makeRoom();
  view.hidden = false;
  fill(
    heading,
    element("h2", {}, isolated(node.name), " ", node.path && element("small", {}, sourceLink(node.path))),
    keyed("", "Esc", closeLife, "Back to the graph"),
  );
  fill(chart, waiting("Looking…"));
  fill(readout, element("small", {}, "Point at an interval for its source. Choose it to put it right."));
  change({ node: referenceTo(node), fact: null });
  chart.focus();
  load();
}

export function closeLife() {
  const hadFocus = view.contains(document.activeElement);
  shown = null;
  view.hidden = true;
  if (hadFocus) focusFirst();
}

export const isLifeOpen = () => shown !== null;

export const lifeButton = (node) => node.entity && keyed("", "L", () => openLife(node), "Life");

function onKey(event) {
  const step = { arrowright: 1, arrowleft: -1, arrowdown: 1, arrowup: -1 }[keyOf(event)];
  if (!step) return;
  event.preventDefault();
  if (/Left|Right/.test(event.key)) neighbour([...chart.querySelectorAll("button")], step)?.focus();
  else
    neighbour([...chart.querySelectorAll(".row")], step)
      ?.querySelector("button")
      .focus();
}

export function wireLife() {
  byId("empty").after(view);
  chart.addEventListener("keydown", onKey);
  new ResizeObserver(() => chart.clientWidth !== drawnWidth && draw()).observe(chart);
  onTakenIn(load);
  for (const id of ["as-graph", "as-table"]) byId(id).addEventListener("click", closeLife);
}
