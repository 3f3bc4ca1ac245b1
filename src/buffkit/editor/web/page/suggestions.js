// What each kind of box suggests.

import { store } from "./store.js";

const defined = (section) =>
  (store.index.definitions[section] ?? []).map((each) => ({ name: each.name, help: each.title || each.description }));

const named = (names, help = "") => names.map((name) => ({ name, help }));

function numbers() {
  const found = [...defined("pools"), ...defined("stats")];
  const defaults = defined("pools").some((pool) => pool.name === "health") ? [] : ["health", "max_health"];
  return [...found, ...named(defaults.filter((name) => !found.some((each) => each.name === name)))];
}

export function names(from) {
  const { events, tags } = store.index;
  switch (from) {
    case "events":
      return events;
    case "emitted":
      return events.filter((event) => event.emitted);
    case "tags":
      return named(tags);
    case "tested":
      return [...named(tags, "A tag"), ...defined("effects"), ...defined("abilities")];
    case "ability tags":
      return [...defined("abilities"), ...named(tags, "A tag")];
    case "ability numbers":
      return named([...names("pools").map((pool) => `cost.${pool.name}`), ...store.language.abilityNumbers]);
    case "event":
      return named([...new Set(events.flatMap((event) => event.fields))].map((field) => `event.${field}`));
    case "scripts":
    case "calls":
      return named(store.language[from]);
    case "vars":
      return named(store.view.vars);
    case "stats":
    case "pools": {
      const isPool = (name) => name === "health" || defined("pools").some((pool) => pool.name === name);
      return numbers().filter(({ name }) => isPool(name) === (from === "pools"));
    }
    default:
      return defined(from);
  }
}

/** For the word that is being typed in a formula. */
export function completions(before, words = []) {
  // Only the end is searched, as the search starts anew at each character.
  const [, subject, word] = before.slice(-200).match(/(?:([\p{L}\p{N}_)]{1,200})\.)?([\p{L}_][\p{L}\p{N}_]{0,200})?$/u);
  if (subject === "event")
    return { word, items: named([...new Set(store.index.events.flatMap((event) => event.fields))]) };
  if (subject === "this" || subject === "new") return { word, items: named(store.view.vars) };
  if (subject && !/^\d/.test(subject)) return { word, items: [...numbers(), ...named(store.language.fields)] };
  if (!word) return { items: [] };
  const own = ["stats", "pools", "actors"].includes(store.view.section)
    ? numbers()
    : named(store.view.vars, store.view.section === "macros" ? "Its own local." : "Its own var.");
  const items = [...named(words), ...own, ...store.language.names];
  return { word, items: items.filter(({ name }) => name.startsWith(word)) };
}

const FAMILIES = {
  combat: "Combat",
  space: "Space",
  flow: "Flow",
  signal: "Signals",
  host: "The game's own",
  step: "Scenario steps",
};

export function verbs() {
  const all = store.language.verbs.map((verb) => ({ ...verb, group: FAMILIES[verb.family] }));
  const steps = store.view.section === "scenarios" ? all.filter((verb) => verb.family === "step") : [];
  const families = Object.keys(FAMILIES).filter((family) => family !== "step");
  return [...steps, ...families.flatMap((family) => all.filter((verb) => verb.family === family))];
}

/** The events and action fields that the open definition may have, but for those that it has. */
export function entries() {
  const { view, language, index } = store;
  const kind = language.sections.find((section) => section.name === view.section).one;
  const have = view.graph.entries.map((address) => view.graph.nodes[address]);
  const items = view.homes.flatMap((home) => {
    if (!home.events) return [{ name: home.name, home: home.name, help: home.help, group: "Its own events" }];
    const own = index.events.filter((event) => event.own && event.name.startsWith(`${kind}.`));
    const heard = kind === "effect" ? index.events.filter((event) => !own.includes(event)) : [];
    const item = (event, name, group) => ({
      name,
      event: name,
      full: event.name,
      home: home.name,
      help: event.help,
      group,
    });
    return [
      ...own.map((event) => item(event, event.name.slice(kind.length + 1), "Its own events")),
      ...heard.filter((event) => !event.own).map((event) => item(event, event.name, "What happens to its owner")),
      ...heard.filter((event) => event.own).map((event) => item(event, event.name, "What its owner has cast")),
    ];
  });
  const isFree = (item) => !have.some((node) => node.home === item.home && [item.name, item.full].includes(node.name));
  const order = [...new Set(items.map((item) => item.group))];
  return items.filter(isFree).sort((a, b) => order.indexOf(a.group) - order.indexOf(b.group));
}
