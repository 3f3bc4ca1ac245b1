// The text itself: a definition's lines, a whole file to type in, and the difference from what is saved.

import { button, h, put } from "./dom.js";
import { draftIn, type } from "./drafts.js";
import { go, on, send, store } from "./store.js";

// The lookbehinds keep the time linear: without them, a search starts anew at each letter and each escaped quote.
const TOKENS =
  /((?:^|\s)#.*)|((?<!\\)"(?:[^"\\]|\\.)*"|'[^']*')|((?<![\p{L}\p{N}_.])[\p{L}_][\p{L}\p{N}_.]*(?=:(?:\s|$)))|(\b\d+(?:\.\d+)?%?)/u;
const TOKEN_STYLES = [null, "comment", "quoted", "key", "numeral"];

const coloured = (line) =>
  line
    .split(TOKENS)
    .map((part, index) => (part && index % 5 ? h(`span.${TOKEN_STYLES[index % 5]}`, null, part) : part));

const discarder = (file) =>
  button("Discard these edits", () => send("discard", { file }), "", { "aria-label": `Discard the edits in ${file}` });

/** With a `file`, the edits can be discarded. */
function difference(title, lines, file = "") {
  const style = (line) => ({ "+": "added", "-": "removed", "@": "hunk" })[line[0]] ?? "";
  return h(
    "section.difference",
    null,
    h(".caption", null, h("h3", null, title), file && discarder(file)),
    h(
      "pre.code",
      null,
      lines.map((line) => h(`.line.${style(line)}`, null, line)),
    ),
  );
}

/** Filled when the answer comes. */
function differences(only) {
  const element = h("div");
  send("changes", {}, { quiet: true }).then(({ changes = {}, onDisk = {} }) => {
    const wanted = (file) => !only || file === only;
    const files = Object.keys(changes).filter(wanted);
    put(
      element,
      files.map((file) => difference(file in onDisk ? `${file}, as changed here` : file, changes[file], file)),
      Object.keys(onDisk)
        .filter(wanted)
        .map((file) => difference(`${file}, as changed on disk`, onDisk[file])),
      !files.length && h("p.empty", null, `No unsaved changes${only ? ` in ${only}` : ""}.`),
    );
  });
  return element;
}

export function textView() {
  const { table, file, line } = store.view;
  if (table) return h(".pane", null, h("p.empty", null, "It is a row of a spreadsheet, and has no text here."));
  const code = h("pre.code");
  send("lines", {}, { quiet: true, silent: true }).then(({ text }) =>
    put(
      code,
      text?.lines.map((each, index) => h(".line", null, h("span.number", null, text.first + index), coloured(each))),
    ),
  );
  return h(
    ".pane.text",
    null,
    h(
      ".caption",
      null,
      h("h3", null, "As it will be saved"),
      button("Edit the file as text", () => go({ file, line })),
    ),
    code,
    h(".caption", null, h("h3", null, "Unsaved changes")),
    differences(file),
  );
}

export const changesView = () => [
  h(".heading", null, h("h1", null, "Unsaved changes")),
  h(".pane.text", null, differences()),
];

let markLines = () => {};
on("status", () => markLines());
let showText = (_text, _isOwn) => {};
on("text", (text, isOwn) => showText(text, isOwn));

/** Where the caret goes when `old` becomes `text`: to the end of the change or, given a `caret`, where it was. */
function caretAfter(old, text, caret = null) {
  let [top, bottom] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (top < shorter && old[top] === text[top]) top++;
  while (bottom < shorter - top && old.at(-1 - bottom) === text.at(-1 - bottom)) bottom++;
  if (caret !== null && caret <= top) return caret;
  return text.length - Math.min(bottom, old.length - (caret ?? 0));
}

export function fileView() {
  const { file, line } = store.route;
  const area = h("textarea.source", {
    spellcheck: "false",
    wrap: "off",
    "aria-label": `Text of ${file}`,
    disabled: true,
    "data-key": "text",
  });
  const gutter = h("pre.gutter");
  const marks = h(".marks");
  const follow = () => {
    gutter.scrollTop = area.scrollTop;
    marks.style.transform = `translateY(${-area.scrollTop}px)`;
  };
  const lineHeight = () => parseFloat(getComputedStyle(area).lineHeight);
  const number = () =>
    put(
      gutter,
      area.value
        .split("\n")
        .map((_, index) => index + 1)
        .join("\n"),
      "\n\n",
    );
  markLines = () => {
    const mark = (problem) =>
      h(`.mark.${problem.warning ? "warning" : ""}`, { style: { top: `${(problem.line - 1) * lineHeight()}px` } });
    if (area.isConnected)
      put(marks, store.status.problems.filter((problem) => problem.file === file && problem.line).map(mark));
  };
  area.addEventListener("scroll", follow);
  const show = (text, caret) => {
    const scroll = area.scrollTop;
    area.value = text ?? "This file cannot be shown.";
    area.disabled = text == null;
    number();
    markLines();
    area.setSelectionRange(caret, caret);
    const top = (area.value.slice(0, caret).split("\n").length - 1) * lineHeight();
    const isInView = top >= scroll && top < scroll + area.clientHeight - 2 * lineHeight();
    area.scrollTop = isInView ? scroll : top - 4 * lineHeight();
  };
  // What the box held before the latest key: the base from which typing that comes too late can be merged.
  let before;
  // An undo shows its place. A change from elsewhere must not move the caret of someone who is typing.
  showText = (text, isOwn) => {
    if (before === undefined || draftIn("text") || text === area.value) return;
    show(text, caretAfter(area.value, text ?? "", isOwn ? null : area.selectionStart));
    before = text;
  };
  area.addEventListener("input", () => {
    number();
    follow();
    type("text", "", "retype", { file, text: area.value }, { base: before });
    before = area.value;
  });
  send("file", { file }, { quiet: true }).then(({ text = null }) => {
    before = draftIn("text")?.details.text ?? text;
    const above = (before ?? "").split("\n").slice(0, Math.max(0, line - 1));
    show(before, above.join("\n").length + Math.min(1, above.length));
    area.focus();
  });
  return [
    h(".heading", null, h("span.kind.kind-files", null, "file"), h("h1", null, file)),
    h(".typewriter", null, gutter, marks, area),
  ];
}
