// Try it: the controls, the time slider, the log with its causes, and the explanations. It runs again after each edit.

import { button, h, icon, put, select, svg, tool } from "./dom.js";
import { suggest } from "./popups.js";
import { compute, computeLatest, goToPlace, on, store, tell } from "./store.js";
import { names } from "./suggestions.js";
import { field, figure, progress, timeline } from "./trial_pictures.js";

const TRIED = {
  abilities: ["Use", "on"],
  effects: ["Apply", "to"],
  projectiles: ["Launch", "at"],
  areas: ["Place", "on"],
};
const RERUN_PAUSE = 350;

const panel = document.getElementById("trial");
const setup = h(".setup");
const verdict = h(".verdict");
const results = h(".results");

// What was chosen: "" for the open definition on a dummy, or a scenario's name.
let choice = null;
const options = { caster: "", target: "", level: 1, distance: null, seconds: 10, seed: null };
// What was last run, which later edits run again.
let running = null;
let playback = null;
let rerun = 0;
let runs = 0;

const scenarios = () => store.index.definitions.scenarios.map((each) => each.name);

function subject() {
  const { section, name } = store.route;
  const onDummy = section in TRIED && store.view && { kind: section, subject: name };
  const scenario = scenarios().includes(choice) ? choice : choice === "" && onDummy ? undefined : scenarios()[0];
  return scenario === undefined ? onDummy : { kind: "scenarios", subject: scenario };
}

function showSetup() {
  const { section, name } = store.route;
  const now = subject();
  const choices = [
    ...(section in TRIED && store.view ? [["", `${TRIED[section].join(` ${name} `)} a dummy`]] : []),
    ...scenarios().map((each) => [`:${each}`, `Scenario: ${each}`]),
  ];
  const choose = (event) => ((choice = event.target.value.slice(1)), showSetup(), running && run());
  const set = (key, read) => (event) => ((options[key] = read(event.target.value)), running && run());
  const number = (key, label, min, placeholder = "") =>
    h(
      "label",
      null,
      label,
      h("input", {
        type: "number",
        min,
        value: options[key] ?? "",
        placeholder,
        onchange: set(key, (text) => (text === "" ? null : Number(text))),
      }),
    );
  const actor = (key, label, placeholder) => {
    const input = h("input.picker", {
      value: options[key],
      placeholder,
      spellcheck: "false",
      onchange: set(key, String),
    });
    suggest(input, () => ({ items: names("actors") }), {
      whole: true,
      chosen: () => set(key, String)({ target: input }),
    });
    return h("label.wide", null, label, input);
  };
  const isScenario = now?.kind === "scenarios";
  put(
    setup,
    h(
      ".line",
      null,
      select(choices, isScenario ? `:${now.subject}` : "", {
        "aria-label": "What to try",
        onchange: choose,
        disabled: !now,
      }),
      isScenario && number("seed", "Seed", 0, "own"),
      button([icon("play"), "Run"], () => run(), "primary", { disabled: !now }),
    ),
    now &&
      !isScenario &&
      h(
        ".line.options",
        null,
        actor("caster", "Caster", "plain"),
        actor("target", "Target", "dummy"),
        number("level", "Level", 1),
        number("distance", "Distance", 0, "auto"),
        number("seconds", "Seconds", 0),
      ),
  );
}

async function run(again = false) {
  clearTimeout(rerun);
  running = again ? running : subject();
  if (!running) return;
  const seed = running.kind === "scenarios" ? options.seed : null;
  const number = ++runs;
  const answer = await computeLatest("run", { ...running, ...options, seed, replaces: playback?.film.trial });
  if (number !== runs) return;
  const { film } = answer;
  store.ran = film?.ran ?? {};
  tell("ran");
  results.classList.toggle("stale", !film);
  if (!film) return put(verdict, h("p.failed", null, answer.refused));
  const failure = (each) => h("p.failed", null, each.message, " ", placeLink(each));
  const passed = `${running.subject} ${running.kind === "scenarios" ? "passed" : "ran"}, in ${figure(film.frames.at(-1)?.time ?? 0)} s with seed ${film.seed}.`;
  const outcome = film.cut
    ? h("p.cut", null, "This run is too long to show, so it was cut short.")
    : h("p.passed", null, passed);
  put(verdict, film.failures.length ? film.failures.slice(0, 3).map(failure) : outcome);
  playback?.pause();
  playback = film.frames.length ? new Playback(film, again ? playback : null) : put(results);
}

