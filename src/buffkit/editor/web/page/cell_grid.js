// A grid of cells that works as a spreadsheet does: a selection, keys, and the clipboard. It draws only the rows in view.

import { drag, focused, h, put, underPointer } from "./dom.js";
import { commitHeld, hold } from "./drafts.js";
import { suggest } from "./popups.js";

const ROW = 27;
const SPARE_ROWS = 10;
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-15, 0],
  PageDown: [15, 0],
};

/** Text as spreadsheets copy it: tabs between cells, and quotes around a cell that holds a tab or a line end. */
function readCells(text) {
  const rows = [[]];
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/gy)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** A spreadsheet would run a cell that begins like a formula, unless it is a plain number. So that gets an apostrophe. */
const RUNNABLE = /^(?![-+]?[\d.]+%?$)[-+=@]/;

function writeCell(text) {
  const safe = RUNNABLE.test(text) ? `'${text}` : text;
  return /^"|[\t\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

const withoutApostrophe = (text) => (text[0] === "'" && RUNNABLE.test(text.slice(1)) ? text.slice(1) : text);

const between = (a, b) => Array.from({ length: Math.abs(a - b) + 1 }, (_, index) => Math.min(a, b) + index);

let active = null;
for (const type of ["copy", "paste"]) {
  document.addEventListener(type, (event) => focused() === active?.element && active[type](event));
}

/** `table` has the rows and columns, draws a cell or a heading, and is told of edits. Cells go by `[row, column]`. */
export class CellGrid {
  constructor(table) {
    this.table = table;
    this.anchor = this.head = [0, 1];
    this.headings = h(".headings", { role: "row" });
    this.rows = h(".rows", { onpointerdown: (press) => this.press(press), ondblclick: () => this.edit() });
    this.element = h(
      ".grid",
      { role: "grid", tabindex: 0, onscroll: () => this.drawRows(), onkeydown: (event) => this.key(event) },
      h(".sheet", null, this.headings, this.rows),
    );
    active = this;
  }

  get size() {
    return [this.table.rows.length, this.table.columns.length];
  }

  /** The selected cells, row by row. */
  get selection() {
    const columns = between(this.anchor[1], this.head[1]);
    const rows = this.size[0] ? between(this.anchor[0], this.head[0]) : [];
    return rows.map((row) => columns.map((column) => [row, column]));
  }

  draw() {
    [this.anchor, this.head] = [this.anchor, this.head].map((cell) => this.within(cell));
    this.element.style.setProperty("--columns", this.size[1] - 1);
    this.element.setAttribute("aria-rowcount", this.size[0]);
    put(
      this.headings,
      this.table.columns.map((_, column) => this.table.heading(column)),
    );
    this.rows.style.height = `${this.size[0] * ROW}px`;
    this.drawRows();
  }

  drawRows() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW) - SPARE_ROWS);
    const last = Math.min(this.size[0], first + Math.ceil(innerHeight / ROW) + 2 * SPARE_ROWS);
    const line = (_, index) => {
      const row = first + index;
      const cells = this.table.columns.map((_, column) => this.table.cell(row, column));
      for (const [column, cell] of cells.entries()) Object.assign(cell.dataset, { row, column });
      return h(".line", { role: "row", style: { top: `${row * ROW}px` } }, cells);
    };
    put(this.rows, Array.from({ length: last - first }, line));
    this.markSelection();
  }

  markSelection() {
    const isBetween = (at, side) => (at - this.anchor[side]) * (at - this.head[side]) <= 0;
    for (const cell of this.rows.querySelectorAll("[data-row]")) {
      const at = [Number(cell.dataset.row), Number(cell.dataset.column)];
      cell.setAttribute("aria-selected", at.every(isBetween));
      cell.classList.toggle(
        "current",
        at.every((each, side) => each === this.anchor[side]),
      );
    }
  }

  within = (cell) => cell.map((each, side) => Math.max(0, Math.min(this.size[side] - 1, each)));

  cellAt = (cell) => this.rows.querySelector(`[data-row="${cell[0]}"][data-column="${cell[1]}"]`);

  select(anchor, head = anchor, shows = head) {
    [this.anchor, this.head] = [this.within(anchor), this.within(head)];
    const top = this.within(shows)[0] * ROW;
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + 2 * ROW + 14 - clientHeight));
    if (this.element.scrollTop === scrollTop) this.markSelection();
    else this.drawRows();
    this.cellAt(this.within(shows))?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  press(press) {
    const at = (element) => element && [Number(element.dataset.row), Number(element.dataset.column)];
    const cell = at(press.target.closest("[data-row]"));
    if (!cell || press.button) return;
    this.select(press.shiftKey ? this.anchor : cell, cell);
    drag(press, {
      move: (event) => this.select(this.anchor, at(underPointer(event)?.closest("[data-row]")) ?? this.head),
    });
  }

  step(move, isExtending = false) {
    const [down, right] = move;
    const [row, column] = isExtending ? this.head : this.anchor;
    this.select(isExtending ? this.anchor : [row + down, column + right], [row + down, column + right]);
  }

  key(event) {
    if (event.target !== this.element || !this.size[0]) return;
    const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
    const move = MOVES[event.key]?.map((each) => (isCommand ? each * 1e6 : each));
    const cells = this.selection;
    if (move) this.step(move, event.shiftKey);
    else if (isCommand && event.key === "a") this.select([0, 0], this.size, this.anchor);
    else if (isCommand && event.key === "d")
      this.table.write(cells.flat().map((cell) => [cell, this.table.text([cells[0][0][0], cell[1]])]));
    else if (event.key === "Delete" || event.key === "Backspace") this.table.clear(cells.flat());
    else if (event.key === "Enter" || event.key === "F2") this.edit();
    else if (event.key === "=" && !isCommand) this.table.askForAdjustment();
    else if (event.key.length === 1 && !isCommand) this.edit(event.key);
    else return;
    event.preventDefault();
  }

  /** A box over the current cell. It begins with `typed`, or else with the cell's text. */
  edit(typed = null) {
    this.select(this.anchor);
    const start = this.table.beginEdit(this.anchor);
    const cell = this.cellAt(this.anchor);
    if (!start || !cell) return;
    const [place, frame] = [cell, this.rows.parentElement].map((each) => each.getBoundingClientRect());
    const style = {
      left: `${place.left - frame.left}px`,
      top: `${place.top - frame.top}px`,
      width: `${Math.max(place.width, 180)}px`,
    };
    const box = h("input.cell-box", {
      value: typed ?? start.text,
      style,
      spellcheck: "false",
      "aria-label": start.label,
    });
    const changed = () => hold("cell", box.value, "set_cells", start.details(box.value));
    box.addEventListener("input", changed);
    const close = () => (commitHeld("cell"), setTimeout(() => box.remove()));
    // The keys do not rely on `blur`, which Firefox leaves out while its window is not the active one.
    const leave = () => (close(), this.element.focus());
    box.addEventListener("blur", close);
    if (start.options.length)
      suggest(box, () => ({ items: start.options.map((name) => ({ name })) }), { whole: true, chosen: changed });
    box.addEventListener("keydown", (event) => {
      const sign = event.shiftKey ? -1 : 1;
      const move = { Enter: [sign, 0], Tab: [0, sign], ArrowUp: [-1, 0], ArrowDown: [1, 0], Escape: [0, 0] }[event.key];
      const isSave = event.key === "s" && (event.ctrlKey || event.metaKey);
      if (isSave) leave();
      if (!move || event.isComposing) return;
      event.preventDefault();
      if (event.key === "Escape") hold("cell", "");
      leave();
      this.step(move);
    });
    this.rows.after(box);
    box.focus();
    if (typed !== null) changed();
  }

  copy(event) {
    event.preventDefault();
    const lines = this.selection.map((row) => row.map((cell) => writeCell(this.table.text(cell))).join("\t"));
    event.clipboardData.setData("text/plain", lines.join("\n"));
  }

  paste(event) {
    event.preventDefault();
    const rows = readCells(event.clipboardData.getData("text/plain")).map((row) => row.map(withoutApostrophe));
    if (this.size[0]) this.table.paste(rows, this.selection);
  }
}
