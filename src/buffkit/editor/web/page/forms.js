// The widgets that the server describes. `node` is the address of the action or event that they belong to, if any.

import { all, focused, h, icon, plain, prose, put, select, tool } from "./dom.js";
import { commitHeld, draftIn, flush, heldIn, hold, type } from "./drafts.js";
import { menu, suggest, toast } from "./popups.js";
import { go, on, send, store, tell } from "./store.js";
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

// The keys of one visit to a box are one step of undo, even if the box is redrawn in between.
let visit = { key: null, run: "" };
const endVisit = () => (visit = { key: null, run: "" });
on("route", endVisit);
addEventListener("focusin", () => focused().dataset.key === visit.key || endVisit());

/** Type text into a field. `more` is kept with the draft. */
export function typeInto(node, path, details, more = {}) {
  const key = keyOf(node, path);
  if (visit.key !== key) visit = { key, run: String(Math.random()) };
  type(key, labelOf(path), "type", { node, path, run: visit.run, ...details }, more);
}

/** For a box that acts on Enter, or when it is left. A redraw is not leaving it. */
function commitOnLeaving(input, key, before = () => {}) {
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) before(), commitHeld(key);
  });
  input.addEventListener("blur", () => setTimeout(() => focused().dataset.key === key || commitHeld(key)));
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
    value: draftIn(keyOf(node, path))?.details.text ?? widget.text,
    placeholder: widget.default || (style === "picker" ? "Choose…" : ""),
    spellcheck: String(style === "prose"),
    autocomplete: "off",
    "aria-label": labelOf(path),
    "data-key": keyOf(node, path),
  });
  const typed = () => {
    revealed.add(keyOf(node, path));
    typeInto(node, path, { text: input.value, yaml: style === "yaml" });
  };
  input.addEventListener("input", typed);
  input.addEventListener("change", flush);
  offer(input, widget, () => (typed(), flush()));
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || style === "prose" || event.isComposing) return;
    event.preventDefault();
    flush();
    if (input.value.trim()) endVisit();
  });
  if (wraps) growWithText(input);
  const open = () =>
    store.index.definitions[widget.from].some(({ name }) => name === input.value)
      ? go({ section: widget.from, name: input.value, tab: store.route.tab })
      : toast(`The content's ${widget.from} do not include '${input.value}'.`);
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
  // The button stays where the one that gave the first levels was, so that a second click adds a level too.
  return h(".levels", null, h(".items", null, items.map(level)), tool("plus", `Add a level to ${labelOf(path)}`, more));
}

/** A box that adds what is typed in it, on Enter or on leaving it. */
function adder(widget, node, placeholder, next) {
  const { path } = widget;
  const key = keyOf(node, [...path, "+"]);
  const input = h("input.adder", {
    placeholder,
    value: heldIn(key) ?? "",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": `Add to ${labelOf(path)}`,
    "data-key": key,
  });
  const typed = () => hold(key, input.value, input.value.trim() && "add", { node, path, text: input.value.trim() });
  const moveOn = () => {
    if (next && input.value.trim()) focusNext(node, [...path, input.value.trim()]);
    input.value = "";
  };
  input.addEventListener("input", typed);
  offer(input, widget, () => (typed(), widget.from === "formulas" || (moveOn(), commitHeld(key))));
  commitOnLeaving(input, key, moveOn);
  return input;
}

