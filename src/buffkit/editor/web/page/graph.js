// The node graph. It only shows and asks: what a wire means, and whether it may be, is the server's to say.

import { button, drag, focused, ghost, h, icon, plain, put, svg, tool, underPointer } from "./dom.js";
import { addAction, addEntry, eventName, nodeCard } from "./event_list.js";
import { fieldAdder, runBadge } from "./forms.js";
import { arrange, curve, NODE_WIDTH, wiresOf } from "./graph_layout.js";
import { toast } from "./popups.js";
import { on, send, store } from "./store.js";
import { entries, verbs } from "./suggestions.js";

const MARGIN = 28;
const READABLE = 0.62;

// Until it is moved by hand, the camera keeps everything in view.
let camera = { x: 0, y: 0, zoom: 1, isFree: false };
// {node} or {wire}, where a wire goes by the node that it leads into.
let selected = {};
let shown = null;

on("route", () => {
  camera.isFree = false;
  selected = {};
});
on("resized", () => shown?.canvas.isConnected && shown.layOut());
on("view", (answer) => {
  if (answer?.node) selected = { node: answer.node };
});
addEventListener("keydown", (event) => {
  const isInBox = focused().closest("input, textarea, select, dialog");
  if (["Delete", "Backspace"].includes(event.key) && !isInBox && shown?.canvas.isConnected) shown.deleteSelected();
});

class GraphView {
  constructor(graph) {
    this.graph = graph;
    this.places = {};
    this.cards = Object.fromEntries(Object.keys(graph.nodes).map((address) => [address, this.card(address)]));
    this.wires = svg("svg.wires");
    this.plane = h("fieldset.plane", { disabled: store.view.table }, this.wires, Object.values(this.cards));
    this.canvas = h(
      ".canvas",
      {
        onpointerdown: (press) => this.pan(press),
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
      { title: plain(node.help), onpointerdown: (press) => this.moveNode(press, address) },
      !node.home && this.port(address, "in"),
      node.home ? eventName(address, node) : h("b", null, node.name),
      runBadge(address),
      h(
        ".tools",
        null,
        fieldAdder(node.form, address, node.name),
        tool("bin", `Delete ${node.name}`, () => this.remove(address)),
      ),
      this.port(address, node.home ? "do" : "next"),
    );
    const ports = node.home ? [] : Object.keys(node.branches);
    const outlets = ports.map((port) => h(".outlet", null, port, this.port(address, port)));
    const kind = `${node.home ? "entry-point" : node.family}${address.startsWith("loose ") ? ".loose" : ""}`;
    const card = nodeCard(`.card.node.${kind}`, address, node, header, outlets);
    card.style.width = `${NODE_WIDTH}px`;
    card.addEventListener("pointerdown", () => this.select({ node: address }));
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
    if (document.body.classList.contains("dragging")) return;
    this.places = arrange(
      this.graph,
      (address) => this.cards[address].offsetHeight,
      (address, port) => this.portY(address, port),
    );
    this.redraw();
    if (camera.isFree) this.aim();
    else this.fit(READABLE);
  }

  redraw() {
    for (const [address, [x, y]] of Object.entries(this.places))
      Object.assign(this.cards[address].style, { left: `${x}px`, top: `${y}px` });
    const wire = ({ source, port, target }) => {
      const [from, to] = [this.end(source, port), this.end(target, "in")];
      const d = curve(from, to);
      const cutter = svg(
        "g.cutter",
        {
          transform: `translate(${(from[0] + to[0]) / 2} ${(from[1] + to[1]) / 2})`,
          "aria-label": `Disconnect ${target}`,
          onclick: () => this.cut(target),
        },
        svg("title", null, "Disconnect"),
        svg("circle", { r: 9 }),
        svg("path", { d: "M-3-3l6 6M3-3l-6 6" }),
      );
      const pick = (press) => (press.stopPropagation(), focused().blur(), this.select({ wire: target }));
      return svg(
        "g.wire",
        { "data-wire": target, onpointerdown: pick },
        svg("path.reach", { d }),
        svg("path.line", { d }),
        cutter,
      );
    };
    put(this.wires, wiresOf(this.graph).map(wire));
    this.select(selected);
  }

  select(what) {
    selected = what;
    for (const [address, card] of Object.entries(this.cards)) card.classList.toggle("selected", address === what.node);
    for (const wire of this.wires.children) wire.classList.toggle("selected", wire.dataset.wire === what.wire);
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
    const [x, y] = this.places[selected.node] ?? [left, top];
    camera.x -= Math.max(0, (x + NODE_WIDTH - left) * zoom - room[0]);
    camera.y -= Math.max(0, (y + (this.cards[selected.node]?.offsetHeight ?? 0) - top) * zoom - room[1]);
    this.aim();
  }

  pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return [(event.clientX - box.left - camera.x) / camera.zoom, (event.clientY - box.top - camera.y) / camera.zoom];
  }

