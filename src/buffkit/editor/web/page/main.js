// Starting up, the top bar, the list of problems, and the keys.

import { button, counted, h, icon, put, tool } from "./dom.js";
import { markOpen, startSidebar } from "./sidebar.js";
import "./main_pane.js";
import { go, goToPlace, on, readAddress, send, sendLeftoverTyping, store, tell } from "./store.js";
import { isTrialOpen, startTrial, toggleTrial } from "./trial.js";

const WATCH_EVERY = 2000;

// Until it is opened or closed by hand, the list shows when there are errors that the open definition does not.
let listsProblems = null;

// The bar is built once, as a button that is replaced between the press and the release is never clicked.
const bar = {
  path: h("span.path"),
  state: h("button.state", { type: "button", title: "Show the unsaved changes", onclick: () => go({ changes: true }) }),
  undo: tool("undo", "Undo", () => send("undo")),
  redo: tool("redo", "Redo", () => send("redo")),
  trial: button([icon("play"), "Try it"], () => toggleTrial()),
  save: button("Save", () => send("save"), "", { title: "Ctrl+S" }),
};

function showBar() {
  const { path, unsaved, undo, redo } = store.status;
  document.title = `${unsaved.length ? "• " : ""}${path} – buffkit`;
  put(bar.path, path);
  put(
    bar.state,
    unsaved.length
      ? `Unsaved: ${unsaved.length > 2 ? counted(unsaved.length, "file") : unsaved.join(", ")}`
      : "All saved",
  );
  bar.state.classList.toggle("unsaved", unsaved.length > 0);
  bar.save.classList.toggle("primary", unsaved.length > 0);
  bar.trial.setAttribute("aria-pressed", isTrialOpen());
  Object.assign(bar.undo, { disabled: !undo, title: `Undo: ${undo} (Ctrl+Z)` });
  Object.assign(bar.redo, { disabled: !redo, title: `Redo: ${redo} (Ctrl+Shift+Z)` });
}

function showAlerts() {
  const conflict = (file) =>
    h(
      ".alert",
      null,
      h("span", null, h("b", null, file), " was changed on disk, and you have unsaved edits in it."),
      button("Compare", () => go({ changes: true })),
      button("Keep both", () => send("keep_both", { file })),
      button("Take the version on disk", () => send("settle", { file, mine: false })),
      button("Keep mine, to overwrite it", () => send("settle", { file, mine: true })),
    );
  const lost = store.isLost && h(".alert", null, "The editor's server is out of reach. Is buffkit edit still running?");
  const advice =
    "Moved nodes and unconnected actions cannot be saved here. They are kept in a folder or a YAML file whose layout can be read.";
  put(
    document.getElementById("alerts"),
    lost,
    store.status.losesLayouts && h(".alert", null, advice),
    store.status.conflicts.map(conflict),
  );
}

function showProblemList() {
  const { errors, warnings, problems } = store.status;
  const counts = [
    errors > 0 && h("span.errors", null, counted(errors, "error")),
    warnings > 0 && h("span.warnings", null, counted(warnings, "warning")),
    !problems.length && h("span.fine", null, "No problems"),
  ];
  const row = (problem) =>
    h(
      "button.listed",
      { type: "button", onclick: () => goToPlace(problem) },
      h(`span.dot.${problem.warning ? "warning" : "error"}`),
      h("span.message", null, problem.path && h("b", null, `${problem.path}: `), problem.message),
      h("span.position", null, problem.position),
    );
  const isElsewhere = (problem) =>
    !problem.section || problem.section !== store.route.section || problem.name !== store.route.name;
  const isOpen = listsProblems ?? problems.some((problem) => !problem.warning && isElsewhere(problem));
  const toggle = () => ((listsProblems = !isOpen), showProblemList());
  put(
    document.getElementById("problems"),
    h(
      "button.summary",
      { type: "button", onclick: toggle, "aria-expanded": String(isOpen) },
      counts,
      problems.length > 0 && icon(isOpen ? "down" : "up"),
    ),
    isOpen && problems.length > 0 && h(".list", null, problems.map(row)),
  );
}

async function open() {
  store.route = readAddress();
  markOpen()?.scrollIntoView({ block: "nearest" });
  showProblemList();
  await send("open");
  tell("opened");
}

function onKey(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  const hasOwnUndo = event.target.closest("dialog, .popup, #browser input, #trial input, input.adder, input.key");
  const command =
    key === "s"
      ? "save"
      : hasOwnUndo
        ? null
        : key === "y" || (key === "z" && event.shiftKey)
          ? "redo"
          : key === "z"
            ? "undo"
            : null;
  if (!command) return;
  event.preventDefault();
  // A name that is being typed counts once its box is left.
  if (event.target.matches("input.key")) event.target.blur();
  send(command);
}

const refresh = () => send("refresh", {}, { quiet: true, silent: true });

async function watchDisk() {
  if (!document.hidden) await refresh();
  setTimeout(watchDisk, WATCH_EVERY);
}

sendLeftoverTyping();
await send("start", {}, { quiet: true });
const logo = h("span.logo", null, "buffkit");
put(
  document.getElementById("bar"),
  logo,
  bar.path,
  bar.state,
  h("span.spring"),
  bar.undo,
  bar.redo,
  bar.trial,
  bar.save,
);
startSidebar();
startTrial();
for (const show of [showBar, showAlerts, showProblemList]) on("status", show);
on("route", open);
tell("status");
addEventListener("popstate", () => tell("route"));
addEventListener("keydown", onKey);
addEventListener("focus", refresh);
const first = store.language.sections.find((section) => store.index.definitions[section.name].length);
if (!location.hash && first)
  location.replace(`#${first.name}/${encodeURIComponent(store.index.definitions[first.name][0].name)}`);
await open();
setTimeout(watchDisk, WATCH_EVERY);
