// The middle of the page: one definition with its tabs, one file's text, or the unsaved changes.

import { all, button, counted, focused, h, icon, prose, put, select, tool } from "./dom.js";
import { container } from "./event_list.js";
import { draw, keyOf, showProblems, showRuns, slot } from "./forms.js";
import { graphView, selectNodes } from "./graph.js";
import { curvePlot, levelsView } from "./plots.js";
import { closePopup, dialog, menu } from "./popups.js";
import { address, go, on, send, store, tell } from "./store.js";
import { showTable, tableView } from "./table.js";
import { changesView, fileView, textView } from "./text_views.js";
import { timelineView } from "./timeline.js";

const USERS_SHOWN = 5;
const sheet = document.getElementById("sheet");

const sectionOf = (name) => store.language.sections.find((section) => section.name === name);

function formView() {
  const { form, help, table } = store.view;
  return h(
    ".pane.form",
    null,
    h(
      "fieldset",
      { disabled: table },
      h("p.lead", null, prose(help)),
      store.view.curve && curvePlot(),
      slot(".whole", "", [], h(".notes"), draw(form)),
    ),
  );
}

const TABS = {
  form: formView,
  events: container,
  graph: graphView,
  timeline: timelineView,
  levels: levelsView,
  text: textView,
};

function askName(title, verb, command, value, note) {
  const { section } = store.view;
  const name = h("input", { value, "aria-label": "Name", spellcheck: "false" });
  async function accept() {
    const answer = await send(command, { to: name.value.trim() }, { silent: true });
    if (answer.opened) go({ section, name: answer.opened, tab: store.route.tab });
    return answer.refused;
  }
  dialog({ title, verb, accept, body: [note && h("p", null, note), h("label", null, "Name", name)] });
}

function askToDelete() {
  const { section, name, users, userCount } = store.view;
  const { unreadable } = store.status;
  const { roster, help } = sectionOf(section);
  const named = users
    .slice(0, 12)
    .map((user) => h("li", null, `${sectionOf(user.section).one} `, h("b", null, user.name)));
  const warning = [
    h(
      "p.warning",
      null,
      `It is used by ${counted(userCount, "definition")}, which will be left with a name that leads nowhere:`,
    ),
    h("ul", null, named, userCount > named.length && h("li", null, "…")),
  ];
  const accept = async () => (await send("delete", {}, { silent: true })).refused;
  dialog({
    title: roster ? `Delete the ${section} in ${name}?` : `Delete ${name}?`,
    verb: "Delete",
    danger: true,
    accept,
    body: [
      userCount > 0 && warning,
      unreadable.length > 0 && h("p.warning", null, `${unreadable.join(", ")} could not be read, and may use it.`),
      !userCount && !unreadable.length && h("p", null, roster ? prose(help) : "Nothing uses it."),
    ],
  });
}

function askToMove() {
  const { name, file } = store.view;
  const others = store.index.files.filter((each) => each !== file);
  const to = select(
    others.map((each) => [each, each]),
    others[0],
    { "aria-label": "File" },
  );
  const accept = async () => (await send("move", { to: to.value }, { silent: true })).refused;
  dialog({ title: `Move ${name}`, verb: "Move", accept, body: h("label", null, `From ${file} to`, to) });
}

function usedBy() {
  const { users, userCount } = store.view;
  const open = (user) => go({ section: user.section, name: user.name, tab: store.route.tab });
  const link = (user) =>
    h(
      `a.user.kind-${user.section}`,
      {
        href: address(user),
        title: sectionOf(user.section).one,
        onclick: (event) => (event.preventDefault(), open(user)),
      },
      sectionOf(user.section).roster ? user.section : user.name,
    );
  const listAll = (event) =>
    menu(
      event.currentTarget,
      "Used by",
      users.map((user) => ({ ...user, group: user.section })),
      open,
    );
  return h(
    ".users",
    null,
    h("span", null, userCount ? "Used by" : `Used by nothing${store.status.unreadable.length ? " readable" : ""}`),
    users.slice(0, USERS_SHOWN).map(link),
    userCount > USERS_SHOWN &&
      h("button.more", { type: "button", onclick: listAll }, `${userCount - USERS_SHOWN} more`),
  );
}

