// What the server last said, and the one queue through which everything is asked of it, in order.

import { toast } from "./popups.js";

// These give nodes and items other addresses, so until they are answered a click could reach the wrong one.
const SHIFTING = /_action$|connect$|^(delete_node|remove|raise|reshape|undo|redo)$/;
const OUT_OF_REACH = { refused: "The editor's server is out of reach.", undelivered: true };
const PAGE = Math.random().toString(36).slice(2);

export const store = {
  language: null,
  index: null,
  indexNumber: -1,
  status: null,
  view: null,
  // The fingerprint of what is open. An edit says which version it was made in, and is refused if that is not the latest.
  seen: null,
  // What `seen` was when the pointer went down, as the page is not redrawn until it comes up.
  seenAtPress: null,
  // {section, name, tab}, {table}, {file, line} or {changes: true}
  route: {},
  timelineLevel: 1,
  // From "action PATH" or "handler PATH" to how often it ran in the last trial.
  ran: {},
  isLost: false,
};

const listeners = {};
export const on = (topic, listener) => (listeners[topic] ??= []).push(listener);
export function tell(topic, ...details) {
  for (const listener of listeners[topic] ?? []) listener(...details);
}

/** @type {Promise<any>} */
let queue = Promise.resolve();
let waiting = 0;
let shifting = 0;

export const isBusy = () => waiting > 0;
export const isShifting = () => shifting > 0;

/** `body[data-busy]` counts what the page has begun and not finished. */
export function countBusy(change) {
  waiting += change;
  document.body.dataset.busy = String(waiting);
}

/** What a request is about, and the version that was on the page when it was made, however long it has to wait. */
export function target() {
  const { section, name, tab, file, table } = store.route;
  const { timelineLevel } = store;
  const seen = store.seenAtPress ?? store.seen;
  return { section, name, tab, file, table, timelineLevel, seen, revision: store.status?.revision, page: PAGE };
}

