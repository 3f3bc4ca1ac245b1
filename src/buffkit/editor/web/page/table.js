// All the definitions of one kind as a table: its columns, order and filter, and edits to many cells at once.

import { CellGrid } from "./cell_grid.js";
import { button, counted, h, icon, put, select, tool } from "./dom.js";
import { menu, toast } from "./popups.js";
import { address, computeLatest, countBusy, go, send, settled, store } from "./store.js";

const NAME = { name: "name" };
const MEASURE_PAUSE = 300;
const COMPARISON = /(\S{1,200}) {0,9}(<=|>=|<|>|=) {0,9}(-?[\d.]{1,30}%?)/g;

// What the computed columns are tried with.
const trial = { caster: "", level: 1 };
let shown = null;

/** A number or a percentage, or the first of a list by level. NaN for anything else. */
function numberIn(text) {
  const [, digits, percent] = text.match(/^\[?(-?[\d.]+)(%?)(?:$|,|\])/) ?? [];
  return Number(digits) / (percent ? 100 : 1);
}

/** Numbers by size, then other text, and empty cells last in either direction. */
function compare(a, b, direction) {
  const rank = (text) => (text === "" ? 2 : Number(Number.isNaN(numberIn(text))));
  return rank(a) - rank(b) || direction * (numberIn(a) - numberIn(b) || a.localeCompare(b, "en", { numeric: true }));
}

class Table {
  constructor(section) {
    this.section = section;
    this.key = `table ${store.status.path} ${section}`;
    // `chosen` is null until a column is added or hidden.
    this.settings = { chosen: null, sort: null, direction: 1, ...JSON.parse(localStorage.getItem(this.key) ?? "{}") };
    // Fixed at first sight, so that an edit does not change which columns show.
    this.usual = null;
    this.rows = [];
    this.columns = [];
    this.measured = new Map();
    this.grid = new CellGrid(this);
    this.count = h("small");
    this.note = h("p.note");
    this.trialOptions = h(".toolbar.trial-options");
    this.filter = h("input", {
      type: "search",
      placeholder: "Filter: fire, or cooldown > 5",
      "aria-label": "Filter",
      oninput: () => this.show(true),
    });
    this.by = h("input.by", { placeholder: "+5, -10% or *2", "aria-label": "Change the selection by" });
    const adjust = h(
      "form",
      { onsubmit: (event) => this.adjust(event) },
      this.by,
      h("button.button", null, "Change selection"),
    );
    this.element = [
      h(
        ".heading",
        null,
        h(`span.kind.kind-${section}`, null, "table"),
        h("h1", null, section),
        this.count,
        this.trialOptions,
      ),
      h(
        ".toolbar",
        null,
        this.filter,
        button([icon("plus"), "Column"], (event) => this.addColumn(event)),
        adjust,
      ),
      this.note,
      this.grid.element,
    ];
  }

  /** Rows keep their places through edits, so that the selection stays on them, unless `reorders`. */
  show(reorders = false) {
    const { columns, rows } = store.table;
    this.usual ??= columns.filter((column) => column.usual).map((column) => column.name);
    const chosen = (this.settings.chosen ?? this.usual).map((name) => columns.find((column) => column.name === name));
    this.columns = [NAME, ...chosen.filter(Boolean)];
    const byName = new Map(rows.map((row) => [row.name, row]));
    const isSameSet = this.known?.size === byName.size && rows.every((row) => this.known.has(row.name));
    this.known = byName;
    this.rows = reorders || !isSameSet ? this.arranged(rows) : this.rows.map((row) => byName.get(row.name));
    const isAll = this.rows.length === rows.length;
    put(this.count, isAll ? counted(rows.length, "row") : `${this.rows.length} of ${counted(rows.length, "row")}`);
    this.grid.draw();
    this.measureSoon();
    this.seek();
  }

  /** Select the cells that an undo or a redo has changed. */
  seek() {
    const cells = (store.sought?.cells ?? [])
      .map(([name, column]) =>
        [this.rows, this.columns].map((all, side) => all.findIndex((each) => each.name === [name, column][side])),
      )
      .filter((cell) => !cell.includes(-1));
    store.sought = null;
    if (cells.length) this.grid.select(cells[0], cells.at(-1), cells[0]);
  }