function heading() {
  const { section, name, position, table, userCount } = store.view;
  const { one, roster } = sectionOf(section);
  const note = userCount
    ? `It is used by ${counted(userCount, "definition")}. Every reference follows, those in formulas too.`
    : "";
  const tools = [
    !roster && !table && tool("pen", "Rename", () => askName(`Rename ${name}`, "Rename", "rename", name, note)),
    !roster && tool("copy", "Duplicate", () => askName(`Duplicate ${name}`, "Duplicate", "duplicate", `${name}_copy`)),
    !roster && !table && store.index.files.length > 1 && tool("move", "Move to another file", askToMove),
    !table && tool("bin", "Delete", askToDelete),
  ];
  const title = [h(`span.kind.kind-${section}`, null, roster ? section : one), h("h1", { title: name }, name)];
  return h(".heading", null, title, h(".tools", null, tools), h("span.position", { title: position }, position));
}

/** What is sought decides the tab, and what is in view. Gives the key of its slot. */
function seek() {
  const { graph, section, name } = store.view;
  const { place, node: changed, path } = store.sought;
  if (place === undefined) {
    selectNodes(changed in (graph?.nodes ?? {}) ? [changed] : []);
    return (changed || path) && keyOf(changed ?? "", path ?? []);
  }
  const within = ([, node]) => node.path && [".", "["].some((next) => `${place}.`.startsWith(node.path + next));
  const [node] = Object.entries(graph?.nodes ?? {}).findLast(within) ?? [];
  store.route.tab = !node ? "form" : store.route.tab === "graph" ? "graph" : "events";
  history.replaceState(null, "", address(store.route));
  selectNodes(node ? [node] : []);
  return node ? keyOf(node, []) : `|${place.slice(`${section}.${name}.`.length).split(/[.[]/)[0]}`;
}

function definitionView() {
  const { view } = store;
  const has = {
    events: view.graph,
    graph: view.graph,
    timeline: view.graph && view.section === "abilities",
    levels: sectionOf(view.section).sender || view.section === "macros",
  };
  const names = Object.keys(TABS).filter((name) => !(name in has) || has[name]);
  const current = names.includes(store.route.tab) ? store.route.tab : "form";
  const label = (name) =>
    name === "events" && view.section === "scenarios" ? "Steps" : name[0].toUpperCase() + name.slice(1);
  const open = (name) => {
    store.focus = name === "graph" ? "canvas" : `tab ${name}`;
    go({ ...store.route, tab: name });
  };
  const tab = (name) =>
    h(
      "button",
      { role: "tab", "data-key": `tab ${name}`, "aria-selected": String(name === current), onclick: () => open(name) },
      label(name),
    );
  return [
    heading(),
    h(".tabs", null, h("div", { role: "tablist" }, names.map(tab)), !sectionOf(view.section).roster && usedBy()),
    view.table &&
      h(
        ".banner",
        null,
        icon("table"),
        "Read-only: it comes from a spreadsheet. Change it at ",
        h("b", null, view.position),
      ),
    current !== "text" && inheritance(),
    h(".elsewhere"),
    TABS[current](),
  ];
}

/** What the definition has from its parent, which no box shows. */
function inheritance() {
  const { section, parent, inherited } = store.view;
  const parts = Object.entries(inherited).map(([path, text]) => h("code", { title: text }, `${path}: ${text}`));
  const link = h("a", { href: address({ section, name: parent, tab: store.route.tab }) }, parent);
  return h(".inherited", null, parts.length > 0 && [h("span", null, "From ", link), parts]);
}