const placeLink = (place) =>
  place.file && h("button.place", { type: "button", onclick: () => goToPlace(place) }, place.position);

class Playback {
  /** It keeps the time, the actor and the tab of the one `before`. */
  constructor(film, before) {
    this.film = film;
    this.along = progress(film);
    this.tab = before?.tab ?? "log";
    this.actor = (film.actors.find((each) => each.id === before?.actor) ?? film.actors.at(-1))?.id;
    const choose = (id) => ((this.actor = id), this.seek(this.index));
    const stage = svg("svg.field", { role: "img", "aria-label": "The field from above" });
    this.drawField = field(stage, film, choose);
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: 1,
      step: "any",
      "aria-label": "Time",
      oninput: () => this.scrub(Number(this.slider.value)),
    });
    this.slider.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) event.preventDefault(), this.pause(), this.seek(this.index + step);
    });
    this.clock = h("output.clock");
    this.player = h("span");
    this.cursor = h(".cursor");
    this.lives = h(".lives", null, timeline(film, choose), h(".cursors", null, this.cursor));
    this.rows = film.lines.map((line, index) => this.row(line, index));
    this.log = h(".log", null, this.rows, !this.rows.length && h("p.empty", null, "Nothing happened."));
    this.numbers = h(".numbers");
    this.lower = h(".lower");
    put(
      results,
      stage,
      h(".transport", null, this.player, this.clock, this.slider),
      h(".timeline", null, this.lives),
      this.lower,
    );
    this.showTab(this.tab);
    this.pause();
    const wasAtEnd = !before || before.index === before.film.frames.length - 1;
    this.seek(
      wasAtEnd
        ? film.frames.length - 1
        : film.frames.findLastIndex((frame) => frame.time <= before.film.frames[before.index].time),
    );
    new ResizeObserver(() => stage.isConnected && this.drawField(this.index, this.actor)).observe(stage);
  }

  row(line, index) {
    const why = () => [
      line.details.length > 0 && h("pre", null, line.details.join("\n")),
      line.causes.map((cause) => h(".cause", null, h("i", null, "because "), cause.text, " ", placeLink(cause))),
    ];
    const open = () => {
      this.pause();
      this.seek(
        this.film.frames.findIndex((frame) => frame.lines > index),
        false,
      );
      if (row.children.length === 1) row.append(h(".why", null, why()));
    };
    const kind = line.event.replace(/\W/g, "-");
    const row = h(
      `details.is-${kind}`,
      null,
      h("summary", { onclick: open }, h("time", null, line.time.toFixed(2)), h("span", null, line.text)),
    );
    return row;
  }

  showTab(name) {
    this.tab = name;
    const tab = (each, label) =>
      h(
        "button",
        {
          role: "tab",
          "aria-selected": String(each === name),
          onclick: () => (this.showTab(each), this.seek(this.index)),
        },
        label,
      );
    put(
      this.lower,
      h(".tabs", null, h("div", { role: "tablist" }, tab("log", "Combat log"), tab("numbers", "Stats"))),
      this[name],
    );
  }

  scrub(share) {
    this.pause();
    this.seek(this.along.findLastIndex((each) => each <= share));
  }

  seek(index, follow = true) {
    const { frames } = this.film;
    this.index = Math.max(0, Math.min(frames.length - 1, index));
    const frame = frames[this.index];
    this.drawField(this.index, this.actor);
    this.slider.value = this.along[this.index];
    this.cursor.style.left = `${this.along[this.index] * 100}%`;
    put(this.clock, `${frame.time.toFixed(2)} s`);
    for (const life of this.lives.querySelectorAll(".life")) {
      const id = Number(life.dataset.actor);
      const state = frame.actors.find((each) => each.id === id);
      put(life.querySelector(".now"), state && figure(Math.round(state.health * 10) / 10));
      life.classList.toggle("chosen", id === this.actor);
    }
    for (const [at, row] of this.rows.entries()) row.classList.toggle("later", at >= frame.lines);
    const latest = this.rows[frame.lines - 1];
    if (follow) this.log.scrollTop = latest ? latest.offsetTop + latest.offsetHeight + 44 - this.log.clientHeight : 0;
    clearTimeout(this.asking);
    if (this.tab === "numbers") this.asking = setTimeout(() => this.explain(), 150);
  }

  async explain() {
    if (playback !== this) return;
    const asked = { trial: this.film.trial, frame: this.index, actor: this.actor };
    const { numbers = [], refused } = await compute("explain", asked);
    if (asked.frame !== this.index || asked.actor !== this.actor) return;
    const choose = (event) => ((this.actor = Number(event.target.value)), this.seek(this.index));
    const actors = select(
      this.film.actors.map((each) => [each.id, each.title]),
      this.actor,
      { "aria-label": "Whose stats", onchange: choose },
    );
    const number = (each) =>
      h(
        "details",
        { open: each.changed },
        h("summary", null, h("span", null, each.name), h("b", null, figure(each.value))),
        h("pre", null, each.text),
      );
    put(
      this.numbers,
      actors,
      numbers.map(number),
      !numbers.length && h("p.empty", null, refused ?? "This actor is not in the world at this time."),
    );
  }

  play() {
    const last = this.film.frames.length - 1;
    const length = this.film.frames[last].time || last / 4;
    const from = this.index === last ? 0 : this.along[this.index];
    const began = performance.now();
    const step = () => {
      const share = from + (performance.now() - began) / 1000 / Math.min(length, 60);
      this.seek(this.along.findLastIndex((each) => each <= share));
      if (share < 1) this.playing = requestAnimationFrame(step);
      else this.pause();
    };
    put(
      this.player,
      tool("pause", "Pause", () => this.pause()),
    );
    step();
  }

  pause() {
    cancelAnimationFrame(this.playing);
    put(
      this.player,
      tool("play", "Play", () => this.play()),
    );
  }
}

