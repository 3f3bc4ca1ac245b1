// The Balance panel: many runs of a scenario, and how the unsaved edits change them. It starts again after each edit.

import { button, counted, h, icon, put, select } from "./dom.js";
import { compute, on, store, target, tell } from "./store.js";
import { isTrialOpen, toggleTrial } from "./trial.js";

const RERUN_PAUSE = 350;

const panel = document.getElementById("balance");
const picker = h("span.scenario");
const runs = h("input", { type: "number", min: 1, value: 1000, onchange: () => run(Number(runs.value) < done) });
// One button that changes its words, as one that is replaced between the press and the release is never clicked.
const starter = button("", () => (isRunning ? stop() : run(done >= wanted())), "primary");
const progress = h("progress", { value: 0, "aria-label": "Runs finished" });
const verdict = h(".verdict");
const figures = h(".figures");

// "" leaves it to the server, which takes the first that has a fight.
let scenario = "";
let done = 0;
let isRunning = false;
// A loop ends when it is no longer the latest.
let loops = 0;
let rerun = 0;
let shownFor = null;

const wanted = () => Math.round(Number(runs.value)) || 1000;
const scenarios = () => store.index.definitions.scenarios.map((each) => each.name);
const version = () => store.status.revision;

function showPicker() {
  if (!scenarios().includes(scenario)) scenario = "";
  const choose = (event) => ((scenario = event.target.value), run(true));
  const choices = scenarios().map((name) => [name, `Scenario: ${name}`]);
  put(picker, select(choices, scenario, { "aria-label": "Scenario to balance", onchange: choose }));
}

function stop() {
  clearTimeout(rerun);
  loops++;
  isRunning = false;
  put(starter, icon("play"), "Run");
}

async function run(afresh) {
  stop();
  const loop = loops;
  afresh ||= shownFor !== version() || done === 0;
  [isRunning, shownFor] = [true, version()];
  put(starter, icon("pause"), "Stop");
  if (afresh) figures.classList.add("stale"), (done = 0);
  do {
    const answer = await compute("balance", { page: target().page, scenario, runs: wanted(), afresh });
    if (loop !== loops) return;
    if (answer.refused) return (stop(), put(verdict, h("p.failed", null, answer.refused)));
    afresh = false;
    show(answer);
  } while (done < wanted());
  stop();
}

/** Such as "52.0% (48.9 to 55.1)", with the interval in small print. */
function cell(text) {
  const [mean, ...interval] = text.split(" ");
  return [h("b", null, mean), h("small", null, interval.join(" "))];
}

/** The change's interval, against a mark at no change. */
function whisker({ low, high, mean }) {
  const reach = Math.max(-low, high);
  const at = (value) => `${50 + (45 * value) / reach}%`;
  const range = h("i.range", { style: { left: at(low), right: at(-high) } });
  return reach > 0 && h(".whisker", null, range, h("i.mean", { style: { left: at(mean) } }));
}

function row(figure, isCompared) {
  const verdict = figure.passed ? "ok" : "broken";
  const limit = figure.wanted && h(`small.${verdict}`, null, `${verdict}: ${figure.wanted}`);
  const trend = figure.isClear ? (figure.mean > 0 ? "up" : "down") : "unclear";
  return h(
    "tr",
    { "data-figure": figure.path },
    h("th", { scope: "row", title: figure.path }, figure.label, limit),
    isCompared && h("td.saved", null, cell(figure.saved)),
    h("td.now", null, cell(figure.now)),
    isCompared && h(`td.change.${trend}`, null, cell(figure.change), whisker(figure)),
  );
}

function show(answer) {
  const { isCompared } = answer;
  done = answer.runs;
  if (scenario !== answer.scenario) (scenario = answer.scenario), showPicker();
  Object.assign(progress, { max: answer.most, value: done });
  const count =
    done < answer.most ? `${done.toLocaleString("en")} of ${counted(answer.most, "run")}` : counted(done, "run");
  const key = isCompared ? "A grey change cannot yet be told from none." : "";
  put(
    verdict,
    h("p.count", null, `${count}, with 95% intervals. ${key}`),
    answer.notes.map((note) => h("p.count", null, note)),
    answer.failure && h("p.failed", null, answer.failure),
  );
  const heads = isCompared ? ["Saved", "Unsaved", "Change"] : [""];
  const group = ({ title, rows }) =>
    h(
      "tbody",
      null,
      h(
        "tr.heads",
        null,
        [title, ...heads].map((head) => h("th", { scope: "col" }, head)),
      ),
      rows.map((figure) => row(figure, isCompared)),
    );
  put(figures, h("table", null, answer.groups.map(group)));
  figures.classList.remove("stale");
}

/** It shares its place with Try it, so opening either closes the other. */
export function toggleBalance() {
  panel.hidden = !panel.hidden;
  if (panel.hidden) stop();
  else toggleTrial(false), run(false);
  tell("status");
}

export const isBalanceOpen = () => !panel.hidden;

export function startBalance() {
  const controls = h(".setup", null, h(".line", null, picker, h("label", null, "Runs", runs), starter), progress);
  put(panel, controls, verdict, figures);
  showPicker();
  on("index", showPicker);
  on("opened", () => {
    const { section, name } = store.route;
    if (section !== "scenarios" || name === scenario || !scenarios().includes(name)) return;
    [scenario, done] = [name, 0];
    showPicker();
    if (!panel.hidden) run(true);
  });
  on("status", () => {
    if (panel.hidden) return;
    if (isTrialOpen()) return toggleBalance();
    if (shownFor === version()) return;
    stop();
    figures.classList.add("stale");
    rerun = setTimeout(() => run(true), RERUN_PAUSE);
  });
}