export async function post(command, details, keepalive = false) {
  const body = JSON.stringify({ indexNumber: store.indexNumber, ...details });
  const response = await fetch(`api/${command}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    keepalive: keepalive && body.length < 30000,
  });
  return response.ok ? response.json() : { refused: await response.text() };
}

export const isAboutWhatIsOpen = (details) =>
  ["section", "name", "file", "table"].every((key) => details[key] === store.route[key]);

function take(answer, details, quiet) {
  if (!answer.status) return;
  const before = store.status;
  const isNew = answer.status.revision !== before?.revision;
  const isChecked = answer.status.checked !== before?.checked;
  const isOpen = isAboutWhatIsOpen(details) && !answer.opened;
  store.status = answer.status;
  store.indexNumber = answer.indexNumber;
  store.index = answer.index ?? store.index;
  store.language = answer.language ?? store.language;
  if (isOpen) Object.assign(store, { view: answer.view ?? null, seen: answer.seen });
  if (before && before.session !== answer.status.session) tell("restarted", before);
  if (isOpen && "fileText" in answer) tell("text", answer.fileText, Boolean(answer.done));
  if (answer.index) tell("index");
  if (isNew || isChecked) tell("status");
  // An answer about something else, such as the end of a file's conflict, may have changed what is open too.
  if (!isOpen) return isNew && !answer.opened && send("open");
  if (answer.renamed) return go({ ...store.route, name: answer.renamed }, { replace: true });
  if (answer.table) store.table = answer.table;
  if (quiet === "typing" ? answer.behind : isNew || !quiet) tell("view", answer);
  else if (quiet === "typing" || isChecked) tell("typed");
}

const queued = new Set();

/**
 * `quiet` is "typing" where the page already shows the edit, and true where nothing is expected to change. With
 * `silent`, the caller shows a refusal. `answered` is called before the page is redrawn.
 * @typedef {{quiet?: boolean | "typing", silent?: boolean, answered?: (answer: any) => void}} Manner
 * @type {(command: string, given?: any, manner?: Manner) => Promise<any>}
 */
export function send(command, given = {}, { quiet = false, silent = false, answered = null } = {}) {
  const shifts = Number(SHIFTING.test(command));
  const counts = Number(quiet !== true);
  tell("sending", Boolean(shifts));
  const details = { ...target(), ...given };
  queued.add(details);
  countBusy(counts);
  shifting += shifts;
  document.body.dataset.shifting = String(shifting);
  queue = queue.then(async () => {
    const answer = await post(command, details).catch(() => OUT_OF_REACH);
    queued.delete(details);
    // A request that was made on top of this page's own edit is not behind.
    if (answer.status && (answer.done || command === "save"))
      for (const other of queued) if (other.revision === details.revision) other.revision = answer.status.revision;
    try {
      answered?.(answer);
      take(answer, details, quiet);
      noteReach(answer !== OUT_OF_REACH);
      if (answer.refused && !silent) toast(answer.refused, "refusal");
      if (answer.note) toast(answer.note);
      if (answer.lostComments) tellOfLostComments(answer.lostComments, given.run);
    } catch (error) {
      reportError(error);
    }
    shifting -= shifts;
    document.body.dataset.shifting = String(shifting);
    countBusy(-counts);
    return answer;
  });
  return queue;
}

function noteReach(isReached) {
  if (store.isLost !== isReached) return;
  store.isLost = !isReached;
  tell("status");
  if (isReached) tell("reached");
}

let commentsNote = { run: null, toast: null };

/** Typing on in a box that was emptied brings its comment back, and then the note goes. */
function tellOfLostComments(comments, run) {
  if (run && run === commentsNote.run) commentsNote.toast?.remove();
  const listed = `${comments.slice(0, 3).join("  ")}${comments.length > 3 ? " …" : ""}`;
  const text = `${comments.length > 1 ? "Comments" : "A comment"} went with it (undo to get it back): ${listed}`;
  commentsNote = { run, toast: comments.length ? toast(text, "warning") : null };
}

/** Resolves when everything that was typed or sent so far has been answered. */
export function settled() {
  tell("sending", false);
  return queue;
}

/** For what takes long and changes nothing. It sees every edit made so far, and holds up none that follow. */
export async function compute(command, details) {
  await settled();
  return post(command, details).catch(() => OUT_OF_REACH);
}

// By command: the request that the server is working on, and the details of the latest one that was asked for.
const computing = {};
const wanted = {};

/** For what follows each edit. Requests do not pile up: one that a newer one overtakes while it waits is dropped. */
export async function computeLatest(command, details) {
  wanted[command] = details;
  await computing[command];
  if (wanted[command] !== details) return { refused: "A newer request has taken its place." };
  computing[command] = compute(command, details);
  return computing[command];
}

export function address(route) {
  const parts = route.file
    ? ["file", route.file, route.line]
    : route.table
      ? ["table", route.table]
      : route.changes
        ? ["changes"]
        : [route.section, route.name, route.tab];
  return `#${parts
    .filter((part) => part != null)
    .map(encodeURIComponent)
    .join("/")}`;
}

export function readAddress() {
  try {
    const [first, second, third] = location.hash.slice(1).split("/").map(decodeURIComponent);
    if (first === "file") return { file: second, line: Number(third) || 0 };
    if (first === "table") return second in store.index.definitions ? { table: second } : {};
    return first === "changes" ? { changes: true } : second ? { section: first, name: second, tab: third } : {};
  } catch {
    return {};
  }
}

export function go(route, { replace = false } = {}) {
  if (address(route) !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", address(route));
  tell("route");
}

/** Where a problem or a cause is: its definition, on the tab that shows it, or else its line of the file. */
export function goToPlace(place) {
  if (place.section) {
    store.sought = { place: place.path };
    go({ section: place.section, name: place.name, tab: store.route.tab });
  } else if (store.index.files.includes(place.file)) go({ file: place.file, line: place.line });
}
