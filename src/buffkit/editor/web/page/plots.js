// Line charts: a curve, and the values that depend on the level.

import { h, put, svg } from "./dom.js";
import { on, store } from "./store.js";

const [WIDTH, HEIGHT] = [340, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 22, 18, 24];
const MOST_LABELLED = 10;

export const rounded = (number) => String(Number(number.toPrecision(5)));

/** About `count` round numbers from `low` to `high`. */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: length <= 2 * count ? length : 0 }, (_, index) => (first + index) * step);
}

function range(numbers) {
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  return low < high ? [low, high] : [low, low + 1];
}

/** With `isWhole`, x has only whole numbers, as levels do. */
function chart(label, points, isWhole) {
  const [[left, right], [bottom, top]] = [range(points.map(([x]) => x)), range([0, ...points.map(([, y]) => y)])];
  const atX = (x) => LEFT + ((x - left) / (right - left)) * (WIDTH - LEFT - RIGHT);
  const atY = (y) => HEIGHT - BOTTOM - ((y - bottom) / (top - bottom)) * (HEIGHT - TOP - BOTTOM);
  const across = ticks(left, right, isWhole ? 10 : 6).filter((x) => !isWhole || Math.abs(x - Math.round(x)) < 1e-9);
  return svg(
    "svg.plot",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    ticks(bottom, top, 4).map((y) => [
      svg("path.rule", { d: `M${LEFT} ${atY(y)}H${WIDTH - RIGHT}` }),
      svg("text.y", { x: LEFT - 14, y: atY(y) + 3 }, rounded(y)),
    ]),
    across.map((x) => svg("text", { x: atX(x), y: HEIGHT - 8 }, rounded(x))),
    svg("path.line", { d: `M${points.map(([x, y]) => `${atX(x)} ${atY(y)}`).join("L")}` }),
    points.map(([x, y]) => [
      svg("circle", { cx: atX(x), cy: atY(y), r: 3 }, svg("title", null, `${rounded(x)}: ${rounded(y)}`)),
      points.length <= MOST_LABELLED && svg("text.value", { x: atX(x), y: atY(y) - 7 }, Number(y.toPrecision(3))),
    ]),
  );
}

let redrawCurve = () => {};
on("typed", () => redrawCurve());

/** It follows the typing. While the curve has an error, the last sound one stays, dimmed. */
export function curvePlot() {
  const figure = h("figure.figure.curve");
  redrawCurve = () => {
    const points = store.view?.curve ?? [];
    figure.classList.toggle("stale", !points.length);
    if (points.length) put(figure, chart("The curve", points, false));
  };
  redrawCurve();
  return figure;
}

export function levelsView() {
  const figure = ({ name, text, points }) =>
    h(
      "figure.figure",
      null,
      h("figcaption", null, h("b", null, name), h("code", { title: text }, text)),
      points.length
        ? chart(`${name} by level`, points, true)
        : h("p.empty", null, "This depends on more than the level, so it cannot be plotted."),
    );
  const plots = store.view.plots ?? [];
  const hint = "Nothing here depends on the level. Give a number a value for each level, or use level in its formula.";
  return h(".pane.levels-pane", null, plots.length ? plots.map(figure) : h("p.empty", null, hint));
}