function welcome() {
  const { name } = store.route;
  const text = name
    ? `There is no ${name} here now.`
    : "Choose a definition on the left, or make one with + beside its kind.";
  return h(
    ".welcome",
    null,
    h("p", null, text),
    name && store.status.undo && button(`Undo: ${store.status.undo}`, () => tell("step", "undo")),
  );
}

/** What had the focus before a redraw. Its text is never carried over: a box shows its draft, or what the file has. */
function focusNow() {
  const element = focused();
  if (!sheet.contains(element)) return null;
  const { value, selectionStart, selectionEnd } = element;
  return { key: element.dataset.key, value, range: [selectionStart, selectionEnd] };
}

function restoreFocus(was) {
  const wanted = store.focus ?? was?.key;
  const boxes = all(sheet, "[data-key]");
  const box =
    boxes.find((each) => each.dataset.key === wanted) ??
    boxes.find((each) => store.focus && each.dataset.key.startsWith(wanted));
  box?.focus({ preventScroll: !store.focus });
  if (store.focus) box?.select?.();
  else if (box?.setSelectionRange) {
    // The file drops a space at the end, which the next word will need.
    if (box.value && was.value === `${box.value} ` && !box.matches(".adder, .prose, .word")) box.value = was.value;
    box.setSelectionRange(...(box.value === was.value ? was.range : [box.value.length, box.value.length]));
  }
  store.focus = null;
}

let isPressed = false;
let isOwed = false;
let drawnAddress = "";
let drawnRoute = null;

function showSheet(answer) {
  const { file, changes, table } = store.route;
  if (answer?.node && store.view) {
    const main = store.view.graph.nodes[answer.node].form?.rows.find((row) => row.main);
    store.focus = main && keyOf(answer.node, main.widget.path);
  }
  if (answer?.node || answer?.selection) selectNodes(answer.selection ?? [answer.node]);
  // A button that is replaced between the press and the release is never clicked.
  isOwed = isPressed;
  if (isPressed) return;
  sheet.inert = false;
  // A file's box and a table follow the content by themselves, and would miss keys if they were made again.
  if (store.route === drawnRoute && (file || table)) return table && showTable();
  const isSame = drawnAddress === address(store.route);
  const was = isSame ? focusNow() : null;
  const sought = store.sought && store.view && seek();
  const scroll = isSame ? sheet.querySelector(".pane")?.scrollTop : 0;
  [drawnAddress, drawnRoute] = [address(store.route), store.route];
  if (was || !isSame) closePopup();
  put(
    sheet,
    file ? fileView() : table ? tableView() : changes ? changesView() : store.view ? definitionView() : welcome(),
  );
  if (table) showTable();
  store.sought = null;
  showProblems();
  showRuns();
  sheet.querySelector(".pane")?.scrollTo(0, scroll);
  restoreFocus(was);
  if (sought) highlight(sought);
}

/** The slot with that key, or else the nearest one around it. */
function highlight(key) {
  const around = all(sheet, "[data-slot]:not(.whole)").filter((each) => key.startsWith(each.dataset.slot));
  const found = around.findLast((each) => each.dataset.slot === key) ?? around.at(-1);
  found?.classList.add("sought");
  if (found && !found.closest(".node")) found.scrollIntoView({ block: "nearest" });
}

addEventListener(
  "pointerdown",
  (/** @type {any} */ event) => {
    isPressed = !event.button && sheet.contains(event.target) && !event.target.closest("select");
    store.seenAtPress = isPressed && !store.route.file ? store.seen : null;
  },
  true,
);

function release() {
  isPressed = false;
  store.seenAtPress = null;
  if (isOwed) showSheet();
}

for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(release), true);
on("view", showSheet);
on("typed", showProblems);
on("typed", () => store.view && sheet.querySelector(".inherited")?.replaceWith(inheritance()));
on("ran", showRuns);
