// What the server last said, and the one queue through which everything is asked of it, in order.

import { toast } from "./popups.js";

const TYPING_PAUSE = 250;
// These give nodes and items other addresses, so until they are answered a click could reach the wrong one.
const SHIFTING = /_action$|connect$|^(delete_node|remove|raise|undo|redo)$/;

export const store = {
  language: null,
  index: null,
  indexNumber: -1,
  status: null,
  view: null,
  // {section, name, tab}, {file, line} or {changes: true}
  route: {},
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
let unsent = null;
// Typing that the server has not had, as it was out of reach.
const undelivered = [];

export const isTyping = () => unsent !== null || waiting > 0;

// The revision is the one that was on the page when the edit was made, however long the request has to wait.
const target = () => ({
  section: store.route.section,
  name: store.route.name,
  file: store.route.file,
  revision: store.status?.revision,
});

async function post(command, details, keepalive) {
  const body = JSON.stringify({ indexNumber: store.indexNumber, ...details, ...(keepalive && { revision: null }) });
  const response = await fetch(`api/${command}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body,
    keepalive: keepalive && body.length < 30000,
  });
  return response.ok ? response.json() : { refused: await response.text() };
}

function take(answer, details, quiet) {
  if (!answer.status) return;
  const isNew = answer.status.revision !== store.status?.revision || "index" in answer;
  const isOpen = details.section === store.route.section && details.name === store.route.name;
  store.status = answer.status;
  store.indexNumber = answer.indexNumber;
  store.index = answer.index ?? store.index;
  store.language = answer.language ?? store.language;
  if (isOpen) store.view = answer.view ?? null;
  if ("fileText" in answer && details.file === store.route.file) tell("text", answer.fileText);
  if (answer.index) tell("index");
  if (isNew) tell("status");
  if (isOpen && !answer.opened && (isNew || !quiet))
    tell(quiet === "typing" && !answer.refused ? "typed" : "view", answer);
}

const inFlight = new Set();
const queued = new Set();

/** Edits that were made on top of one of this page's own are not behind. */
function catchUp(from, to) {
  for (const details of [...queued, unsent?.details]) if (details && details.revision === from) details.revision = to;
}

/**
 * `quiet` is "typing" where the page already shows the edit, and true where nothing is expected to change.
 * @type {(command: string, given?: object, options?: {quiet?: boolean | "typing", silent?: boolean}) => Promise<any>}
 */
export function send(command, given = {}, { quiet = false, silent = false } = {}) {
  flush();
  const details = { ...target(), ...given };
  const request = [command, details];
  if (quiet === "typing") inFlight.add(request);
  queued.add(details);
  waiting += Number(quiet !== true);
  const shifts = Number(SHIFTING.test(command));
  document.body.dataset.shifting = String((shifting += shifts));
  document.body.dataset.busy = String(waiting);
  queue = queue.then(async () => {
    let answer;
    try {
      answer = await post(command, details);
      if (store.isLost) lose(false);
    } catch {
      if (quiet === "typing") undelivered.push(request);
      lose(true);
      answer = { refused: "The editor's server is out of reach." };
    }
    inFlight.delete(request);
    queued.delete(details);
    if (answer.status && (answer.done || command === "save")) catchUp(details.revision, answer.status.revision);
    try {
      take(answer, details, quiet);
      if (answer.refused && (!silent || answer.behind) && !store.isLost) toast(answer.refused, "refusal");
      if (answer.note) toast(answer.note);
    } catch (error) {
      reportError(error);
    }
    waiting -= Number(quiet !== true);
    document.body.dataset.shifting = String((shifting -= shifts));
    document.body.dataset.busy = String(waiting + (unsent ? 1 : 0));
    return answer;
  });
  return queue;
}

function lose(isLost) {
  store.isLost = isLost;
  tell("status");
  if (isLost) return;
  for (const [command, details] of undelivered.splice(0))
    send(command, { ...details, revision: null }, { quiet: "typing" });
}

/** Sends when the typing pauses, or before anything else is sent. */
export function type(box, command, details, answered) {
  if (unsent?.box !== box) flush();
  clearTimeout(unsent?.timer);
  unsent = { box, command, details: { ...target(), ...details }, answered, timer: setTimeout(flush, TYPING_PAUSE) };
  document.body.dataset.busy = String(waiting + 1);
}

export function flush() {
  if (unsent === null) return;
  const { command, details, answered, timer } = unsent;
  clearTimeout(timer);
  unsent = null;
  send(command, details, { quiet: "typing", silent: Boolean(answered) }).then(answered);
}

// The last keys before a reload are kept for the page that comes next, and sent now in case none comes.
addEventListener("pagehide", () => {
  const left = [...inFlight, ...(unsent ? [[unsent.command, unsent.details]] : [])];
  if (!left.length) return;
  sessionStorage.setItem("unsent", JSON.stringify(left));
  post(...left.at(-1), true).catch(() => {});
});

export function sendLeftoverTyping() {
  const left = JSON.parse(sessionStorage.getItem("unsent") ?? "[]");
  sessionStorage.removeItem("unsent");
  for (const [command, details] of left) send(command, { ...details, revision: null }, { quiet: true });
}

export function address(route) {
  const parts = route.file
    ? ["file", route.file, route.line]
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
    return first === "changes" ? { changes: true } : second ? { section: first, name: second, tab: third } : {};
  } catch {
    return {};
  }
}

export function go(route) {
  if (address(route) !== location.hash) history.pushState(null, "", address(route));
  tell("route");
}

/** Where a problem or a cause is: its definition, on the tab that shows it, or else its line of the file. */
export function goToPlace(place) {
  if (place.section) {
    store.sought = place.path;
    go({ section: place.section, name: place.name, tab: store.route.tab });
  } else if (store.index.files.includes(place.file)) go({ file: place.file, line: place.line });
}
