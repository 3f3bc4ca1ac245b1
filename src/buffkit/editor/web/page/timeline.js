// One use of an ability as bars in time. Dragging the end of a bar, or the arrow keys on it, changes its field.

import { button, drag, h, put, select } from "./dom.js";
import { draftIn, flush } from "./drafts.js";
import { keyOf, slot, typeInto } from "./forms.js";
import { rounded, ticks } from "./plots.js";
import { on, send, store, tell } from "./store.js";

const STEP = 0.05;
const MOST_TICKS = 100;

// A long cooldown would squeeze the cast into a corner, so the scale can leave the cooldown and lockouts out.
let fitsCast = false;
on("route", () => (store.timelineLevel = 1));

function row(bar, span) {
  const { node, path, start, label } = bar;
  const key = keyOf(node, path);
  const share = (seconds) => `${(100 * seconds) / span}%`;
  const step = bar.counts ? 1 : STEP;
  const snapped = (seconds) =>
    Math.max(bar.mayBeZero ? 0 : step, Number((Math.round(seconds / step) * step).toFixed(2)));
  const draft = draftIn(key);
  let length = draft ? Number(draft.details.text) : bar.length;
  const body = h(`.bar.${bar.style}.${length === null ? "open" : ""}`, { style: { left: share(start) } });
  const value = h("span.length", { title: bar.text });
  const grip = h(".grip", {
    role: "slider",
    tabindex: 0,
    "aria-label": label,
    "aria-valuemin": 0,
    "data-key": key,
    onpointerdown(press) {
      const track = grip.parentElement.getBoundingClientRect();
      const from = length ?? span - start;
      const move = (_, dx) => show(snapped(from + (dx / track.width) * span));
      drag(press, { move, drop: () => (commit(), flush()) });
    },
    onkeydown(event) {
      const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      show(snapped((length ?? 0) + direction * (event.shiftKey || bar.counts ? 1 : 2 * STEP)));
      commit();
    },
  });
  const commit = () => typeInto(node, path, { text: String(length) }, { redraws: true });
  function show(seconds) {
    length = seconds;
    const visible = Math.max(0, Math.min(seconds ?? span, span - start));
    const count = bar.ticks > 0 ? Math.floor(visible / bar.ticks + 1e-9) : 0;
    const tick = (_, index) => h("i", { style: { left: `${(100 * (index + 1) * bar.ticks) / visible}%` } });
    put(body, count <= MOST_TICKS && Array.from({ length: count }, tick));
    body.style.width = share(visible);
    grip.style.left = share(start + visible);
    grip.setAttribute("aria-valuenow", seconds ?? "");
    put(value, seconds === null ? bar.text : `${rounded(seconds)} ${bar.counts || "s"}`);
  }
  show(length);
  const isFixed = bar.fixed || store.view.table;
  const note = bar.fixed && length !== null && Number(bar.text) !== length && h("small", { title: bar.text }, bar.text);
  return slot(
    ".timed",
    node,
    path,
    h("span.label", { title: label }, label),
    h(".track", null, body, !isFixed && grip),
    h(".reading", null, value, note),
  );
}

export function timelineView() {
  const bars = store.view.timeline ?? [];
  const fitted = bars.filter((bar) => !fitsCast || bar.style !== "lock");
  const span = 1.2 * Math.max(1, ...fitted.map((bar) => bar.start + (bar.length ?? 1)));
  const levels = Math.max(store.timelineLevel, ...(store.view.plots ?? []).map((plot) => plot.points.length));
  const chooseLevel = (event) => ((store.timelineLevel = Number(event.target.value)), send("open"));
  const options = Array.from({ length: levels }, (_, index) => [index + 1, `Level ${index + 1}`]);
  const mark = (seconds) => h("span", { style: { left: `${(100 * seconds) / span}%` } }, rounded(seconds));
  const unit = bars.some((bar) => bar.counts) ? "seconds, or events" : "seconds";
  const toggleFit = () => ((fitsCast = !fitsCast), tell("view"));
  return h(
    ".pane.timeline-pane",
    null,
    h(
      ".toolbar",
      null,
      levels > 1 &&
        select(options, store.timelineLevel, { "aria-label": "Level", "data-key": "level", onchange: chooseLevel }),
      button("Fit the cast", toggleFit, "", { "aria-pressed": String(fitsCast), "data-key": "fit" }),
      h("small", null, "Drag the end of a bar, or use the arrow keys on it. A formula is changed in its field."),
    ),
    h(".timed.axis", null, h("span.label", null, unit), h(".track", null, ticks(0, span, 8).map(mark))),
    bars.map((bar) => row(bar, span)),
  );
}
