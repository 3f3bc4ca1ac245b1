// A trial as pictures: the field from above at one frame, and the timeline of health and buffs.

import { h, put, svg } from "./dom.js";

const TEAM_COLOURS = ["#62a8ff", "#ff7b72", "#63d297", "#d2a0ff", "#f2c55c", "#5fd4d6"];
const BURST_FRAMES = 8;
const TRAIL_SECONDS = 1.5;
// A moving actor's arrow shows where it will be this much later, within these lengths in pixels.
const ARROW = { seconds: 0.4, least: 12, most: 50 };

export const figure = (number) => (number == null ? "∞" : String(Math.round(number * 100) / 100));

export function colours(film) {
  const teams = [...new Set(film.actors.map((actor) => actor.team))];
  return Object.fromEntries(
    film.actors.map((actor) => [actor.id, TEAM_COLOURS[teams.indexOf(actor.team) % TEAM_COLOURS.length]]),
  );
}

const extent = (numbers, start) =>
  numbers.reduce(
    ([low, high], each) => [Math.min(low, each), Math.max(high, each)],
    start ?? [numbers[0] ?? 0, numbers[0] ?? 0],
  );

/** @type {(area: any, at: number[], scale: number, style: string) => SVGElement} */
function areaShape(area, [x, y], scale, style) {
  const far = 4000;
  const size = (length) => Math.min(far, (length ?? far) * scale);
  const transform = `translate(${x} ${y}) rotate(${-area.heading})`;
  const title = svg("title", null, area.title);
  if (area.shape === "strip")
    return svg(
      `rect.${style}`,
      { transform, y: -size(area.width) / 2, width: size(area.length), height: size(area.width) },
      title,
    );
  const r = size(area.radius);
  if (area.shape !== "cone" || area.arc >= 360) return svg(`circle.${style}`, { transform, r }, title);
  const [dx, dy] = [Math.cos, Math.sin].map((part) => r * part((area.arc * Math.PI) / 360));
  return svg(
    `path.${style}`,
    { transform, d: `M0 0L${dx} ${-dy}A${r} ${r} 0 ${Number(area.arc > 180)} 1 ${dx} ${dy}Z` },
    title,
  );
}

/** Of each wall, the point nearest to the middle of the action. A long wall then shows without shrinking the rest. */
function nearestPoints(walls, points) {
  const [x, y] = [0, 1].map((axis) => extent(points.map((point) => point[axis] ?? 0)).reduce((a, b) => (a + b) / 2));
  return walls.map(([[x1, y1], [x2, y2]]) => {
    const [dx, dy] = [x2 - x1, y2 - y1];
    const share = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1)));
    return [x1 + share * dx, y1 + share * dy];
  });
}

/** A wedge on the edge of the circle. */
const nose = (actor, r) =>
  svg("path.nose", { transform: `rotate(${-actor.facing})`, d: `M${r + 6} 0L${r - 0.5} -4.5V4.5Z` });

function arrow(actor, r, scale) {
  const [vx, vy] = actor.velocity;
  if (!vx && !vy) return null;
  const tip = r + 6 + Math.max(ARROW.least, Math.min(ARROW.most, Math.hypot(vx, vy) * ARROW.seconds * scale));
  const transform = `rotate(${(-Math.atan2(vy, vx) * 180) / Math.PI})`;
  return svg("path.velocity", { transform, d: `M${r + 8} 0H${tip}m-4 -4l4 4l-4 4` });
}

