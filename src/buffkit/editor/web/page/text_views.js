// The text itself: a definition's lines, a whole file to type in, and the difference from what is saved.

import { button, h, put } from "./dom.js";
import { toast } from "./popups.js";
import { go, on, send, store, type } from "./store.js";

// The lookbehinds keep the time linear: without them, a search starts anew at each letter and each escaped quote.
const TOKENS =
  /((?:^|\s)#.*)|((?<!\\)"(?:[^"\\]|\\.)*"|'[^']*')|((?<![\p{L}\p{N}_.])[\p{L}_][\p{L}\p{N}_.]*(?=:(?:\s|$)))|(\b\d+(?:\.\d+)?%?)/u;
const TOKEN_STYLES = [null, "comment", "quoted", "key", "numeral"];

const coloured = (line) =>
  line
    .split(TOKENS)
    .map((part, index) => (part && index % 5 ? h(`span.${TOKEN_STYLES[index % 5]}`, null, part) : part));

function difference(title, lines) {
  const style = (line) => ({ "+": "added", "-": "removed", "@": "hunk" })[line[0]] ?? "";
  return h(
    "section.difference",
    null,
    h("h3", null, title),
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
      files.map((file) => difference(file in onDisk ? `${file}, as changed here` : file, changes[file])),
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
let showText = (_text) => {};
on("text", (text) => showText(text));

export function fileView() {
  const { file, line } = store.route;
  const area = h("textarea.source", {
    spellcheck: "false",
    wrap: "off",
    "aria-label": `Text of ${file}`,
    disabled: true,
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
  // What the server has. While it stays so, the box is left alone, as it may hold keys that are still to be sent.
  let known;
  const show = (text, caret = area.selectionStart) => {
    if (text === known) return;
    const scroll = area.scrollTop;
    known = text;
    area.value = text ?? "This file cannot be shown.";
    area.disabled = text == null;
    number();
    markLines();
    area.setSelectionRange(caret, caret);
    area.scrollTop = scroll;
  };
  showText = (text) => known !== undefined && show(text);
  area.addEventListener("input", () => {
    const text = area.value;
    number();
    follow();
    type(area, "retype", { file, text }, (answer) => {
      if (answer.done) known = text;
      else if (!answer.behind && !store.isLost) toast(answer.refused, "refusal");
    });
  });
  send("file", { file }, { quiet: true }).then(({ text = null }) => {
    const above = (text ?? "").split("\n").slice(0, Math.max(0, line - 1));
    const scroll = (above.length - 4) * lineHeight();
    show(text, above.join("\n").length + Boolean(above.length));
    area.focus();
    area.scrollTop = scroll;
  });
  return [
    h(".heading", null, h("span.kind.kind-files", null, "file"), h("h1", null, file)),
    h(".typewriter", null, gutter, marks, area),
  ];
}
