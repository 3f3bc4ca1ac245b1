// The widgets that the server describes. `node` is the address of the action or event that they belong to, if any.

import { all, h, icon, plain, prose, put, select, tool } from "./dom.js";
import { menu, suggest } from "./popups.js";
import { flush, go, on, send, store, tell, type } from "./store.js";
import { completions, names } from "./suggestions.js";

// A record inside another that has more fields than this left to offer has them in a menu.
const MOST_OFFERED = 7;

// Fields that were asked for and have no value yet.
const revealed = new Set();
on("route", () => revealed.clear());

const spelt = (path) =>
  path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
    .join("")
    .replace(/^\./, "");
export const keyOf = (node, path) => `${node}|${spelt(path)}`;
const labelOf = (path) => spelt(path) || "value";

function focusNext(node, path) {
  store.focus = keyOf(node, path);
}

function offer(input, widget, chosen) {
  if (widget.from === "formulas") {
    suggest(input, (before) => completions(before, widget.options), { chosen });
  } else if (widget.from || widget.options) {
    const items = () => widget.options?.map((name) => ({ name })) ?? names(widget.from);
    suggest(input, () => ({ items: items() }), { whole: true, chosen });
  }
}

function growWithText(area) {
  const grow = () => {
    if (!CSS.supports("field-sizing", "content")) {
      area.style.height = "0";
      area.style.height = `${area.scrollHeight + 2}px`;
    }
    tell("resized");
  };
  area.addEventListener("input", grow);
  if (!CSS.supports("field-sizing", "content")) requestAnimationFrame(grow);
}

function box(widget, node) {
  const { path, style } = widget;
  const wraps = ["prose", "formula", "yaml"].includes(style);
  const input = h(`${wraps ? "textarea" : "input"}.${style}`, {
    rows: wraps && 1,
    value: widget.text,
    placeholder: widget.default || (style === "picker" ? "Choose…" : ""),
    spellcheck: String(style === "prose"),
    autocomplete: "off",
    "aria-label": labelOf(path),
    "data-key": keyOf(node, path),
  });
  const run = `${Date.now()} ${keyOf(node, path)}`;
  const answered = (answer) => {
    input.dataset.refused = answer.refused ?? "";
    showProblems();
  };
  const typed = () => {
    revealed.add(keyOf(node, path));
    type(input, "type", { node, path, run, text: input.value, yaml: style === "yaml" }, answered);
  };
  input.addEventListener("input", typed);
  input.addEventListener("change", flush);
  offer(input, widget, () => (typed(), flush()));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && style !== "prose" && !event.isComposing) event.preventDefault(), flush();
  });
  if (wraps) growWithText(input);
  const open = () => go({ section: widget.from, name: input.value, tab: store.route.tab });
  const byLevel = () => (focusNext(node, [...path, 1]), send("add", { node, path }));
  return h(
    ".box",
    null,
    input,
    widget.levels && tool("levels", `Give ${labelOf(path)} by level`, byLevel),
    style === "picker" && widget.from in store.index.definitions && tool("open", `Go to the ${labelOf(path)}`, open),
  );
}

function choice(widget, node) {
  const { path, text } = widget;
  const options = [...new Set([...(text ? [] : [""]), ...widget.options, text])];
  return select(
    options.map((option) => [option, option || widget.default || "Choose…"]),
    text,
    {
      "aria-label": labelOf(path),
      "data-key": keyOf(node, path),
      onchange: (event) => send("type", { node, path, text: event.target.value }),
    },
  );
}

const remover = (node, path) =>
  tool("cross", `Remove ${labelOf(path)}`, () => (revealed.delete(keyOf(node, path)), send("remove", { node, path })));

function levels(widget, node) {
  const { path, items } = widget;
  const more = () => (focusNext(node, [...path, items.length]), send("add", { node, path }));
  const level = (item, index) =>
    slot(
      ".level",
      node,
      item.path,
      h("small", null, `Lv ${index + 1}${index === items.length - 1 ? "+" : ""}`),
      draw(item, node),
      remover(node, item.path),
    );
  return h(".levels", null, items.map(level), tool("plus", `Add a level to ${labelOf(path)}`, more));
}

