// The node graph. It only shows and asks: what a wire means, and whether it may be, is the server's to say.

import { button, drag, focused, ghost, h, icon, plain, put, svg, tool, underPointer } from "./dom.js";
import { addAction, addEntry, eventName, nodeCard } from "./event_list.js";
import { fieldAdder, runBadge } from "./forms.js";
import { GraphKeys, showKeys } from "./graph_keys.js";
import { arrange, columnsIn, curve, middleOf, NODE_WIDTH, wiresOf } from "./graph_layout.js";
import { toast } from "./popups.js";
import { on, send, store } from "./store.js";
import { entries, verbs } from "./suggestions.js";

const MARGIN = 28;
const READABLE = 0.85;

// Until it is moved or worked in by hand, the camera keeps everything in view.
let camera = { x: 0, y: 0, zoom: 1, isFree: false };
// The addresses of the nodes, the latest last, or else a wire, which goes by the node that it leads into.
let selected = { nodes: [], wire: null };
// Whether the latest selected node has to be brought into view at the next layout.
let isSought = false;
let shown = null;

on("route", () => {
  camera.isFree = false;
  selectNodes([]);
});
on("resized", () => shown?.canvas.isConnected && shown.layOut());
for (const type of ["copy", "cut", "paste"]) {
  document.addEventListener(type, (event) => focused() === shown?.canvas && shown.keys[type](event));
}

const isAdding = (event) => event.shiftKey || event.ctrlKey || event.metaKey;

class GraphView {
  constructor(graph) {
    this.graph = graph;
    this.places = {};
    this.keys = new GraphKeys(this);
    this.cards = Object.fromEntries(Object.keys(graph.nodes).map((address) => [address, this.card(address)]));
    this.wires = svg("svg.wires");
    this.plane = h("fieldset.plane", { disabled: store.view.table }, this.wires, Object.values(this.cards));
    this.canvas = h(
      ".canvas",
      {
        tabindex: 0,
        role: "application",
        "aria-label": "Graph",
        "data-key": "canvas",
        onkeydown: (event) => this.keys.press(event),
        onpointerdown: (press) => this.pressCanvas(press),
        onwheel: (event) => this.zoomAt(event),
        ondblclick: (event) => event.target === this.canvas && this.offerAt(event, {}),
        // Focus can scroll even what is clipped, which would part the picture from the pointer.
        onscroll: () => this.canvas.scrollTo(0, 0),
      },
      this.plane,
      !graph.entries.length &&
        !graph.loose.length &&
        h("p.empty", null, "Add an event, then drag actions from the palette and wire them to it."),
    );
    new ResizeObserver(() => this.canvas.isConnected && this.layOut()).observe(this.canvas);
  }

  port(address, name) {
    const label = name === "in" ? `Into ${address}` : `From ${address} ${name}`;
    return h(`.port.${name === "in" ? "in" : "out"}`, {
      "data-port": name,
      "aria-label": label,
      title: name === "in" ? "" : "Drag to the action that comes next",
      onpointerdown: (press) => this.pullWire(press, address, name),
    });
  }

  card(address) {
    const node = this.graph.nodes[address];
    const header = h(
      "header",
      { title: plain(node.help), onpointerdown: (press) => this.moveNodes(press, address) },
      !node.home && this.port(address, "in"),
      node.home ? eventName(address, node) : h("b", null, node.name),
      runBadge(address),
      h(
        ".tools",
        null,
        fieldAdder(node.form, address, node.name),
        tool("bin", `Delete ${node.name}`, () => this.remove([address])),
      ),
      this.port(address, node.home ? "do" : "next"),
    );
    const ports = node.home ? [] : Object.keys(node.branches);
    const outlets = ports.map((port) => h(".outlet", { "data-outlet": port }, port, this.port(address, port)));
    const kind = `${node.home ? "entry-point" : node.family}${address.startsWith("loose ") ? ".loose" : ""}`;
    const card = nodeCard(`.card.node.${kind}`, address, node, header, outlets);
    card.style.width = `${NODE_WIDTH}px`;
    card.addEventListener("pointerdown", (press) => this.pressNode(press, address), true);
    return card;
  }

