// The moves that several controls share.

import { referenceTo } from "./names.js";
import { currentScene } from "./scene.js";
import { change, state } from "./state.js";

export const selectFact = (fact) => change({ fact: fact.id, node: null });

export const selectNothing = () => change({ fact: null, node: null });

export function selectNode(node) {
  if (node.kind === "value") {
    const { listed } = currentScene();
    selectFact(listed.findLast((fact) => fact.object === node) ?? node.facts.at(-1));
  } else {
    change({ node: referenceTo(node), fact: null });
  }
}

export const focusOn = (node) => change({ focus: [referenceTo(node)], hops: 1, limit: null, around: null });

/** Adds a node's neighbours to those in focus. */
export const expand = (node) => change({ focus: [...new Set([...state.focus, referenceTo(node)])] });

export const leaveFocus = () => change({ focus: [], hops: 1, limit: null, around: null });

/** Selects a node, and first brings it into the picture if it has no place there. */
export function reveal(node) {
  if (!currentScene().places.has(node)) focusOn(node.kind === "value" ? node.facts[0].subject : node);
  selectNode(node);
}
