// The dialog that puts one fact right. It stays on the fact as it was shown, whatever arrives meanwhile.

import { isBelieved, lastRun, nameOf, objectOf, whenOf } from "../data.js";
import { button, byId, element, fill } from "../dom.js";
import { keyOf } from "../keys.js";
import { focusFirst, key, keyed, sentenceOf, trouble } from "./parts.js";
import { write } from "./writing.js";

const STALE = new Error(
  "This fact has changed since it was shown, so nothing was done. Close this to see it as it is now.",
);
const DATES = "A date can be 2024, 2024-05, 3 March 2024 or yesterday.";

const dialog = element("dialog", { id: "put-right", "aria-labelledby": "put-right-title" });

const field = (label, name, attributes) =>
  element("label", {}, label, element("input", { name, autocomplete: "off", dir: "auto", ...attributes }));
const hint = (words) => element("p.hint", {}, words);
const given = (form, name) => form.get(name)?.trim() || undefined;

/** Each has a key, its fields, and the request that a filled form makes. */
const WAYS = {
  "It ended": {
    letter: "E",
    fields: () => [
      field("When", "at", { placeholder: "now" }),
      hint(`Earlier dates will still show it. ${DATES}`),
    ],
    request: (form) => ["/api/end", { at: given(form, "at") }, "Ended: "],
  },
  "Never true": {
    letter: "N",
    fields: () => hint("It goes from every date, and importing its source again does not bring it back."),
    request: () => ["/api/retract", {}, "Never true: "],
  },
  "Wrong value": {
    letter: "V",
    fields: (fact) => [
      field("Right value", "value", { value: fact.object, required: true }),
      hint("It takes the wrong one's place, and keeps its dates."),
    ],
    request: (form) => ["/api/amend", { value: form.get("value") }, "Put right: "],
  },
  "Wrong dates": {
    letter: "D",
    fields: (fact) => [
      element(
        "div.pair",
        {},
        field("From", "start", { placeholder: "as it is" }),
        field("Through", "to", { placeholder: "as it is" }),
      ),
      fact.hasEnd &&
        element(
          "label.toggle",
          {},
          element("input", { type: "checkbox", name: "ongoing" }),
          "It has not ended",
        ),
      hint(DATES),
    ],
    request: (form) => [
      "/api/amend",
      { start: given(form, "start"), to: given(form, "to"), ongoing: form.has("ongoing") },
      "New dates: ",
    ],
  },
};

async function save(fact, way, form, outcome) {
  const [path, body, words] = way.request(new FormData(form));
  const object = body.value?.trim() ?? fact.object;
  const told = { words: [words, sentenceOf({ ...fact, object }, 50), "."], selecting: object };
  try {
    if (await write(path, { fact: fact.id, ...body }, told)) dialog.close();
  } catch (error) {
    fill(outcome, trouble(error.kind === "NotFoundError" ? STALE : error));
  }
}

function open(fact) {
  const [fields, outcome] = [element("div.fields"), element("div")];
  const submit = element("button.primary", { type: "submit" }, "Save");
  let way;
  const choices = Object.entries(WAYS).map(([title, each]) => {
    const choice = keyed("", each.letter, () => choose(each, choice), title);
    return choice;
  });
  function choose(chosen, choice) {
    way = chosen;
    for (const each of choices) each.setAttribute("aria-pressed", String(each === choice));
    fill(fields, way.fields(fact));
    fill(outcome);
    submit.disabled = false;
    const input = fields.querySelector("input");
    (input ?? submit).focus();
    input?.select();
  }
  const onsubmit = (event) => {
    event.preventDefault();
    save(fact, way, event.target, outcome);
  };
  submit.disabled = true;
  fill(
    dialog,
    element(
      "form",
      { onsubmit },
      element("p.kind", { id: "put-right-title" }, `Put fact ${fact.id} right`),
      element("h2", {}, sentenceOf(fact), " ", element("small", {}, fact.when)),
      element("div.ways", { role: "group", "aria-label": "What is wrong" }, choices),
      fields,
      outcome,
      element(
        "p.actions",
        {},
        element("small", {}, "One run, which you can undo. No note is changed."),
        button(".keyed", () => dialog.close(), "Cancel", key("Esc")),
        submit,
      ),
    ),
  );
  dialog.showModal();
}

/** For a fact as `--json` has it. */
export const putRight = (fact) => open({ ...fact, hasEnd: fact.valid_to !== null });

/** For a fact of the graph. */
export function putDrawnRight(fact) {
  if (!fact || !isBelieved(fact, lastRun)) return;
  const [subject, object] = [nameOf(fact.subject, lastRun), objectOf(fact, lastRun)];
  open({ ...fact, subject, object, when: whenOf(fact, lastRun), hasEnd: fact.to < Infinity });
}

export const putRightButton = (fact) =>
  isBelieved(fact, lastRun) &&
  element(
    "p.actions",
    {},
    keyed("", "P", () => putDrawnRight(fact), "Put right"),
  );

export function wirePutRight() {
  document.body.append(dialog);
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const choice = [...dialog.querySelectorAll(".ways button")].find(
      (each) => each.ariaKeyShortcuts.toLowerCase() === keyOf(event),
    );
    if (choice) event.preventDefault();
    choice?.click();
  });
  // The button that opened it may have been drawn anew since.
  dialog.addEventListener("close", () => {
    const active = document.activeElement;
    if (active === document.body || dialog.contains(active)) focusFirst(byId("desk"), byId("details"));
  });
}