/** The result must be that of what the panel names, so opening another definition runs that one. */
function follow() {
  clearTimeout(rerun);
  runs++;
  playback?.pause();
  playback = running = null;
  store.ran = {};
  tell("ran");
  put(verdict);
  showHint();
  if (subject() && !panel.hidden) run();
}

function showHint() {
  const hint =
    "Run a scenario, or try the open ability, effect, projectile or area on a dummy. It uses your unsaved edits, and runs again as you make more.";
  results.classList.remove("stale");
  put(results, h("p.empty", null, hint));
}

export function toggleTrial(isOpen = panel.hidden) {
  panel.hidden = !isOpen;
  sessionStorage.setItem("trial", isOpen ? "open" : "closed");
  tell("status");
}

export const isTrialOpen = () => !panel.hidden;

export function startTrial() {
  put(panel, setup, verdict, results);
  showHint();
  panel.hidden = sessionStorage.getItem("trial") === "closed";
  let revision = store.status.revision;
  const showSubject = () => {
    showSetup();
    if (running && JSON.stringify(running) !== JSON.stringify(subject())) follow();
  };
  on("index", showSubject);
  on("opened", () => {
    if (store.route.section === "scenarios") choice = store.route.name;
    showSubject();
  });
  on("status", () => {
    if (revision === store.status.revision || !running) return;
    store.ran = {};
    clearTimeout(rerun);
    if (panel.hidden) return;
    revision = store.status.revision;
    rerun = setTimeout(() => run(true), RERUN_PAUSE);
  });
}
