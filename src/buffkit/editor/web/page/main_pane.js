// The middle of the page: one definition with its tabs, one file's text, or the unsaved changes.

import { all, button, counted, h, icon, prose, put, tool } from "./dom.js";
import { container } from "./event_list.js";
import { draw, keyOf, showProblems, showRuns, slot } from "./forms.js";
import { graphView, selectNode } from "./graph.js";
import { closePopup, dialog, menu } from "./popups.js";
import { address, go, isTyping, on, send, store } from "./store.js";
import { changesView, fileView, textView } from "./text_views.js";

const USERS_SHOWN = 5;
const sheet = document.getElementById("sheet");

const sectionOf = (name) => store.language.sections.find((section) => section.name === name);

function formView() {
  const { form, help, table } = store.view;
  return h(
    ".pane.form",
    null,
    h("fieldset", { disabled: table }, h("p.lead", null, prose(help)), slot(".whole", "", [], h(".notes"), draw(form))),
  );
}

const TABS = { form: formView, events: container, graph: graphView, text: textView };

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
  const { name, users, userCount } = store.view;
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
    title: `Delete ${name}?`,
    verb: "Delete",
    danger: true,
    accept,
    body: userCount ? warning : h("p", null, "Nothing uses it."),
  });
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
    h("span", null, userCount ? "Used by" : "Used by nothing"),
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
    !table && tool("bin", "Delete", askToDelete),
  ];
  const title = [h(`span.kind.kind-${section}`, null, roster ? section : one), h("h1", { title: name }, name)];
  return h(".heading", null, title, h(".tools", null, tools), h("span.position", { title: position }, position));
}

/** A place that was clicked among the problems or in the log decides the tab, and what is in view. */
function seek() {
  const { graph, section, name } = store.view;
  const path = store.sought;
  store.sought = null;
  const within = ([, node]) => node.path && [".", "["].some((next) => `${path}.`.startsWith(node.path + next));
  const [node] = Object.entries(graph?.nodes ?? {}).findLast(within) ?? [];
  store.route.tab = !node ? "form" : store.route.tab === "graph" ? "graph" : "events";
  history.replaceState(null, "", address(store.route));
  selectNode(node);
  return node ? keyOf(node, []) : `|${path.slice(`${section}.${name}.`.length).split(/[.[]/)[0]}`;
}

function definitionView() {
  const { view } = store;
  const names = Object.keys(TABS).filter((name) => view.graph || name === "form" || name === "text");
  const current = names.includes(store.route.tab) ? store.route.tab : "form";
  const label = (name) =>
    name === "events" && view.section === "scenarios" ? "Steps" : name[0].toUpperCase() + name.slice(1);
  const tab = (name) =>
    h(
      "button",
      { role: "tab", "aria-selected": String(name === current), onclick: () => go({ ...store.route, tab: name }) },
      label(name),
    );
  return [
    heading(),
    h(".tabs", null, h("div", { role: "tablist" }, names.map(tab)), usedBy()),
    view.table &&
      h(
        ".banner",
        null,
        icon("table"),
        "Read-only: it comes from a spreadsheet. Change it at ",
        h("b", null, view.position),
      ),
    h(".elsewhere"),
    TABS[current](),
  ];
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
    name && store.status.undo && button(`Undo: ${store.status.undo}`, () => send("undo")),
  );
}

function restoreFocus(was, isFresh) {
  const wanted = store.focus ?? was?.dataset.key;
  const boxes = all(sheet, "[data-key]");
  const box =
    boxes.find((each) => each.dataset.key === wanted) ??
    boxes.find((each) => store.focus && each.dataset.key.startsWith(wanted));
  if (box && !store.focus && box.setSelectionRange) {
    if (!isFresh) box.value = was.value;
    box.setSelectionRange(was.selectionStart, was.selectionEnd);
  }
  box?.focus({ preventScroll: !store.focus });
  if (store.focus) box?.select?.();
  store.focus = null;
}

let isPressed = false;
let isOwed = false;
let drawn = "";
let typedIn = null;

function showSheet(answer) {
  // A file's box follows the text by itself, and would miss keys if it were made again.
  if (store.route === typedIn) return;
  if (answer?.node) {
    const main = store.view.graph.nodes[answer.node].form?.rows.find((row) => row.main);
    store.focus = main && keyOf(answer.node, main.widget.path);
  }
  // A button that is replaced between the press and the release is never clicked.
  isOwed = isPressed;
  if (isPressed) return;
  const was = sheet.contains(document.activeElement) ? document.activeElement : null;
  const sought = store.sought && store.view && seek();
  const scroll = drawn === address(store.route) ? sheet.querySelector(".pane")?.scrollTop : 0;
  drawn = address(store.route);
  if (was) closePopup();
  const { file, changes } = store.route;
  typedIn = file && store.route;
  put(sheet, file ? fileView() : changes ? changesView() : store.view ? definitionView() : welcome());
  showProblems();
  showRuns();
  sheet.querySelector(".pane")?.scrollTo(0, scroll);
  restoreFocus(was, (answer?.behind || !isTyping()) && !was?.matches(".adder"));
  const found = sought && all(sheet, "[data-slot]").find((each) => each.dataset.slot === sought);
  found?.classList?.add("sought");
  if (found && !found.matches(".node")) found.scrollIntoView({ block: "center" });
}

addEventListener(
  "pointerdown",
  (/** @type {any} */ event) =>
    (isPressed = !event.button && sheet.contains(event.target) && !event.target.closest("select")),
  true,
);
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => setTimeout(() => ((isPressed = false), isOwed && showSheet())), true);
}
on("view", showSheet);
on("typed", showProblems);
on("ran", showRuns);
