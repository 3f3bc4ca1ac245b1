// What floats above the page: toasts, dialogs, menus, and the suggestions under a box.

import { all, button, focused, h, prose, put } from "./dom.js";

const MOST_SHOWN = 80;

/** A note replaces the note before it, but not a warning or a refusal. */
export function toast(text, kind = "note") {
  const shelf = document.getElementById("toasts");
  const element = h(`.toast.${kind}`, { onclick: () => element.remove() }, text);
  const kept = all(shelf, ".toast:not(.note)").filter((each) => each.textContent !== text);
  put(shelf, kept.slice(-2), element);
  setTimeout(() => element.remove(), kind === "note" ? 4000 : 9000);
  return element;
}

/** `accept` gives the reason why not, which keeps the dialog open, or nothing. */
export function dialog({ title, body, verb, danger = false, accept }) {
  const complaint = h("p.complaint");
  const submit = async (event) => {
    event.preventDefault();
    const refusal = await accept();
    if (refusal) put(complaint, refusal);
    else element.close();
  };
  const actions = [
    button("Cancel", () => element.close()),
    h(`button.button.${danger ? "danger" : "primary"}`, null, verb),
  ];
  const form = h("form", { onsubmit: submit }, h("h2", null, title), body, complaint, h(".actions", null, actions));
  const element = h("dialog", { onclose: () => element.remove(), "aria-label": title }, form);
  document.body.append(element);
  element.showModal();
  element.querySelector("input")?.select();
}

let closeOpenPopup = () => {};
export const closePopup = () => closeOpenPopup();

/** A floating list of `{name, help, group, family}`, steered by the keys of a box. */
function listing(anchor, choose, header) {
  closePopup();
  const list = h(".options", { role: "listbox" });
  const element = h(".popup", null, header, list);
  const watching = new AbortController();
  let items = [];
  let current = -1;
  const close = () => (element.remove(), watching.abort());
  const mark = (index) => {
    current = index;
    for (const [at, row] of all(list, ".option").entries()) row.classList.toggle("current", at === index);
    list.querySelector(".current")?.scrollIntoView({ block: "nearest" });
  };
  const pick = (item) => (close(), choose(item));
  const row = (item, index) => [
    item.group && item.group !== items[index - 1]?.group && h(".group", null, item.group),
    h(
      `.option.${item.family ?? ""}`,
      {
        role: "option",
        "data-name": item.name,
        onpointerdown: (event) => event.preventDefault(),
        onclick: () => pick(item),
      },
      h("b", null, item.label ?? item.name),
      item.help && h("span", null, prose(item.help)),
    ),
  ];
  const place = () => {
    const box = anchor.getBoundingClientRect?.() ?? { left: anchor.x, top: anchor.y, bottom: anchor.y };
    const isBelow = innerHeight - box.bottom > Math.min(element.offsetHeight + 12, box.top);
    element.style.left = `${Math.max(8, Math.min(box.left, innerWidth - element.offsetWidth - 8))}px`;
    element.style.top = isBelow ? `${box.bottom + 4}px` : "";
    element.style.bottom = isBelow ? "" : `${innerHeight - box.top + 4}px`;
  };
  const dismiss = (event) =>
    element.contains(event.target) || (event.type !== "wheel" && event.target === anchor) || close();
  for (const type of ["pointerdown", "wheel"])
    window.addEventListener(type, dismiss, { capture: true, signal: watching.signal });
  document.body.append(element);
  closeOpenPopup = close;
  return {
    close,
    isOpen: () => element.isConnected,
    show(found, first) {
      items = found.slice(0, MOST_SHOWN);
      const rest = found.length - items.length;
      put(
        list,
        items.map(row),
        rest > 0 && h(".group", null, `${rest} more: keep typing`),
        !found.length && h(".group", null, "Nothing matches"),
      );
      place();
      mark(first);
    },
    /** Whether it took the key. */
    key(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) mark((Math.max(current, step < 0 ? 0 : -1) + step + items.length) % items.length);
      else if (event.key === "Enter" && items[current]) pick(items[current]);
      else if (event.key === "Escape") close();
      else return false;
      event.preventDefault();
      event.stopImmediatePropagation();
      return true;
    },
  };
}

/** The exact name first, then names that start with the text, then those that hold it. */
function matching(items, text, inHelp) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return items;
  const rank = ({ name, help }) => {
    const at = name.toLowerCase().indexOf(wanted);
    if (at < 0) return inHelp && help?.toLowerCase().includes(wanted) ? 3 : 4;
    return at ? 2 : Number(name.length > wanted.length);
  };
  return [0, 1, 2, 3].flatMap((level) => items.filter((item) => rank(item) === level));
}

/** A described list with a search box, beside an element or at `{x, y}`. */
export function menu(anchor, label, items, choose) {
  const opener = focused();
  const search = h("input", { placeholder: label, "aria-label": label, spellcheck: "false" });
  const list = listing(anchor, (item) => (opener?.focus({ preventScroll: true }), choose(item)), search);
  search.addEventListener("input", () => list.show(matching(items, search.value, true), 0));
  search.addEventListener("keydown", (event) => event.key === "Escape" && opener?.focus());
  search.addEventListener("keydown", list.key);
  list.show(items, -1);
  search.focus();
}

/**
 * `offer(textBeforeTheCaret)` gives `{items, word}`, where `word` is the end of that text that a choice replaces.
 * With `whole`, the box is a picker: its list opens on a click, and a choice replaces everything.
 */
export function suggest(input, offer, { whole = false, chosen }) {
  let list = null;
  let word = "";
  const choose = (item) => {
    if (whole) input.value = item.name;
    else input.setRangeText(item.name, input.selectionStart - word.length, input.selectionStart, "end");
    chosen();
  };
  const show = (typed) => {
    const offered = offer(input.value.slice(0, input.selectionStart));
    word = offered.word ?? "";
    const found = matching(offered.items, whole ? (typed ? input.value : "") : word, false);
    const isDone = typed && found.length === 1 && found[0].name === (whole ? input.value : word);
    if (!found.length || isDone || !input.isConnected) return list?.close();
    if (!list?.isOpen()) list = listing(input, choose);
    list.show(found, -1);
  };
  input.addEventListener("input", () => show(true));
  input.addEventListener("blur", () => list?.close());
  input.addEventListener("keydown", (event) => {
    if (list?.isOpen()) list.key(event);
    else if (event.key === "ArrowDown" && whole) show(false);
  });
  if (whole) input.addEventListener("click", () => show(false));
}
