// What stays above the page until it is dealt with: conflicts, typing that is not in the files, and a lost server.

import { button, h, put } from "./dom.js";
import { discard, insist, refusedDrafts, setAside } from "./drafts.js";
import { toast } from "./popups.js";
import { go, isAboutWhatIsOpen, on, send, store } from "./store.js";

const NO_LAYOUTS =
  "Moved nodes and disconnected actions cannot be saved here. They are kept in a folder, or in a YAML file whose layout can be read.";

let lostInRestart = [];
let drawn = "";

const alert = (text, ...buttons) => h(".alert", null, h("span", null, text), buttons);

const conflict = (file) =>
  alert(
    [h("b", null, file), " was changed on disk, and you have unsaved edits in it."],
    button("Compare", () => go({ changes: true })),
    button("Keep both", () => send("keep_both", { file })),
    button("Take the version on disk", () => send("settle", { file, mine: false })),
    button("Keep mine, to overwrite it", () => send("settle", { file, mine: true })),
  );

/** Such as "duration in burn". */
export const whereTyped = ({ label, details }) =>
  [label, details.name ?? details.file ?? details.table].filter(Boolean).join(" in ");

async function keepBoth(draft) {
  const { file, text } = draft.details;
  const merged = await send("merge", { file, text, base: draft.base }, { quiet: true });
  if (!merged.refused) insist(draft, merged.text);
}

function unapplied(draft) {
  const { section, name, tab, file, text } = draft.details;
  const isFile = draft.command === "retype";
  const typed = isFile ? "What you typed" : h("code", null, (draft.typed ?? text) || "(nothing)");
  return alert(
    [typed, " did not go into ", h("b", null, whereTyped(draft)), `: ${draft.why}`],
    !setAside.has(draft) && !isAboutWhatIsOpen(draft.details) && button("Show", () => go({ section, name, tab, file })),
    draft.isConflict && isFile && button("Keep both", () => keepBoth(draft)),
    draft.isConflict && draft.command !== "set_cells" && button("Use mine", () => insist(draft)),
    button("Discard", () => discard(draft)),
  );
}

function showAlerts() {
  if (!store.status) return;
  const { conflicts, losesLayouts } = store.status;
  const drafts = [...refusedDrafts(), ...setAside];
  // A button that is replaced between the press and the release is never clicked.
  const state = JSON.stringify([conflicts, losesLayouts, drafts, store.isLost, lostInRestart, store.route]);
  if (state === drawn) return;
  drawn = state;
  const forget = () => {
    lostInRestart = [];
    showAlerts();
  };
  put(
    document.getElementById("alerts"),
    store.isLost && alert("The editor's server is out of reach. Is buffkit edit still running?"),
    lostInRestart.length > 0 &&
      alert(
        `buffkit edit was restarted, so the unsaved edits in ${lostInRestart.join(", ")} are gone.`,
        button("OK", forget),
      ),
    losesLayouts && alert(NO_LAYOUTS),
    conflicts.map(conflict),
    drafts.map(unapplied),
  );
}

let toldOf = null;

function showNotice() {
  const [text, revision] = store.status.notice;
  if (text && toldOf !== null && revision !== toldOf) toast(text, "warning");
  toldOf = revision;
}

on("restarted", (before) => (lostInRestart = before.unsaved));
on("status", showNotice);
for (const topic of ["status", "drafts", "opened"]) on(topic, showAlerts);
