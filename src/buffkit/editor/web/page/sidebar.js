// The list of every definition, by kind, with search and tags.

import { h, icon, prose, put, select, tool } from "./dom.js";
import { dialog, menu } from "./popups.js";
import { address, compute, countBusy, go, goToPlace, on, send, store } from "./store.js";

const PAGE = 100;

const folded = new Set();
const limits = {};
const chosenTags = new Set();
const search = h("input", {
  type: "search",
  placeholder: "Search all",
  "aria-label": "Search",
  oninput: () => find(),
});
const tagBar = h(".chips");
const list = h(".list");

const hasTag = (definition, tag) => definition.tags.some((own) => `${own.toLowerCase()}.`.startsWith(`${tag}.`));

// What the search found, by section and name, or null if there is no search.
let found = null;
let searches = 0;

async function find() {
  const number = ++searches;
  countBusy(1);
  const answer = search.value.trim() ? await compute("search", { text: search.value }) : {};
  if (number === searches) {
    found = answer.found ?? null;
    show();
  }
  countBusy(-1);
}

const matches = (section, definition) =>
  (!found || Object.hasOwn(found[section] ?? {}, definition.name)) &&
  [...chosenTags].every((tag) => hasTag(definition, tag));

function chooseTag(event) {
  const counts = new Map();
  for (const definition of Object.values(store.index.definitions).flat()) {
    const lineage = definition.tags.flatMap((tag) =>
      tag
        .toLowerCase()
        .split(".")
        .map((_, end, parts) => parts.slice(0, end + 1).join(".")),
    );
    for (const tag of new Set(lineage)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  }
  const items = [...counts].sort().map(([name, count]) => ({ name, label: `${name} (${count})` }));
  menu(event.currentTarget, "Filter by tag", items, (item) => (chosenTags.add(item.name), show()));
}

async function create(section) {
  const { home, starters, refused } = await send("starters", { kind: section.name }, { quiet: "typing" });
  if (refused) return;
  const { files } = store.index;
  const name = h("input", { "aria-label": "Name", spellcheck: "false" });
  const file = select(
    (files.length ? files : [home]).map((each) => [each, each]),
    home,
    { "aria-label": "File" },
  );
  const option = ([value, about]) =>
    h(
      "label.starter",
      null,
      h("input", { type: "radio", name: "starter", value, checked: !value }),
      h("b", null, value || "Empty"),
      h("small", null, prose(about)),
    );
  const options = h(
    ".starters",
    { role: "radiogroup", "aria-label": "Start from" },
    [["", ""], ...Object.entries(starters)].map(option),
  );
  dialog({
    title: `New ${section.one}`,
    body: [
      h("p", null, prose(section.help)),
      !section.roster && h("label", null, "Name", name),
      Object.keys(starters).length > 0 && options,
      h("label", null, "File", file),
    ],
    verb: "Create",
    async accept() {
      const to = section.roster ? file.value : name.value.trim();
      const starter = options.querySelector(":checked").value;
      const answer = await send("create", { section: section.name, to, file: file.value, starter }, { silent: true });
      if (answer.opened) go({ section: section.name, name: answer.opened, tab: "form" });
      return answer.refused;
    },
  });
}

function createFile() {
  const name = h("input", { "aria-label": "Name", placeholder: "spells.yaml", spellcheck: "false" });
  async function accept() {
    const answer = await send("create_file", { to: name.value }, { silent: true });
    if (answer.created) go({ file: answer.created, line: 2 });
    return answer.refused;
  }
  dialog({ title: "New file", verb: "Create", accept, body: h("label", null, "Name", name) });
}

/** With a `path`, a click shows that place in the definition. */
function link(route, path, ...children) {
  const open = (event) => {
    event.preventDefault();
    if (path) goToPlace({ ...route, path });
    else go({ ...route, tab: store.route.tab });
  };
  return h(`a.item.${path ? "found" : ""}`, { href: address(route), onclick: open }, children);
}

function item(section, definition) {
  const state = store.status.states[`${section.name}/${definition.name}`];
  const match = found?.[section.name][definition.name];
  return link(
    { section: section.name, name: definition.name },
    match?.path,
    h("span.name", null, definition.name),
    definition.table && h("span", { title: "From a spreadsheet" }, icon("table")),
    state && h(`span.dot.${state}`, { title: `It has ${state}s` }),
    h("small", { title: match?.text }, match?.text ?? definition.tags.join(" ")),
  );
}

function group(name, all, draw, add) {
  const isFiltered = found || chosenTags.size;
  const isOpen = isFiltered || !folded.has(name);
  const limit = limits[name] ?? PAGE;
  const toggle = () => (folded.delete(name) || folded.add(name), show());
  const more = () => ((limits[name] = limit + 5 * PAGE), show());
  if (isFiltered && !all.length) return null;
  return h(
    `section.kind-${name}`,
    null,
    h(
      "header",
      null,
      h(
        "button.fold",
        { type: "button", onclick: toggle, "aria-expanded": String(Boolean(isOpen)) },
        icon(isOpen && all.length ? "down" : "right"),
        name,
        h("small", null, all.length),
      ),
      add,
    ),
    isOpen && all.slice(0, limit).map(draw),
    isOpen &&
      all.length > limit &&
      h("button.item.rest", { type: "button", onclick: more }, `${all.length - limit} more…`),
  );
}

function show() {
  const groups = store.language.sections.map((section) =>
    group(
      section.name,
      store.index.definitions[section.name].filter((each) => matches(section.name, each)),
      (each) => item(section, each),
      [
        !section.roster && tool("table", `Table of ${section.name}`, () => go({ table: section.name })),
        tool("plus", `New ${section.one}`, () => create(section)),
      ],
    ),
  );
  const wanted = found ? search.value.trim().toLowerCase() : "";
  const files = store.index.files.filter((name) => !chosenTags.size && name.toLowerCase().includes(wanted));
  const addFile = store.status.isFolder && tool("plus", "New file", createFile);
  groups.push(group("files", files, (file) => link({ file }, "", h("span.name", null, file)), addFile));
  put(list, groups, !groups.some(Boolean) && h("p.empty", null, "Nothing matches."));
  put(
    tagBar,
    [...chosenTags].map((tag) =>
      h(
        ".chip",
        null,
        h("span", null, tag),
        tool("cross", `Stop filtering by ${tag}`, () => (chosenTags.delete(tag), show())),
      ),
    ),
  );
  markOpen();
}

export function markOpen() {
  const wanted = address({ ...store.route, tab: null, line: null });
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = list.querySelector(`a[href="${CSS.escape(wanted)}"]`);
  link?.setAttribute("aria-current", "page");
  return link;
}

export function startSidebar() {
  const tags = h("button.button", { type: "button", onclick: chooseTag }, "Tags");
  put(document.getElementById("browser"), h(".finder", null, search, tags), tagBar, list);
  // A long list is slow to draw, and most edits, even of a title, leave it as it is.
  const listed = () => {
    const { definitions, files } = store.index;
    const rows = Object.values(definitions).map((all) => all.map(({ name, tags, table }) => [name, tags, table]));
    return JSON.stringify([rows, files, store.status.states]);
  };
  let drawn = listed();
  on("status", () => {
    const before = drawn;
    drawn = listed();
    if (drawn !== before) show();
    if (found) find();
  });
  show();
}
