// The list of every definition, by kind, with search and tags.

import { h, icon, put, select, tool } from "./dom.js";
import { dialog, menu } from "./popups.js";
import { address, go, on, send, store } from "./store.js";

const PAGE = 100;

const folded = new Set();
const limits = {};
const chosenTags = new Set();
const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Search", oninput: show });
const tagBar = h(".chips");
const list = h(".list");

const hasTag = (definition, tag) => definition.tags.some((own) => `${own.toLowerCase()}.`.startsWith(`${tag}.`));

function matches(definition) {
  const text = [definition.name, definition.title, definition.description, ...definition.tags].join(" ").toLowerCase();
  const words = search.value.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word)) && [...chosenTags].every((tag) => hasTag(definition, tag));
}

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

function create(section) {
  const { files, homes } = store.index;
  const name = h("input", { "aria-label": "Name", spellcheck: "false" });
  const file = select(
    (files.length ? files : [homes[section.name]]).map((each) => [each, each]),
    homes[section.name],
    { "aria-label": "File" },
  );
  dialog({
    title: `New ${section.one}`,
    body: [
      h("p", null, section.help),
      !section.roster && h("label", null, "Name", name),
      h("label", null, "File", file),
    ],
    verb: "Create",
    async accept() {
      const details = { section: section.name, to: section.roster ? file.value : name.value.trim(), file: file.value };
      const answer = await send("create", details, { silent: true });
      if (answer.opened) go({ section: section.name, name: answer.opened, tab: "form" });
      return answer.refused;
    },
  });
}

function link(route, ...children) {
  const open = (event) => (event.preventDefault(), go({ ...route, tab: store.route.tab }));
  return h("a.item", { href: address(route), onclick: open }, children);
}

function item(section, definition) {
  return link(
    { section: section.name, name: definition.name },
    h("span.name", null, definition.name),
    definition.table && h("span", { title: "From a spreadsheet" }, icon("table")),
    definition.state && h(`span.dot.${definition.state}`, { title: `It has ${definition.state}s` }),
    h("small", null, definition.tags.join(" ")),
  );
}

function group(name, all, draw, add) {
  const isFiltered = search.value || chosenTags.size;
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
      store.index.definitions[section.name].filter(matches),
      (each) => item(section, each),
      tool("plus", `New ${section.one}`, () => create(section)),
    ),
  );
  const files = store.index.files.filter((name) => matches({ name, tags: [] }));
  groups.push(group("files", files, (file) => link({ file }, h("span.name", null, file))));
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
  on("index", show);
  show();
}
