// Starting up, the top bar, the list of problems, and the keys.

import { whereTyped } from "./alerts.js";
import { isBalanceOpen, startBalance, toggleBalance } from "./balance.js";
import { button, counted, focused, h, icon, put, tool } from "./dom.js";
import { commitHeld, discard, draftIn, hasDrafts, refusedDrafts, resumeDrafts, setAside } from "./drafts.js";
import "./main_pane.js";
import { toast } from "./popups.js";
import { markOpen, startSidebar } from "./sidebar.js";
import {
  address,
  computeLatest,
  countBusy,
  go,
  goToPlace,
  isBusy,
  on,
  readAddress,
  send,
  settled,
  store,
  tell,
} from "./store.js";
import { isTrialOpen, startTrial, toggleTrial } from "./trial.js";

const CHECK_PAUSE = 500;
const WATCH_EVERY = 2000;

// Until it is opened or closed by hand, the list shows when there are errors that the open definition does not.
let listsProblems = null;

// The bar is built once, as a button that is replaced between the press and the release is never clicked.
const bar = {
  path: h("span.path"),
  state: h("button.state", { type: "button", title: "Show the unsaved changes", onclick: () => go({ changes: true }) }),
  undo: tool("undo", "Undo", () => step("undo")),
  redo: tool("redo", "Redo", () => step("redo")),
  trial: button([icon("play"), "Try it"], () => toggleTrial()),
  balance: button([icon("levels"), "Balance"], toggleBalance),
  save: button("Save", () => save(), "", { title: "Ctrl+S" }),
};

function showBar() {
  const { path, unsaved, undo, redo } = store.status;
  document.title = `${unsaved.length ? "• " : ""}${path} – buffkit`;
  put(bar.path, path);
  const files = unsaved.length > 2 ? counted(unsaved.length, "file") : unsaved.join(", ");
  const isUnsaved = unsaved.length > 0 || hasDrafts();
  put(bar.state, isUnsaved ? `Unsaved: ${files || "typed text"}` : "All saved");
  bar.state.classList.toggle("unsaved", isUnsaved);
  bar.save.classList.toggle("primary", isUnsaved);
  bar.trial.setAttribute("aria-pressed", isTrialOpen());
  bar.balance.setAttribute("aria-pressed", isBalanceOpen());
  Object.assign(bar.undo, { disabled: !undo, title: `Undo: ${undo} (Ctrl+Z)` });
  Object.assign(bar.redo, { disabled: !redo, title: `Redo: ${redo} (Ctrl+Shift+Z)` });
}

async function save() {
  commitHeld();
  const answer = await send("save", {}, { answered: (answer) => hasDrafts() && dropIdleNote(answer) });
  const [draft] = [...refusedDrafts(), ...setAside];
  if (draft && !answer.refused) toast(`What you typed in ${whereTyped(draft)} is not saved: ${draft.why}`, "refusal");
}

/** "There is nothing to save" would be untrue. */
function dropIdleNote(answer) {
  if (!answer.saved?.length) answer.note = "";
}

/** Undo or redo, and then show where it happened. */
async function step(command) {
  countBusy(1);
  commitHeld();
  await settled();
  const draft = draftIn(focused().dataset.key);
  if (command === "undo" && draft?.why) discard(draft);
  else showPlace((await send(command)).show);
  countBusy(-1);
}

function showPlace(place) {
  if (!place) return;
  const { node, path, cells, ...route } = place;
  // The box of a file that is open moves its own caret to the change.
  if (route.file && route.file === store.route.file) return;
  store.sought = { node, path, cells };
  if (address(route) === address(store.route)) tell("view");
  else go(route);
}

let checking = 0;

/** In large content an edit is checked only with its neighbours. The rest follows when the edits pause. */
function checkAllSoon() {
  clearTimeout(checking);
  if (!store.status.checked) checking = setTimeout(checkAll, CHECK_PAUSE);
}

/** It slows the server's other answers, so it does not start beside typing or an edit. */
async function checkAll() {
  if (isBusy()) return checkAllSoon();
  await computeLatest("check", {});
  refresh();
}

function showProblemList() {
  const { errors, warnings, problems } = store.status;
  const counts = [
    errors > 0 && h("span.errors", null, counted(errors, "error")),
    warnings > 0 && h("span.warnings", null, counted(warnings, "warning")),
    !store.status.checked && h("span.fine", null, "Checking the rest…"),
    !problems.length && store.status.checked && h("span.fine", null, "No problems"),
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
  commitHeld();
  const route = readAddress();
  // Until the new page is drawn, a key must not reach the boxes of the old one.
  document.getElementById("sheet").inert = true;
  Object.assign(store, { route, seen: null, seenAtPress: null });
  markOpen()?.scrollIntoView({ block: "nearest" });
  showProblemList();
  await send("open");
  tell("opened");
}

function onKey(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  const box = event.target.closest(
    "dialog, .popup, #browser input, #trial input, .toolbar input, .adder, .key, .cell-box",
  );
  const hasOwnUndo = box && !(box.matches(".adder, .key") && box.value === (box.dataset.was ?? ""));
  if (key === "s") save();
  else if (!hasOwnUndo && (key === "y" || key === "z")) step(key === "y" || event.shiftKey ? "redo" : "undo");
  else return;
  event.preventDefault();
}

const refresh = () => send("refresh", {}, { quiet: true, silent: true });

async function watchDisk() {
  if (!document.hidden) await refresh();
  setTimeout(watchDisk, WATCH_EVERY);
}

await send("start", {}, { quiet: true });
resumeDrafts();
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
  bar.balance,
  bar.save,
);
startSidebar();
startTrial();
startBalance();
for (const show of [showBar, checkAllSoon, showProblemList]) on("status", show);
on("drafts", showBar);
on("step", step);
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