/** A box that adds what is typed in it, on Enter or on leaving it. */
function adder(widget, node, placeholder, next) {
  const input = h("input.adder", {
    placeholder,
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": `Add to ${labelOf(widget.path)}`,
    "data-key": keyOf(node, [...widget.path, "+"]),
  });
  const add = () => {
    const text = input.value.trim();
    input.value = "";
    if (text && next) focusNext(node, [...widget.path, text]);
    if (text) send("add", { node, path: widget.path, text });
  };
  offer(input, widget, widget.from === "formulas" ? () => {} : add);
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && add());
  input.addEventListener("blur", () => setTimeout(() => input.isConnected && add()));
  return input;
}

function chips(widget, node) {
  const chip = (item) => slot(".chip", node, item.path, h("span", null, item.text), remover(node, item.path));
  return h(".chips", null, widget.items.map(chip), adder(widget, node, "Add…"));
}

const raiser = (node, path, key, index) =>
  tool("up", `Move ${labelOf([...path, key])} up`, () => send("raise", { node, path, key }), { disabled: !index });

function list(widget, node) {
  const { path } = widget;
  const item = (each, index) =>
    slot(
      ".entry.nested",
      node,
      each.path,
      draw(each, node),
      h(".tools", null, raiser(node, path, index, index), remover(node, each.path)),
    );
  const add = h(
    "button.more",
    { type: "button", "aria-label": `Add to ${labelOf(path)}`, onclick: () => send("add", { node, path }) },
    icon("plus"),
    "entry",
  );
  return h(".entries", null, widget.items.map(item), h(".spare", null, add));
}

function map(widget, node) {
  const { path } = widget;
  const entry = ({ key, widget: value }, index) => {
    const name = h("input.key", {
      value: key,
      spellcheck: "false",
      autocomplete: "off",
      "aria-label": `Name of ${labelOf(value.path)}`,
    });
    let sent = key;
    const rekey = () => {
      if (name.value === sent) return;
      sent = name.value;
      send("rekey", { node, path, key, text: sent });
    };
    offer(name, widget, widget.from === "formulas" ? () => {} : rekey);
    name.addEventListener("change", rekey);
    const tools = h(
      ".tools",
      null,
      widget.entries.length > 1 && raiser(node, path, key, index),
      remover(node, value.path),
    );
    const isNested = ["record", "map", "list"].includes(value.is);
    return slot(
      `.entry.${isNested ? "nested" : "pair"}`,
      node,
      value.path,
      name,
      widget.unit && h("small", null, widget.unit),
      draw(value, node),
      tools,
    );
  };
  return h(
    ".entries",
    null,
    widget.entries.map(entry),
    adder(widget, node, widget.from in store.index.definitions ? "Add…" : "Add an entry…", true),
  );
}

const isShown = (row, node) => row.set || row.main || revealed.has(keyOf(node, row.widget.path));

function reveal(row, node) {
  const { path } = row.widget;
  focusNext(node, path);
  if (row.starts) return send("type", { node, path, text: row.starts });
  revealed.add(keyOf(node, path));
  tell("view");
}

/** The button of an action or event that offers the fields which it does not have yet. */
export function fieldAdder(form, node, name) {
  const items = (form?.rows ?? []).filter((row) => !isShown(row, node));
  const open = (event) => menu(event.currentTarget, "Add a field", items, (row) => reveal(row, node));
  return items.length > 0 && tool("plus", `Add a field to ${name}`, open);
}

