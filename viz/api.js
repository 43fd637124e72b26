// `window.graphmem`, for scripts and tests. docs/viz.md describes it, and it must stay as described.

import { keepUpWithFrame, picture, screen } from "./canvas.js";
import { nameOf, objectOf, originsOf, whenOf } from "./data.js";
import { byId } from "./dom.js";
import { currentScene } from "./scene.js";
import { change, state } from "./state.js";
import { countsOf } from "./status.js";

const described = (fact, { run, standing }) => ({
  id: fact.id,
  subject: nameOf(fact.subject, run),
  relation: fact.relation,
  object: objectOf(fact, run),
  when: whenOf(fact, run),
  origins: originsOf(fact, run),
  space: fact.space,
  standing: standing(fact),
});

function inWindow({ x, y }) {
  const { left, top } = byId("graph").getBoundingClientRect();
  return { x: left + x, y: top + y };
}

export const api = {
  ready: false,
  state: () => structuredClone(state),
  set: change,
  counts: () => countsOf(currentScene()),
  facts() {
    const scene = currentScene();
    return scene.listed.map((fact) => described(fact, scene));
  },
  edges() {
    keepUpWithFrame();
    const { scene, network } = picture();
    const drawn = scene.drawn.filter(({ id }) => network.body.edges[id]?.connected);
    return drawn.map((fact) => ({ ...described(fact, scene), ...inWindow(screen.pointOn(fact, 0.5)) }));
  },
  nodes() {
    keepUpWithFrame();
    const { scene, degrees } = picture();
    const values = new Map(scene.drawn.map(({ object, value }) => [object, value]));
    const entry = (node) => ({
      name: values.get(node) ?? nameOf(node, scene.run),
      kind: node.kind,
      path: node.path ?? null,
    });
    return [...degrees.keys()].map((node) => ({ ...entry(node), ...inWindow(screen.placeOf(node)) }));
  },
  get network() {
    return picture().network;
  },
};
