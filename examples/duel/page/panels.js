// The score, the pools and the ability bar. All text goes in as text, never as markup.

import { poolAt } from "./wire.js";

const LABELS = { Mouse0: "LMB", Mouse2: "RMB" };

function set(element, text, styles = {}) {
  if (element.textContent !== text) element.textContent = text;
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value);
}

function part(classes, ...children) {
  const element = document.createElement("div");
  element.className = classes;
  element.append(...children);
  return element;
}

/** The children of the element with this id, which are made anew if there are not `count` of them. */
function slots(id, count, make) {
  const parent = document.getElementById(id);
  if (parent.children.length !== count) parent.replaceChildren(...Array.from({ length: count }, make));
  return parent.children;
}

function showPool(id, { value, max }) {
  set(document.getElementById(id), `${Math.floor(value)} / ${max}`, { "--share": `${(100 * value) / max}%` });
}

function showAbilities(player, abilities) {
  const boxes = slots("abilities", abilities.length, () => part("ability", part("icon"), part("title")));
  abilities.forEach((about, index) => {
    const [icon, title] = boxes[index].children;
    const left = player.cooldown(about);
    const spent = left ? left / about.cooldown : Number(!player.canUse(about));
    const label = left ? left.toFixed(1) : (LABELS[about.button] ?? about.button.replace("Key", ""));
    set(icon, label, { "--colour": about.colour, "--spent": `${100 * spent}%`, color: spent > 0.5 ? "#fff" : "#000" });
    set(title, about.title);
    boxes[index].setAttribute("title", about.text);
  });
}

export function showPanels({ connection, player, told: { setup, score, winner } }) {
  const status = player.actor ? `ping ${Math.round(player.lead * 1000)} ms` : "watching";
  set(document.getElementById("status"), connection.trouble ?? status);
  set(document.getElementById("banner"), winner ? `${winner} wins` : player.actor?.dead ? "You have fallen" : "");
  const rows = slots("score", score.length, () => part("seat"));
  score.forEach(({ name, kills, colour }, index) => {
    set(rows[index], `${name} ${kills}/${setup.goal}`, { color: colour });
  });
  document.querySelector("footer").style.visibility = player.actor ? "" : "hidden";
  if (!player.actor || !setup) return;
  showPool("health", poolAt(player.actor.pools.health, connection.now));
  showPool("mana", player.mana);
  showAbilities(player, setup.abilities);
}
