// The side panel.

import { selectNothing } from "./actions.js";
import { changesPanel } from "./changes_panel.js";
import { byId, element, fill } from "./dom.js";
import { factPanel } from "./fact_panel.js";
import { nodePanel } from "./node_panel.js";

let shown;

/** The same content stays where it is, so that the browser need not lay it out again. */
function showChanges(panel, parts) {
  if (parts[0] !== panel.firstChild) fill(panel, parts);
}

export function drawDetails(scene) {
  const panel = byId("details");
  const selected = scene.fact ?? scene.node;
  const hadFocus = panel.contains(document.activeElement);
  const close = element(
    "button.icon.close",
    { type: "button", "aria-label": "Close", onclick: selectNothing },
    "×",
  );
  if (selected) fill(panel, close, scene.fact ? factPanel(scene.fact, scene) : nodePanel(scene.node, scene));
  else showChanges(panel, changesPanel(scene));
  panel.classList.toggle("selected", Boolean(selected));
  if (selected !== shown) panel.scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true });
  shown = selected;
}
