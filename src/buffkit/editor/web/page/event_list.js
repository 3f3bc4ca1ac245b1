// The event container: each event with its actions, as nested lists.

import { button, drag, ghost, h, icon, plain, prose, tool } from "./dom.js";
import { draw, fieldAdder, runBadge, slot } from "./forms.js";
import { menu } from "./popups.js";
import { send, store } from "./store.js";
import { entries, verbs } from "./suggestions.js";

export function addEntry(anchor) {
  menu(anchor, "Add an event", entries(), (item) => send("add_entry", { home: item.home, event: item.event }));
}

export function addAction(anchor, where) {
  menu(anchor, "Add an action", verbs(), (verb) => send("add_action", { verb: verb.name, ...where }));
}

export function nodeCard(selector, address, node, header, tail) {
  const card = slot(selector, address, [], header, node.form && draw(node.form, address), h(".notes"), tail);
  card.dataset.node = address;
  return card;
}

/** The name of an event, which opens the list of others to change it for. */
export function eventName(address, node) {
  if (!node.event) return h("b", null, node.name);
  const others = () => entries().filter((item) => item.event);
  const change = (event) =>
    menu(event.currentTarget, "Change the event", others(), (item) =>
      send("change_event", { node: address, event: item.event }),
    );
  return h(
    "button.name",
    { type: "button", title: "Change the event", onclick: change },
    h("i", null, "on"),
    h("b", null, node.name),
  );
}

function dragToGap(press, address, card) {
  if (press.target.closest("button") || store.view.table) return;
  const label = ghost(store.view.graph.nodes[address].name);
  let nearest = null;
  drag(press, {
    start: () => card.classList.add("lifted"),
    move(event) {
      label.follow(event);
      const distance = (gap) => {
        const box = gap.getBoundingClientRect();
        return Math.abs(event.clientY - box.top - box.height / 2) + Math.max(0, box.left - event.clientX) / 4;
      };
      nearest?.classList.remove("aimed");
      const gaps = [...document.querySelectorAll(".gap")].filter((gap) => !card.contains(gap));
      nearest = gaps.reduce((best, gap) => (distance(gap) < distance(best) ? gap : best));
      nearest.classList.add("aimed");
      const pane = card.closest(".pane").getBoundingClientRect();
      card.closest(".pane").scrollTop +=
        event.clientY > pane.bottom - 30 ? 12 : event.clientY < pane.top + 30 ? -12 : 0;
    },
    drop() {
      label.remove();
      send("move_action", { node: address, ...nearest.dataset });
    },
  });
}

/** The actions at one port. Each place between them is named by the port that leads there. */
function sequence(addresses, head) {
  const places = [head, ...addresses.map((source) => ({ source, port: "next" }))];
  const gap = (place) => place && h(".gap", { "data-source": place.source, "data-port": place.port });
  const last = places.at(-1);
  const label = `Add an action to ${head?.source ?? "the loose ones"} ${head?.port ?? ""}`.trim();
  const add = h(
    "button.more",
    { type: "button", "aria-label": label, onclick: (event) => addAction(event.currentTarget, last) },
    icon("plus"),
    store.view.section === "scenarios" ? "step" : "action",
  );
  const cards = addresses.map((address, index) => [
    gap(places[index]),
    action(address, places[index - 1], places[index + 2]),
  ]);
  return h(".sequence", null, cards, gap(last), add);
}

function action(address, above, below) {
  const node = store.view.graph.nodes[address];
  const mover = (name, place) =>
    tool(name, `Move ${node.name} ${name}`, () => send("move_action", { node: address, ...place }), {
      disabled: !place,
    });
  const tools = [
    mover("up", above),
    mover("down", below),
    tool("copy", `Duplicate ${node.name}`, () => send("copy_action", { node: address })),
    fieldAdder(node.form, address, node.name),
    tool("bin", `Delete ${node.name}`, () => send("delete_node", { node: address })),
  ];
  const header = h(
    "header",
    { onpointerdown: (press) => dragToGap(press, address, card) },
    icon("grip"),
    h("b", null, node.name),
    h("span.about", { title: plain(node.help) }, prose(node.help)),
    runBadge(address),
    h(".tools", null, tools),
  );
  const branches = Object.entries(node.branches).map(([port, inner]) =>
    h(".branch", null, h("label", null, port), sequence(inner, { source: address, port })),
  );
  const card = nodeCard(`.card.action.${node.family}`, address, node, header, branches);
  return card;
}

function entry(address) {
  const node = store.view.graph.nodes[address];
  const tools = [
    fieldAdder(node.form, address, node.name),
    tool("bin", `Delete ${node.name}`, () => send("delete_node", { node: address })),
  ];
  const header = h(
    "header",
    null,
    eventName(address, node),
    h("span.about", null, prose(node.help)),
    runBadge(address),
    h(".tools", null, tools),
  );
  const actions = sequence(node.branches.do, { source: address, port: "do" });
  return nodeCard("section.card.event.entry-point", address, node, header, actions);
}

export function container() {
  const { graph, section } = store.view;
  const loose = graph.loose.map((chain) => sequence(chain, null));
  return h(
    ".pane.container",
    null,
    h(
      "fieldset",
      { disabled: store.view.table },
      graph.entries.map(entry),
      !graph.entries.length &&
        h("p.empty", null, "Nothing happens yet. Add an event, and then the actions that it sets off."),
      entries().length > 0 &&
        button([icon("plus"), section === "scenarios" ? "Add steps" : "Add event"], (event) =>
          addEntry(event.currentTarget),
        ),
      loose.length > 0 && h("section.unwired", null, h("h3", null, "Not connected, so not run"), loose),
    ),
  );
}
