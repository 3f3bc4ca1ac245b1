// Building elements. Strings only ever become text nodes or attribute values, so content cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "value") element.value = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...shown(children));
  return element;
}

const shown = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

function make(create, selector, attributes, children) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  return fill(element, attributes, children);
}

/** `h("button.small", {onclick}, "Text")`. Children that are empty or false are left out. */
export const h = (selector, attributes, ...children) =>
  make((tag) => document.createElement(tag), selector, attributes, children);

export const svg = (selector, attributes, ...children) =>
  make((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, attributes, children);

export const put = (parent, ...children) => parent.replaceChildren(...shown(children));

/** @type {(root: ParentNode, selector: string) => any[]} */
export const all = (root, selector) => [...root.querySelectorAll(selector)];

/** @type {() => any} */
export const focused = () => document.activeElement;

/** @type {(event: PointerEvent) => any} */
export const underPointer = (event) => document.elementFromPoint(event.clientX, event.clientY);

const ICONS = {
  plus: "M8 3v10M3 8h10",
  cross: "M4 4l8 8M12 4l-8 8",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  right: "M6 4l4 4-4 4",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 010 7H6",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 000 7H10",
  copy: "M6 6h7v7H6zM10 4V3H3v7h1",
  bin: "M3 4.5h10M6 4.5V3h4v1.5M4.5 4.5l.5 8.5h6l.5-8.5",
  pen: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3v10M10.5 3v10",
  levels: "M3.5 13v-3M8 13V7M12.5 13V3",
  grip: "M6 4h.1M10 4h.1M6 8h.1M10 8h.1M6 12h.1M10 12h.1",
  open: "M7 4H3v9h9V9M9 3h4v4M13 3L7.5 8.5",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  move: "M9 3h4v10H9M2.5 8H10M7.5 5.5L10 8l-2.5 2.5",
  swap: "M3 5.5h10L10.5 3M13 10.5H3L5.5 13",
  table: "M2.5 3.5h11v9h-11zM2.5 6.5h11M6.5 3.5v9",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const tool = (name, label, onclick, more) =>
  h("button.tool", { type: "button", title: label, "aria-label": label, onclick, ...more }, icon(name));

export const button = (label, onclick, style = "", more = {}) =>
  h(`button.button.${style}`, { type: "button", onclick, ...more }, label);

/** The manual's `backticks`, as code. */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", null, part) : part));

export const plain = (text) => text.replaceAll("`", "");

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const select = (options, value, more) => {
  const element = h(
    "select",
    more,
    options.map(([key, label]) => h("option", { value: key }, label)),
  );
  element.value = value;
  return element;
};

/** Follows the pointer from a press until it is let go. A press that hardly moves is a click. */
export function drag(press, { start = null, move = null, drop = null, click = null }) {
  if (press.button !== 0) return;
  const watching = new AbortController();
  const listen = (type, listener) => window.addEventListener(type, listener, { signal: watching.signal });
  let moved = false;
  listen("pointermove", (event) => {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!moved && Math.hypot(dx, dy) < 4) return;
    if (!moved) start?.();
    moved = true;
    document.body.classList.add("dragging");
    move?.(event, dx, dy);
  });
  const finish = (event) => {
    watching.abort();
    document.body.classList.remove("dragging");
    (moved ? drop : click)?.(event);
  };
  listen("pointerup", finish);
  listen("pointercancel", finish);
}

/** A label that goes along with the pointer. */
export function ghost(text) {
  const element = h(".ghost", null, text);
  return {
    follow(event) {
      Object.assign(element.style, { left: `${event.clientX + 10}px`, top: `${event.clientY + 8}px` });
      document.body.append(element);
    },
    remove: () => element.remove(),
  };
}
