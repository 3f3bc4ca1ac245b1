// The graph by keyboard, and its clipboard. Nodes are copied as YAML, so they can go to another tab or a text editor.

import { h } from "./dom.js";
import { addAction, addEntry } from "./event_list.js";
import { dialog, menu } from "./popups.js";
import { isShifting, send, settled, store } from "./store.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 20;
const KEYS = [
  ["← →", "Select the node before or after, along the wires"],
  ["↑ ↓", "Select the node above or below"],
  ["Shift+arrow", "Add that node to the selection"],
  ["Ctrl+A", "Select all"],
  ["Enter, Esc", "Go into the node's fields, and back"],
  ["A, E", "Add an action after the node, or an event"],
  ["C", "Connect or move the action to an outlet"],
  ["D", "Disconnect the action"],
  ["Alt+arrow", "Move the nodes on the canvas"],
  ["Ctrl+C, X, V", "Copy, cut, and paste after the node"],
  ["Ctrl+D", "Duplicate"],
  ["Delete", "Delete"],
];

export function showKeys() {
  const rows = KEYS.map(([key, what]) => [h("dt", null, key), h("dd", null, what)]);
  dialog({ title: "Keys of the graph", verb: "OK", accept: () => "", body: h("dl", null, rows) });
}

export class GraphKeys {
  constructor(view) {
    this.view = view;
    this.nodes = view.graph.nodes;
  }

  get current() {
    return this.view.selection.at(-1);
  }

  press(event) {
    const { view } = this;
    if (event.target !== view.canvas) return event.key === "Escape" && view.canvas.focus();
    const name = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${name}`;
    const direction = DIRECTIONS[key];
    const reading = {
      Escape: () => view.select([]),
      Enter: () => this.enter(),
      "Ctrl+a": () => view.select(Object.keys(this.nodes)),
      ...(direction && !event.altKey && { [key]: () => this.walk(direction, event.shiftKey) }),
    };
    const anchor = view.cards[this.current] ?? view.canvas.querySelector(".plane");
    const changing = {
      a: () => addAction(anchor, view.outletOf(this.current)),
      e: () => addEntry(anchor),
      c: () => this.connect(anchor),
      d: () => view.cut(this.current),
      "Ctrl+d": () => this.current && send("copy_action", { nodes: this.outermost() }),
      Delete: () => view.deleteSelected(),
      Backspace: () => view.deleteSelected(),
      ...(direction && event.altKey && { [key]: () => this.nudge(direction) }),
    };
    const act = reading[key] ?? (store.view.table ? null : changing[key]);
    if (!act) return;
    event.preventDefault();
    // Until the last edit is answered, the nodes on the page may have the wrong addresses. So the key waits.
    if (isShifting()) settled().then(() => view.latest().canvas.dispatchEvent(new KeyboardEvent("keydown", event)));
    else act();
  }

  enter() {
    const card = this.view.cards[this.current];
    (card?.querySelector("input, textarea, select") ?? card?.querySelector("button"))?.focus();
  }

  walk([dx, dy], isAdding) {
    const { view, current } = this;
    const order = Object.keys(this.nodes);
    const next = !current ? order[0] : dx ? order[order.indexOf(current) + dx] : this.nearest(dy);
    if (!next) return;
    view.select(isAdding ? [...view.selection, next] : [next]);
    view.reveal(next);
  }

  nearest(dy) {
    const [x, y] = this.view.places[this.current];
    const distance = ([, [left, top]]) => Math.abs(top - y) + Math.abs(left - x);
    const ahead = Object.entries(this.view.places).filter(([, [, top]]) => (top - y) * dy > NUDGE);
    return ahead.sort((a, b) => distance(a) - distance(b))[0]?.[0];
  }

  nudge([dx, dy]) {
    const { places, selection } = this.view;
    for (const node of selection) places[node] = [places[node][0] + dx * NUDGE, places[node][1] + dy * NUDGE];
    if (selection.length) this.view.pin(selection);
  }

  /** The head of a disconnected chain takes the chain along; any other action goes alone. */
  connect(anchor) {
    const node = this.current;
    if (!node || this.nodes[node].home) return;
    const outlets = Object.entries(this.nodes)
      .filter(([source]) => source !== node && !source.startsWith(`${node}/`))
      .flatMap(([source, { name, home, branches }]) =>
        [...(home ? [] : ["next"]), ...Object.keys(branches)].map((port) => ({
          name: home ? `start of ${name}` : port === "next" ? `after ${name}` : `${port} of ${name}`,
          help: source,
          source,
          port,
        })),
      );
    const command = this.view.graph.loose.some((chain) => chain[0] === node) ? "connect" : "move_action";
    menu(anchor, "Connect to", outlets, ({ source, port }) => send(command, { node, source, port }));
  }

  /** The selected nodes in the graph's order, but for those that are inside another selected node. */
  outermost() {
    const { selection } = this.view;
    const isInside = (address) => selection.some((other) => address.startsWith(`${other}/`));
    return Object.keys(this.nodes).filter((address) => selection.includes(address) && !isInside(address));
  }

  copy(event) {
    if (!this.current) return;
    event.preventDefault();
    event.clipboardData.setData(
      "text/plain",
      this.outermost()
        .map((address) => this.nodes[address].copied)
        .join(""),
    );
  }

  cut(event) {
    this.copy(event);
    if (!store.view.table && !isShifting()) this.view.remove(this.outermost(), false);
  }

  async paste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain");
    if (isShifting()) await settled();
    const view = this.view.latest();
    send("paste_action", { text, ...view.outletOf(view.selection.at(-1)) });
  }
}