/** Gives the function that draws a frame into `element`. */
export function field(element, film, choose) {
  const paint = colours(film);
  const titles = Object.fromEntries(film.actors.map((actor) => [actor.id, actor.title]));
  const points = film.frames.flatMap((frame) =>
    [...frame.actors, ...frame.areas, ...frame.bursts].map((each) => each.at),
  );
  points.push(...nearestPoints(film.walls, points));
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => extent(points.map((point) => point[axis] ?? 0)));
  return (index, chosen) => {
    const frame = film.frames[index];
    const [width, height] = [element.clientWidth, element.clientHeight];
    const scale = Math.max(
      1e-6,
      Math.min(34, (width - 110) / (right - left || 1), (height - 76) / (top - bottom || 1)),
    );
    const at = ([x, y]) => [
      width / 2 + (x - (left + right) / 2) * scale,
      height / 2 - 2 - (y - (bottom + top) / 2) * scale,
    ];
    const body = (actor) => {
      const r = Math.max(5, Math.min(60, actor.radius * scale));
      const share = Math.max(0, Math.min(1, actor.most ? actor.health / actor.most : 1));
      return svg(
        `g.actor.${actor.dead ? "dead" : ""}.${actor.id === chosen ? "chosen" : ""}`,
        { transform: `translate(${at(actor.at)})`, color: paint[actor.id], onpointerdown: () => choose(actor.id) },
        svg(
          "title",
          null,
          [
            `${titles[actor.id]}: ${figure(actor.health)} health`,
            ...actor.buffs.map(([title, stacks]) => `${title} ×${stacks}`),
          ].join("\n"),
        ),
        svg("circle", { r }),
        !actor.dead && [nose(actor, r), arrow(actor, r, scale)],
        svg("rect.track", { x: -15, y: -r - 11, width: 30, height: 3.5, rx: 1.5 }),
        svg("rect.health", { x: -15, y: -r - 11, width: 30 * share, height: 3.5, rx: 1.5 }),
        svg("text", { y: r + 16 }, titles[actor.id]),
      );
    };
    const recent = film.frames.slice(0, index + 1).filter((each) => frame.time - each.time <= TRAIL_SECONDS);
    const trail = ({ id }) => {
      const places = recent.flatMap((each) => each.actors.filter((actor) => actor.id === id).map((actor) => actor.at));
      const stops = places.map((place) => String(at(place))).filter((stop, step, all) => stop !== all[step - 1]);
      return stops.length > 1 && svg("path.trail", { color: paint[id], d: `M${stops.join("L")}` });
    };
    const bursts = film.frames
      .slice(Math.max(0, index - BURST_FRAMES), index + 1)
      .filter((each) => frame.time - each.time <= 0.6);
    element.style.backgroundSize = `${Math.max(12, scale)}px ${Math.max(12, scale)}px`;
    put(
      element,
      frame.areas.map((area) => areaShape(area, at(area.at), scale, "area")),
      bursts.flatMap((each) => each.bursts).map((area) => areaShape(area, at(area.at), scale, "burst")),
      film.walls.map(([from, to]) => svg("path.wall", { d: `M${at(from)}L${at(to)}` })),
      frame.actors.map(trail),
      frame.actors.map(body),
      frame.shots.map((shot) =>
        svg("circle.shot", {
          transform: `translate(${at(shot.at)})`,
          r: Math.max(3.5, Math.min(60, shot.radius * scale)),
        }),
      ),
    );
  };
}

/** How far along the timeline each frame is, from 0 to 1. Where no time passes, as in turns, frames are spread evenly. */
export function progress(film) {
  const length = film.frames.at(-1).time;
  return film.frames.map((frame, index) =>
    length ? frame.time / length : index / Math.max(1, film.frames.length - 1),
  );
}

/** For each buff title, the stretches over which it had the same stacks. */
function stretches(states, along) {
  const lanes = new Map();
  states.forEach((state, index) => {
    const now = new Map();
    for (const [title, stacks, active] of state?.buffs ?? []) {
      now.set(title, {
        stacks: (now.get(title)?.stacks ?? 0) + stacks,
        active: active || Boolean(now.get(title)?.active),
      });
    }
    for (const [title, { stacks, active }] of now) {
      if (!lanes.has(title)) lanes.set(title, []);
      const last = lanes.get(title).at(-1);
      const to = along[index + 1] ?? 1;
      if (last?.index === index - 1 && last.stacks === stacks && last.active === active)
        Object.assign(last, { index, to });
      else lanes.get(title).push({ index, from: along[index], to, stacks, active, isInnate: index === 0 });
    }
  });
  return lanes;
}

export function timeline(film, choose) {
  const along = progress(film);
  const paint = colours(film);
  return film.actors.map((actor) => {
    const states = film.frames.map((frame) => frame.actors.find((each) => each.id === actor.id));
    const lastAlive = states.findLastIndex((state) => state && !state.dead);
    const isConstant = (parts) =>
      parts.length === 1 && parts[0].from === 0 && parts[0].index >= lastAlive && parts[0].isInnate;
    const most = extent(
      states.map((state) => state?.most ?? state?.health ?? 0),
      [0, 1],
    )[1];
    const steps = states
      .map((state, index) => `H${along[index] * 1000}V${100 - (94 * Math.max(0, state?.health ?? 0)) / most}`)
      .join("");
    const chart = svg(
      "svg.chart",
      { viewBox: "0 0 1000 100", preserveAspectRatio: "none" },
      svg("path", { d: `M0 100${steps}H1000V100` }),
    );
    const bar = (title) => (part) =>
      h(
        `.stretch.${part.active ? "" : "dormant"}`,
        {
          title: `${title} ×${part.stacks}${part.active ? "" : " (dormant)"}`,
          style: { left: `${part.from * 100}%`, width: `${(part.to - part.from) * 100}%` },
        },
        part.stacks > 1 && `×${part.stacks}`,
      );
    const lanes = [...stretches(states, along)].sort((a, b) => isConstant(a[1]) - isConstant(b[1]));
    return h(
      ".life",
      { "data-actor": actor.id, style: { color: paint[actor.id] }, onpointerdown: () => choose(actor.id) },
      h(".lane", null, h(".label", null, h("b", null, actor.title), h("span.now")), h(".span", null, chart)),
      lanes.map(([title, parts]) =>
        h(
          `.lane.buff.${isConstant(parts) ? "constant" : ""}`,
          null,
          h(".label", null, title),
          h(".span", null, parts.map(bar(title))),
        ),
      ),
    );
  });
}
