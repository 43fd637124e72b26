// Conflicts and findings as items of the inbox: what each says, its evidence, and what its keys do.

import { element, fill, isolated, number, shortened, spaced } from "../dom.js";
import { goToFact } from "./going.js";
import { control, evidenceOf, sentenceOf, sourceLink, titleOfNote, trouble } from "./parts.js";
import { get } from "./requests.js";

const MOST_EVIDENCE = 3;
const SHARING =
  "Accepting makes this shared: every agent will see it, but not the words that it was said in.";

const short = (text) => isolated(shortened(text, 22));

const isDenial = (claim) => claim.is_correction || claim.when.startsWith("ended");

const side = (kind, title, ...children) =>
  element(`div.side.${kind}`, {}, element("h3", {}, title), children);

const claimed = (claim) => [
  element("p", {}, element("b", {}, isolated(claim.object)), " ", element("small", {}, claim.when)),
  evidenceOf(claim),
];

function settling({ id, summary }, yes, no) {
  const body = { conflict: id, summary };
  return {
    yes: { label: yes[0], words: yes[1], path: "/api/accept", body },
    no: { label: no[0], words: no[1], path: "/api/dismiss", body },
  };
}

function ofClaim(conflict) {
  const { claim, winner, in_its_place } = conflict;
  const sentence = () => [sentenceOf(claim, 60), isDenial(claim) && ` ${claim.when}`];
  const instead = () => in_its_place.map((value) => element("p", {}, "In its place: ", isolated(value)));
  const take = !winner ? "Confirm" : isDenial(claim) ? "Accept" : ["Take ", short(claim.object)];
  const isAcross = winner && winner.space !== claim.space;
  const from = claim.space !== "shared" && [", in the space ", isolated(claim.space)];
  return {
    kind: winner ? "dispute" : "unconfirmed",
    title: () => [sentence(), "?"],
    entities: [claim.subject],
    evidence: () => [
      side("new", [winner ? "Said against it" : "Said", from], claimed(claim), instead()),
      winner && side("old", isAcross ? "What stands, shared" : "What stands", claimed(winner)),
      isAcross && element("p.hint", {}, SHARING),
      claim.doubt && element("p.hint", {}, "Why it waits: ", isolated(claim.doubt)),
    ],
    ...settling(
      conflict,
      [take, ["Accepted: ", sentence(), "."]],
      [winner ? ["Keep ", short(winner.object)] : "Dismiss", ["Dismissed: ", sentence(), "."]],
    ),
  };
}

const factRow = (fact) => control(".fact", `fact ${fact.id}`, () => goToFact(fact), sentenceOf(fact, 60));

function examplesOf(name, is_relation) {
  const list = element("div");
  get("/api/examples", { name, is_relation }).then(
    ({ facts, count }) =>
      fill(
        list,
        facts.map(factRow),
        count > facts.length && element("p.hint", {}, `and ${number(count - facts.length)} more`),
        !count && element("p.hint", {}, "Nothing is said of it."),
      ),
    (error) => fill(list, trouble(error)),
  );
  return element(
    "div.side",
    {},
    element("h4", {}, is_relation ? isolated(spaced(name)) : sourceLink(name)),
    list,
  );
}

function ofProposal(conflict) {
  const isRelation = conflict.reason === "same relation?";
  const titles = conflict.entities.map(titleOfNote);
  const [first, second] = titles[0] === titles[1] ? conflict.entities : titles;
  const pair = (between) => [isolated(first), element("span.relation", {}, between), isolated(second)];
  return {
    kind: isRelation ? "same relation" : "same entity",
    title: () => [pair(" is the same as "), "?"],
    entities: isRelation ? [] : conflict.entities,
    evidence: () => conflict.entities.map((name) => examplesOf(name, isRelation)),
    ...settling(
      conflict,
      ["Merge", ["Merged ", pair(" and "), "."]],
      ["Keep apart", ["Kept ", pair(" and "), " apart."]],
    ),
  };
}

export const ofConflict = (conflict) => ({
  id: conflict.id,
  version: conflict.summary,
  ...(conflict.claim ? ofClaim(conflict) : ofProposal(conflict)),
});

export const ofFinding = (finding) => ({
  id: finding.id,
  version: finding.text,
  kind: finding.kind,
  isFinding: true,
  title: () => isolated(finding.text),
  entities: finding.entities,
  fact: finding.facts[0],
  evidence: () => [
    finding.evidence.slice(0, MOST_EVIDENCE).map(evidenceOf),
    finding.facts.length > 1 && side("old", "Facts", finding.facts.map(factRow)),
    finding.command && element("p.hint", {}, "In a terminal: ", element("code", {}, finding.command)),
  ],
  no: {
    label: "Dismiss",
    words: "The finding is dismissed.",
    path: "/api/dismiss-finding",
    body: { finding: finding.id },
  },
});
