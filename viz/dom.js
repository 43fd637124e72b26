// Every element is made here, and text only ever becomes a text node.

export const byId = (id) => document.getElementById(id);

/** `name` is a tag and its classes, as in "button.chip". Children that are null or false are left out. */
export function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style")
      for (const [part, given] of Object.entries(value)) made.style.setProperty(part, given);
    else if (key.startsWith("on")) made.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(key, value === true ? "" : value);
  }
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

export const button = (classes, onclick, ...children) =>
  element(`button${classes}`, { type: "button", onclick }, ...children);

/** Users' text, kept from turning the direction of the text around it. */
export const isolated = (text) => element("bdi", {}, text);

export const number = new Intl.NumberFormat("en").format;

export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;

export const spaced = (relation) => relation.replaceAll("_", " ");

export function shortened(text, longest) {
  const letters = [...text.slice(0, 2 * longest + 2)];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : text;
}

/** How many items each named list has been asked to show. */
export const unfolded = new Map();

/**
 * Fills `parent` with the first items, and adds more each time that `more` is pressed. `draw` is also given
 * the item before. A list with a `name` has as many pages when it is made again.
 */
export function paged(parent, items, size, draw, name) {
  let shown = 0;
  const more = button(".more", () => {
    const last = parent.lastElementChild;
    showUpTo(shown + size);
    if (name) unfolded.set(name, shown);
    if (more.hidden) last.nextElementSibling.querySelector("button, input, a")?.focus();
  });
  function showUpTo(count) {
    parent.append(
      ...items.slice(shown, count).flatMap((item, place) => draw(item, items[shown + place - 1])),
    );
    shown = count;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  showUpTo(unfolded.get(name) ?? size);
  return more;
}