  pan(press) {
    if (press.target.closest(".card")) return;
    const from = { ...camera };
    focused().blur();
    drag(press, {
      move: (_, dx, dy) => ((camera = { ...from, x: from.x + dx, y: from.y + dy, isFree: true }), this.aim()),
      click: () => this.select({}),
    });
  }

  zoomAt(event) {
    event.preventDefault();
    const [x, y] = this.pointOf(event);
    const zoom = Math.max(0.2, Math.min(1.6, camera.zoom * Math.exp(-event.deltaY / 600)));
    camera = { zoom, x: camera.x + x * (camera.zoom - zoom), y: camera.y + y * (camera.zoom - zoom), isFree: true };
    this.aim();
  }

  moveNode(press, address) {
    if (press.target.closest(".tool, .port") || store.view.table) return;
    const [x, y] = this.places[address];
    focused().blur();
    drag(press, {
      move: (_, dx, dy) => {
        this.places[address] = [x + dx / camera.zoom, y + dy / camera.zoom];
        this.redraw();
      },
      drop: () => {
        camera.isFree = true;
        send("place", { node: address, position: this.places[address] });
      },
    });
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
          const outlet = port ?? (this.graph.nodes[other].home ? "do" : "next");
          selected = {};
          send(
            "connect",
            name === "in"
              ? { source: other, port: outlet, node: address }
              : { source: address, port: name, node: other },
          );
        }
      },
    });
  }

  offerAt(event, where) {
    if (!store.view.table)
      addAction({ x: event.clientX, y: event.clientY }, where.source ? where : { position: this.pointOf(event) });
  }

  cut(address) {
    if (!wiresOf(this.graph).some((wire) => wire.target === address)) return;
    selected = {};
    send("disconnect", { node: address, position: this.places[address] });
  }

  remove(address) {
    selected = {};
    send("delete_node", { node: address, keep: true });
  }

  deleteSelected() {
    if (selected.wire) this.cut(selected.wire);
    else if (selected.node in this.cards) this.remove(selected.node);
  }

  /** Dragged, it lands where it is dropped; clicked, it follows the selected node. */
  paletteItem(verb) {
    const label = ghost(verb.name);
    const add = (where) => send("add_action", { verb: verb.name, ...where });
    const after = (source) =>
      source in this.cards ? { source, port: this.graph.nodes[source].home ? "do" : "next" } : {};
    const drop = (event) => {
      label.remove();
      const under = underPointer(event);
      const wire = wiresOf(this.graph).find((each) => each.target === under?.closest(".wire")?.dataset.wire);
      const onto = under?.closest(".node")?.dataset.node;
      const [x, y] = this.pointOf(event);
      if (wire) add({ source: wire.source, port: wire.port });
      else if (onto) add(after(onto));
      else if (this.canvas.contains(under)) add({ position: [x - 20, y - 14] });
    };
    return h(
      `button.verb.${verb.family}`,
      {
        type: "button",
        title: plain(verb.help),
        onpointerdown: (press) => drag(press, { move: label.follow, drop }),
        onclick: () => add(after(selected.node)),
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

export function selectNode(address) {
  selected = { node: address };
}