function keyBox(widget, node, key) {
  const { path } = widget;
  const id = keyOf(node, [...path, `=${key}`]);
  const input = h("input.key", {
    value: heldIn(id) ?? key,
    spellcheck: "false",
    autocomplete: "off",
    "aria-label": `Name of ${labelOf([...path, key])}`,
    "data-key": id,
    "data-was": key,
  });
  const typed = () => hold(id, input.value, input.value === key ? "" : "rekey", { node, path, key, text: input.value });
  const moveOn = () => input.value === key || focusNext(node, [...path, input.value.trim()]);
  input.addEventListener("input", typed);
  offer(input, widget, () => (typed(), widget.from === "formulas" || (moveOn(), commitHeld(id))));
  commitOnLeaving(input, id, moveOn);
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

/** Write a value in its other form, such as a hit in parts. */
function reshape({ path, otherForm }, node) {
  focusNext(node, [...path, ...otherForm.focus]);
  send("reshape", { node, path });
}

function map(widget, node) {
  const { path } = widget;
  const entry = ({ key, widget: value }, index) => {
    const name = keyBox(widget, node, key);
    const tools = h(
      ".tools",
      null,
      value.otherForm &&
        tool("swap", `Give ${labelOf(value.path)} ${value.otherForm.name}`, () => reshape(value, node)),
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
  const rows = form?.rows ?? [];
  const otherForms = rows
    .filter((row) => row.widget.otherForm)
    .map(({ name, widget }) => ({ name: `${name} ${widget.otherForm.name}`, help: widget.otherForm.help, of: widget }));
  const items = [...rows.filter((row) => !isShown(row, node)), ...otherForms];
  const choose = (item) => (item.of ? reshape(item.of, node) : reveal(item, node));
  const open = (event) => menu(event.currentTarget, "Add a field", items, choose);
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
  const byGroup = ["", ...store.language.groups].flatMap((group) => rest.filter((row) => row.group === group));
  const choose = (event) => menu(event.currentTarget, "Add a field", byGroup, (row) => reveal(row, node));
  const chooser = h(
    "button.more",
    { type: "button", "aria-label": `Add a field to ${labelOf(widget.path)}`, onclick: choose },
    icon("plus"),
    "field",
  );
  const groupMenu = (group) => {
    const items = rest.filter((row) => row.group === group);
    const open = (event) => menu(event.currentTarget, `Add a field: ${group}`, items, (row) => reveal(row, node));
    const title = items.map((row) => row.name).join(", ");
    return h("button.more.group", { type: "button", title, onclick: open }, group, icon("down"));
  };
  const groups = [...new Set(byGroup.map((row) => row.group))].filter(Boolean);
  const common = rest.filter((row) => !row.group);
  const isLong = widget.path.length > 0 && rest.length > MOST_OFFERED;
  const offered = isLong ? [chooser] : [common.map(spare), groups.map(groupMenu)].filter((buttons) => buttons.length);
  const buttons = offered.map((each) => h(".spare", null, each));
  return h(`.record.${isBrief ? "brief" : ""}`, null, rows.map(line), buttons);
}

/** An element at which problems with a path can be shown. */
export const slot = (selector, node, path, ...children) => h(selector, { "data-slot": keyOf(node, path) }, children);

const WIDGETS = { box, choice, levels, chips, list, map, record };
export const draw = (widget, node = "") => WIDGETS[widget.is](widget, node);

/** A suggestion in its message is a button that takes it. */
function problemNote({ message, warning, path, suggested }, place = null) {
  const at = suggested ? message.lastIndexOf(`'${suggested}'?`) : -1;
  const accept = () => send("correct", { at: path, to: suggested });
  const suggestion = h("button.suggestion", { type: "button", title: "Use this name", onclick: accept }, suggested);
  const text = at < 0 ? message : [message.slice(0, at + 1), suggestion, message.slice(at + 1 + suggested.length)];
  return h(`.problem.${warning ? "warning" : ""}`, null, place, text);
}

/** Each problem goes to the deepest slot on its path. */
export function showProblems() {
  const sheet = document.getElementById("sheet");
  for (const each of all(sheet, ".problem")) each.remove();
  for (const each of all(sheet, ".wrong, .doubtful")) each.classList.remove("wrong", "doubtful");
  const slots = new Map(all(sheet, "[data-slot]").map((each) => [each.dataset.slot, each]));
  const pin = (element, problem) => {
    const { warning } = problem;
    element.classList.add(warning ? "doubtful" : "wrong");
    const holder = element.matches(".chip, .level") ? element.closest(".value, .entry") : element;
    const note = problemNote(problem);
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
    if (element) pin(element, problem);
    else stray.push(problemNote(problem, h("b", null, where(problem))));
  }
  for (const input of all(sheet, ".box > [data-key]")) {
    const message = draftIn(input.dataset.key)?.why;
    if (message) pin(input.closest("[data-slot]"), { message });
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
