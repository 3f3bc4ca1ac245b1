// Text that was typed and is not in the files yet. A box shows its draft if it has one, and else what the file has.
//
// A draft ends when the server accepts it. One that is refused stays in its box. One that comes too late, after a
// change from elsewhere, is set aside. Both are listed above the page until the designer has dealt with them.

import { focused } from "./dom.js";
import { countBusy, isAboutWhatIsOpen, on, post, send, store, target, tell } from "./store.js";

const TYPING_PAUSE = 250;

// By `idOf` its box: {id, label, command, details, why, isUndelivered}. `why` is the reason of a refusal.
const drafts = new Map();
// Drafts that no box shows any more. `isConflict` says that one can still be sent.
export const setAside = new Set();
let unsent = null;
// What is in a box that acts only on Enter or when it is left: {id, text, command, details}.
let held = null;

const idOf = (key) => JSON.stringify([store.route.section, store.route.name, store.route.file, store.route.table, key]);

export const draftIn = (key) => drafts.get(idOf(key));
export const heldIn = (key) => (held?.id === idOf(key) ? held.text : undefined);
export const refusedDrafts = () => [...drafts.values()].filter((draft) => draft.why);
export const hasDrafts = () => drafts.size + setAside.size > 0 || held !== null;

/** Sends when the typing pauses, or before anything else is sent. `more` is kept with the draft. */
export function type(key, label, command, details, more = {}) {
  const id = idOf(key);
  if (unsent?.draft.id !== id) flush();
  if (unsent) clearTimeout(unsent.timer);
  else countBusy(1);
  const earlier = drafts.get(id);
  // The box has shown the draft since its first key, so the designer has seen no later version of it.
  const seen = earlier && { seen: earlier.details.seen };
  const draft = { ...more, ...earlier, id, label, command, details: { ...target(), ...details, ...seen } };
  drafts.set(id, draft);
  unsent = { draft, timer: setTimeout(flush, TYPING_PAUSE) };
  tell("drafts");
}

export function flush() {
  if (unsent === null) return;
  const { draft, timer } = unsent;
  clearTimeout(timer);
  unsent = null;
  deliver(draft);
  countBusy(-1);
}

function deliver(draft) {
  draft.isUndelivered = false;
  const answered = (answer) => {
    if (drafts.get(draft.id) !== draft) return;
    if (answer.undelivered) draft.isUndelivered = true;
    else if (answer.refused && !answer.behind) draft.why = answer.refused;
    else drafts.delete(draft.id);
    if (answer.behind) setAside.add({ ...draft, why: "it was changed elsewhere first", isConflict: true });
    // The box is about to show the other text, which the next keys were not meant for.
    if (answer.behind && idOf(focused().dataset.key) === draft.id) focused().blur();
    tell("drafts");
  };
  send(draft.command, draft.details, { quiet: draft.redraws ? false : "typing", silent: true, answered });
}

export function discard(draft) {
  if (!setAside.delete(draft)) drafts.delete(draft.id);
  tell("drafts");
  if (draft.command === "retype") store.seen = null;
  send("open");
}

/** Send a draft that was set aside, over whatever is there now. */
export async function insist(draft, text = draft.details.text) {
  const answer = await send(draft.command, { ...draft.details, text, seen: null, run: "" });
  if (answer.done) discard(draft);
}

/** With no `command`, the box holds nothing to act on. */
export function hold(key, text, command = "", details = {}) {
  if (held?.id !== idOf(key)) commitHeld();
  held = command ? { id: idOf(key), text, command, details: { ...target(), ...details } } : null;
  tell("drafts");
}

/** With a `key`, only if that box is the one that holds text. */
export function commitHeld(key = null) {
  if (held === null || (key !== null && held.id !== idOf(key))) return;
  const { text, command, details } = held;
  held = null;
  const answered = (answer) => {
    const why = answer.behind ? "it was changed elsewhere first" : answer.refused;
    if (why)
      setAside.add({
        label: "",
        typed: text,
        command,
        details,
        why,
        isConflict: Boolean(answer.behind || answer.undelivered),
      });
    tell("drafts");
  };
  send(command, details, { silent: true, answered });
}

on("sending", (isShifting) => {
  flush();
  // Its box may be about to get another address, and the draft must not turn up in the box that takes this one.
  const mayMove = ({ details }) => isAboutWhatIsOpen(details) && (details.node || details.path?.some(Number.isInteger));
  for (const draft of isShifting ? refusedDrafts().filter(mayMove) : []) {
    drafts.delete(draft.id);
    setAside.add(draft);
  }
});

on("reached", () => {
  for (const draft of drafts.values()) if (draft.isUndelivered) deliver(draft);
});

// Drafts are kept for the page that comes after a reload, and sent now in case none comes.
addEventListener("pagehide", () => {
  sessionStorage.setItem("drafts", JSON.stringify({ typed: [...drafts.values()], aside: [...setAside], last: held }));
  if (unsent) post(unsent.draft.command, unsent.draft.details, true).catch(() => {});
});

export function resumeDrafts() {
  const { typed = [], aside = [], last = null } = JSON.parse(sessionStorage.getItem("drafts") ?? "{}");
  sessionStorage.removeItem("drafts");
  for (const draft of aside) setAside.add(draft);
  for (const draft of typed) drafts.set(draft.id, draft);
  typed.forEach(deliver);
  held = last;
  commitHeld();
}