  portY(address, name) {
    const card = this.cards[address];
    const row = (card.querySelector(`[data-port="${name}"]`) ?? card.querySelector(".port")).parentElement;
    return row.offsetTop + row.offsetHeight / 2 + 1;
  }

  end(address, name) {
    const [x, y] = this.places[address];
    return [name === "in" ? x : x + NODE_WIDTH, y + this.portY(address, name)];
  }

  layOut() {
    if (document.body.classList.contains("dragging") || !this.canvas.clientWidth) return;
    this.places = arrange(
      this.graph,
      (address) => this.cards[address].offsetHeight,
      (address, port) => this.portY(address, port),
      columnsIn(this.canvas.clientWidth - 2 * MARGIN, READABLE),
    );
    this.redraw();
    if (camera.isFree) this.aim();
    else this.fit(READABLE);
    if (isSought) this.reveal(this.selection.at(-1));
    isSought = false;
  }

  redraw() {
    for (const [address, [x, y]] of Object.entries(this.places))
      Object.assign(this.cards[address].style, { left: `${x}px`, top: `${y}px` });
    const wire = ({ source, port, target }) => {
      const [from, to] = [this.end(source, port), this.end(target, "in")];
      const d = curve(from, to, port);
      const cutter = svg(
        "g.cutter",
        {
          transform: `translate(${middleOf(from, to)})`,
          "aria-label": `Disconnect ${target}`,
          onclick: () => this.cut(target),
        },
        svg("title", null, "Disconnect"),
        svg("circle", { r: 9 }),
        svg("path", { d: "M-3-3l6 6M3-3l-6 6" }),
      );
      const pick = (press) => (press.stopPropagation(), this.select([], target));
      return svg(
        "g.wire",
        { "data-wire": target, onpointerdown: pick },
        svg("path.reach", { d }),
        svg("path.line", { d }),
        cutter,
      );
    };
    put(this.wires, wiresOf(this.graph).map(wire));
    this.select(selected.nodes, selected.wire);
  }

  /** The view that has taken this one's place, if the graph was redrawn. */
  latest() {
    return shown;
  }

  get selection() {
    return selected.nodes.filter((address) => address in this.cards);
  }

  select(nodes, wire = null) {
    selected = { nodes: [...new Set(nodes.toReversed())].reverse(), wire };
    for (const [address, card] of Object.entries(this.cards))
      card.classList.toggle("selected", nodes.includes(address));
    for (const each of this.wires.children) each.classList.toggle("selected", each.dataset.wire === wire);
  }

  pressNode(press, address) {
    // The node must stay under the pointer even if it grows.
    camera.isFree = true;
    const isSelected = this.selection.includes(address);
    const others = this.selection.filter((each) => each !== address);
    const isOnHeader = press.target.closest("header");
    if (isOnHeader && isAdding(press)) this.select(isSelected ? others : [...others, address]);
    else this.select(isSelected && isOnHeader ? [...others, address] : [address]);
  }

  /** Move the camera as little as will show a node. */
  reveal(address) {
    if (!(address in this.places)) return;
    const sizes = [NODE_WIDTH, this.cards[address].offsetHeight];
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    for (const [side, axis] of ["x", "y"].entries()) {
      const start = this.places[address][side] * camera.zoom;
      const shift = Math.max(8 - start, Math.min(camera[axis], room[side] - 8 - start - sizes[side] * camera.zoom));
      camera = { ...camera, [axis]: shift, isFree: camera.isFree || shift !== camera[axis] };
    }
    this.aim();
  }