  arranged(rows) {
    const query = this.filter.value.toLowerCase();
    const words = query.replace(COMPARISON, "").split(/\s+/).filter(Boolean);
    const names = [...this.columns, ...store.table.columns].map((column) => column.name);
    const tests = [...query.matchAll(COMPARISON)].map(([, word, operator, number]) => {
      const column =
        names.find((name) => name.toLowerCase() === word) ?? names.find((name) => name.toLowerCase().includes(word));
      return (row) =>
        operator.includes(
          { "-1": "<", 0: "=", 1: ">" }[Math.sign(numberIn(this.value(row, column)) - numberIn(number))],
        );
    });
    const holdsWords = (row) => {
      const text = [row.name, ...Object.values(row.cells)].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const kept = rows.filter((row) => holdsWords(row) && tests.every((test) => test(row)));
    const { sort, direction } = this.settings;
    return sort ? kept.sort((a, b) => compare(this.value(a, sort), this.value(b, sort), direction)) : kept;
  }

  change(settings) {
    Object.assign(this.settings, settings);
    localStorage.setItem(this.key, JSON.stringify(this.settings));
    this.show("sort" in settings);
  }

  get chosen() {
    return this.columns.slice(1).map((column) => column.name);
  }

  addColumn(event) {
    const order = ["Computed", "Fields in use", "Actions", "Other fields"];
    const free = store.table.columns.filter((column) => !this.chosen.includes(column.name));
    const items = order.flatMap((group) => free.filter((column) => column.group === group));
    menu(event.currentTarget, "Add a column", items, ({ name }) => this.change({ chosen: [...this.chosen, name] }));
  }

  value(row, column) {
    const own = (cells) => (cells && Object.hasOwn(cells, column) ? cells[column] : null);
    return String(column === NAME.name ? row.name : (own(row.cells) ?? own(this.measured.get(row.name)?.cells) ?? ""));
  }

  text = ([row, column]) => this.value(this.rows[row], this.columns[column].name);

  isWritable = ([, column]) => column > 0 && !this.columns[column].computed;

  heading(index) {
    const { name, computed } = this.columns[index];
    const { sort, direction } = this.settings;
    const sortBy = () => this.change({ sort: name, direction: sort === name ? -direction : 1 });
    const hide = () => this.change({ chosen: this.chosen.filter((each) => each !== name) });
    return h(
      `.cell.${computed ? "computed" : ""}`,
      { role: "columnheader", "aria-sort": sort === name && (direction > 0 ? "ascending" : "descending") },
      h(
        "button.sort",
        { type: "button", title: `Sort by ${name}`, onclick: sortBy },
        h(
          "span",
          null,
          name.split(/(?<=[._])/).flatMap((part) => [part, h("wbr")]),
        ),
        sort === name && icon(direction > 0 ? "up" : "down"),
      ),
      index > 0 && tool("cross", `Hide ${name}`, hide),
    );
  }

  cell(row, column) {
    const { name } = this.rows[row];
    const text = this.text([row, column]);
    if (column === 0) {
      const state = store.status.states[`${this.section}/${name}`];
      const link = h("a", { href: address({ section: this.section, name }), tabindex: -1, draggable: "false" }, name);
      return h(".cell", { role: "rowheader" }, link, state && h(`span.dot.${state}`, { title: `It has ${state}s` }));
    }
    const { computed } = this.columns[column];
    const failure = computed && this.measured.get(name)?.failure;
    const isInherited = this.rows[row].inherited.includes(this.columns[column].name);
    const source = computed ? "computed" : isInherited ? "from-parent" : "";
    const style = `${source}.${Number.isNaN(numberIn(text)) ? "" : "numeric"}`;
    return h(
      `.cell.${style}`,
      { role: "gridcell", title: failure || (isInherited ? `${text} (inherited)` : text) },
      h("span", null, failure ? "failed" : text),
    );
  }

  /** What the grid needs to edit a cell, or nothing if it cannot be edited. A name opens its definition. */
  beginEdit(at) {
    const [{ name }, column] = [this.rows[at[0]], this.columns[at[1]]];
    if (at[1] === 0) return go({ section: this.section, name });
    if (column.computed) return void toast("This column is computed, so it cannot be edited.");
    const was = this.text(at);
    const details = (text) => ({ cells: [{ name, column: column.name, was, text }] });
    return { text: was, label: `${column.name} of ${name}`, options: column.options, details };
  }

  /** Each edit is `[name, column, text]`. It is based on the table as it is once the edits before it are answered. */
  async commit(edits, more = {}) {
    countBusy(1);
    await settled();
    const was = (name, column) => (this.known.has(name) ? this.value(this.known.get(name), column) : "");
    const cells = edits.map(([name, column, text]) => ({ name, column, text, was: was(name, column) }));
    if (cells.length) send("set_cells", { table: this.section, cells, ...more });
    else toast("Select cells that can be edited first.", "refusal");
    countBusy(-1);
  }

  /** Each is `[cell, text]`. Names and computed cells are passed over. */
  write(pairs, more = {}) {
    const writable = pairs.filter(([cell]) => this.isWritable(cell));
    this.commit(
      writable.map(([[row, column], text]) => [this.rows[row].name, this.columns[column].name, text]),
      more,
    );
  }

  clear = (cells) => this.write(cells.map((cell) => [cell, ""]));

  askForAdjustment = () => this.by.select();

  adjust(event) {
    event.preventDefault();
    this.write(
      this.grid.selection.flat().map((cell) => [cell, ""]),
      { by: this.by.value },
    );
    this.grid.element.focus();
  }

  /** One value fills the selection. Rows that begin with a name go to that definition, under their own headings if any. */
  paste(rows, selection) {
    const [top, left] = selection[0][0];
    const hasHeadings = rows[0][0].trim().toLowerCase() === NAME.name && rows.length > 1;
    if (hasHeadings || left === 0) {
      const headings = hasHeadings
        ? rows.shift().map((each) => each.trim())
        : this.columns.map((column) => column.name);
      const isComputed = (name) => store.table.columns.some((column) => column.name === name && column.computed);
      const filled = rows.filter((row) => row.some((text) => text.trim()));
      if (filled.some((row) => row.length > headings.length))
        return toast("The clipboard has more columns than the table.", "refusal");
      const edits = filled.flatMap(([name, ...texts]) =>
        texts.map((text, index) => [name.trim(), headings[index + 1], text]),
      );
      return this.commit(edits.filter(([, column]) => !isComputed(column)));
    }
    if (rows.length === 1 && rows[0].length === 1)
      return this.write(selection.flat().map((cell) => [cell, rows[0][0]]));
    if (top + rows.length > this.rows.length || rows.some((row) => left + row.length > this.columns.length))
      return toast(
        `The clipboard's ${counted(rows.length, "row")} of ${counted(rows[0].length, "cell")} do not fit here.`,
        "refusal",
      );
    this.write(rows.flatMap((row, down) => row.map((text, right) => [[top + down, left + right], text])));
  }

  measureSoon() {
    const isWanted = this.columns.some((column) => column.computed);
    const basis = JSON.stringify([isWanted, store.status.revision, trial]);
    if (basis === this.basis) return;
    this.basis = basis;
    clearTimeout(this.measuring);
    this.showTrialOptions(isWanted && this.section !== "actors");
    this.grid.element.classList.toggle("measuring", isWanted);
    if (!isWanted) return put(this.note);
    this.measuring = setTimeout(async () => {
      const { rows = {}, refused } = await computeLatest("measure", { kind: this.section, ...trial });
      if (basis !== this.basis || shown !== this || store.route.table !== this.section) return;
      const isFirst = !this.measured.size;
      this.measured = new Map(Object.entries(rows));
      this.grid.element.classList.remove("measuring");
      put(this.note, refused && `The computed columns are empty. ${refused}`);
      this.show(isFirst && this.columns.some((column) => column.computed && column.name === this.settings.sort));
    }, MEASURE_PAUSE);
  }

  showTrialOptions(isWanted) {
    if (isWanted === this.trialOptions.hasChildNodes()) return;
    const set = (key, read) => (event) => ((trial[key] = read(event.target.value)), this.measureSoon());
    const actors = store.index.definitions.actors.map(({ name }) => [name, name]);
    if (!actors.some(([name]) => name === trial.caster)) trial.caster = "";
    const caster = select([["", "a plain actor"], ...actors], trial.caster, { onchange: set("caster", String) });
    const level = h("input", { type: "number", min: 1, value: trial.level, onchange: set("level", Number) });
    put(this.trialOptions, isWanted && [h("label", null, "Tried by", caster), h("label", null, "at level", level)]);
  }
}

export function tableView() {
  shown = new Table(store.route.table);
  queueMicrotask(() => shown.grid.element.focus());
  return shown.element;
}

export const showTable = () => shown.show();