function record(widget, node) {
  const isBrief = Boolean(node);
  const line = (row) => {
    const value = h(".value", null, draw(row.widget, node), !isBrief && h(".help", null, prose(row.help)));
    const label = h("label", { title: plain(row.help) }, row.name.replaceAll("_", " "));
    return slot(
      `.row.is-${row.widget.is}${row.main ? ".main" : ""}`,
      node,
      row.widget.path,
      label,
      value,
      !row.main && remover(node, row.widget.path),
    );
  };
  const spare = (row) =>
    h(
      "button.more",
      {
        type: "button",
        title: plain(row.help),
        "aria-label": `Add ${labelOf(row.widget.path)}`,
        onclick: () => reveal(row, node),
      },
      icon("plus"),
      row.name.replaceAll("_", " "),
    );
  const rows = widget.rows.filter((row) => isShown(row, node)).sort((a, b) => Number(isBrief) * (b.main - a.main));
  const rest = isBrief && !widget.path.length ? [] : widget.rows.filter((row) => !isShown(row, node));
  const choose = (event) => menu(event.currentTarget, "Add a field", rest, (row) => reveal(row, node));
  const chooser = h(
    "button.more",
    { type: "button", "aria-label": `Add a field to ${labelOf(widget.path)}`, onclick: choose },
    icon("plus"),
    "field",
  );
  const offered = widget.path.length && rest.length > MOST_OFFERED ? chooser : rest.map(spare);
  return h(`.record.${isBrief ? "brief" : ""}`, null, rows.map(line), rest.length > 0 && h(".spare", null, offered));
}

/** An element at which problems with a path can be shown. */
export const slot = (selector, node, path, ...children) => h(selector, { "data-slot": keyOf(node, path) }, children);

const WIDGETS = { box, choice, levels, chips, list, map, record };
export const draw = (widget, node = "") => WIDGETS[widget.is](widget, node);

/** Each problem goes to the deepest slot on its path. */
export function showProblems() {
  const sheet = document.getElementById("sheet");
  for (const each of all(sheet, ".problem")) each.remove();
  for (const each of all(sheet, ".wrong, .doubtful")) each.classList.remove("wrong", "doubtful");
  const slots = new Map(all(sheet, "[data-slot]").map((each) => [each.dataset.slot, each]));
  const pin = (element, message, warning) => {
    element.classList.add(warning ? "doubtful" : "wrong");
    const holder = element.matches(".chip, .level") ? element.closest(".value, .entry") : element;
    const note = h(`.problem.${warning ? "warning" : ""}`, null, message);
    const help = holder.querySelector(":scope > .value > .help, :scope > .help");
    if (help) help.before(note);
    else (holder.querySelector(":scope > .value, :scope > .notes") ?? holder).append(note);
  };
  const stray = [];
  const where = ({ node, at }) => [node.split("/")[0], at, ""].filter((part, index) => part || index === 2).join(": ");
  for (const problem of store.view?.problems ?? []) {
    let at = problem.at;
    while (at && !slots.has(`${problem.node}|${at}`)) at = at.replace(/(^|[.[])[^.[]*$/, "");
    const element = slots.get(`${problem.node}|${at}`);
    if (element) pin(element, problem.message, problem.warning);
    else
      stray.push(
        h(`.problem.${problem.warning ? "warning" : ""}`, null, h("b", null, where(problem)), problem.message),
      );
  }
  for (const input of all(sheet, "[data-refused]")) {
    if (input.dataset.refused) pin(input.closest("[data-slot]"), input.dataset.refused, false);
  }
  const elsewhere = sheet.querySelector(".elsewhere");
  if (elsewhere) put(elsewhere, stray.slice(0, 3));
  tell("resized");
}

/** The marks on what ran in the last trial. */
export function showRuns() {
  for (const badge of all(document, "#sheet [data-runs]")) {
    const node = store.view.graph.nodes[badge.dataset.runs];
    const count = store.ran[`${node?.home ? "handler" : "action"} ${node?.path}`] ?? 0;
    put(badge, count > 0 && `×${count}`);
    badge.closest(".card").classList.toggle("ran", count > 0);
  }
}

export const runBadge = (address) =>
  h("span.runs", { "data-runs": address, title: "How often it ran in the last trial" });