  aim() {
    this.plane.style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.zoom})`;
    this.canvas.style.backgroundPosition = `${camera.x}px ${camera.y}px`;
  }

  fit(least) {
    const boxes = Object.entries(this.places).map(([address, [x, y]]) => [
      x,
      y,
      x + NODE_WIDTH,
      y + this.cards[address].offsetHeight,
    ]);
    const [left, top, right, bottom] = [Math.min, Math.min, Math.max, Math.max].map((pick, side) =>
      pick(...boxes.map((box) => box[side])),
    );
    if (!boxes.length) return;
    const room = [this.canvas.clientWidth - 2 * MARGIN, this.canvas.clientHeight - 2 * MARGIN];
    const zoom = Math.max(least, Math.min(1, room[0] / (right - left), room[1] / (bottom - top)));
    camera = { zoom, x: MARGIN - left * zoom, y: MARGIN - top * zoom, isFree: least < READABLE };
    this.aim();
  }

  pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return [(event.clientX - box.left - camera.x) / camera.zoom, (event.clientY - box.top - camera.y) / camera.zoom];
  }

  pressCanvas(press) {
    if (press.target.closest(".card")) return;
    if (isAdding(press)) return this.selectInBox(press);
    const from = { ...camera };
    drag(press, {
      move: (_, dx, dy) => ((camera = { ...from, x: from.x + dx, y: from.y + dy, isFree: true }), this.aim()),
      click: () => this.select([]),
    });
  }

  selectInBox(press) {
    const [start, before] = [this.pointOf(press), this.selection];
    const outline = svg("rect.marquee");
    const move = (event) => {
      const now = this.pointOf(event);
      const [x, y] = start.map((each, side) => Math.min(each, now[side]));
      const [width, height] = start.map((each, side) => Math.abs(each - now[side]));
      for (const [name, value] of Object.entries({ x, y, width, height })) outline.setAttribute(name, value);
      const touches = ([address, [left, top]]) =>
        left < x + width && x < left + NODE_WIDTH && top < y + height && y < top + this.cards[address].offsetHeight;
      this.select([
        ...before,
        ...Object.entries(this.places)
          .filter(touches)
          .map(([address]) => address),
      ]);
    };
    drag(press, { start: () => this.wires.append(outline), move, drop: () => outline.remove() });
  }

  zoomAt(event) {
    event.preventDefault();
    const [x, y] = this.pointOf(event);
    const zoom = Math.max(0.2, Math.min(1.6, camera.zoom * Math.exp(-event.deltaY / 600)));
    camera = { zoom, x: camera.x + x * (camera.zoom - zoom), y: camera.y + y * (camera.zoom - zoom), isFree: true };
    this.aim();
  }

  moveNodes(press, address) {
    if (press.target.closest(".tool, .port") || isAdding(press)) return;
    const from = this.selection.map((node) => [node, ...this.places[node]]);
    const move = (_, dx, dy) => {
      for (const [node, x, y] of from) this.places[node] = [x + dx / camera.zoom, y + dy / camera.zoom];
      this.redraw();
    };
    const click = () => this.select([address]);
    drag(press, store.view.table ? { click } : { move, click, drop: () => this.pin(this.selection) });
  }

  /** Keep these nodes where they now are. */
  pin(nodes) {
    camera.isFree = true;
    send("place", { places: nodes.map((node) => ({ node, position: this.places[node] })) });
  }

  /** The port from which something follows a node, or the branch that `element` is the outlet of. */
  outletOf(source, element = null) {
    if (!(source in this.cards)) return {};
    return {
      source,
      port: element?.closest(".outlet")?.dataset.outlet ?? (this.graph.nodes[source].home ? "do" : "next"),
    };
  }

  /** From an outlet to a node connects; from an inlet to nowhere disconnects. */
  pullWire(press, address, name) {
    if (store.view.table) return;
    press.preventDefault();
    const line = svg("path.line.pulled");
    const fixed = this.end(address, name);
    drag(press, {
      start: () => this.wires.append(line),
      move: (event) =>
        line.setAttribute("d", name === "in" ? curve(this.pointOf(event), fixed) : curve(fixed, this.pointOf(event))),
      click: (event) =>
        name !== "in" && addAction({ x: event.clientX, y: event.clientY }, { source: address, port: name }),
      drop: (event) => {
        line.remove();
        const under = underPointer(event);
        const other = under?.closest(".node")?.dataset.node;
        const port = under?.closest(".port")?.dataset.port;
        if (other === undefined) {
          if (this.canvas.contains(under))
            name === "in" ? this.cut(address) : this.offerAt(event, { source: address, port: name });
        } else if (port && (port === "in") === (name === "in") && !(this.graph.nodes[other].home && name !== "in")) {
          toast(
            `Those are both ${name === "in" ? "inlets" : "outlets"}. A wire runs from the right of one node to the left of another.`,
            "refusal",
          );
        } else {
          send(
            "connect",
            name === "in"
              ? { ...this.outletOf(other, under), node: address }
              : { source: address, port: name, node: other },
          );
        }
      },
    });
  }

  /** Where a new node's corner goes, so that its inlet is under the pointer. */
  dropPoint(event) {
    const [x, y] = this.pointOf(event);
    camera.isFree = true;
    return [x - 10, y - 14];
  }

  offerAt(event, where) {
    if (!store.view.table)
      addAction({ x: event.clientX, y: event.clientY }, { ...where, position: this.dropPoint(event) });
  }

  cut(address) {
    if (wiresOf(this.graph).some((wire) => wire.target === address))
      send("disconnect", { node: address, position: this.places[address] });
  }

  /** With `keep`, the actions in their branches stay, disconnected. */
  remove(nodes, keep = true) {
    this.select([]);
    if (nodes.length) send("delete_node", { nodes, keep });
  }

  deleteSelected() {
    if (selected.wire) this.cut(selected.wire);
    else this.remove(this.selection);
  }

  /** Dragged, it lands where it is dropped; clicked, it follows the selected node. */
  paletteItem(verb) {
    const label = ghost(verb.name);
    const add = (where) => send("add_action", { verb: verb.name, ...where });
    const drop = (event) => {
      label.remove();
      const under = underPointer(event);
      const wire = wiresOf(this.graph).find((each) => each.target === under?.closest(".wire")?.dataset.wire);
      const onto = under?.closest(".node")?.dataset.node;
      if (wire) add({ source: wire.source, port: wire.port });
      else if (onto) add(this.outletOf(onto, under));
      else if (this.canvas.contains(under)) add({ position: this.dropPoint(event) });
    };
    return h(
      `button.verb.${verb.family}`,
      {
        type: "button",
        title: plain(verb.help),
        onpointerdown: (press) => drag(press, { move: label.follow, drop }),
        onclick: () => add(this.outletOf(this.selection.at(-1))),
      },
      verb.name,
    );
  }

  element() {
    const tidy = () => ((camera.isFree = false), send("tidy"));
    const controls = h(
      ".controls",
      null,
      !store.view.table &&
        entries().length > 0 &&
        button([icon("plus"), "Add event"], (event) => addEntry(event.currentTarget)),
      !store.view.table && button("Tidy", tidy, "", { title: "Forget the positions that were moved by hand" }),
      button([icon("fit"), "Fit"], () => this.fit(0.1)),
      button("Keys", showKeys),
    );
    const palette =
      !store.view.table &&
      h(
        ".palette",
        { role: "toolbar", "aria-label": "Palette" },
        verbs().map((verb) => this.paletteItem(verb)),
      );
    return h(".pane.graph", null, palette, this.canvas, controls);
  }
}

export function graphView() {
  shown = new GraphView(store.view.graph);
  return shown.element();
}

export function selectNodes(nodes) {
  selected = { nodes, wire: null };
  isSought = true;
}
