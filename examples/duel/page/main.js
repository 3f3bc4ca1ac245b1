// The keyboard, the mouse and the loop.

import { draw } from "./drawing.js";
import { Game } from "./game.js";
import { showPanels } from "./panels.js";

const STEPS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };
const ARROWS = { ArrowUp: "KeyW", ArrowLeft: "KeyA", ArrowDown: "KeyS", ArrowRight: "KeyD" };

export const game = new Game(`${location.protocol.replace("http", "ws")}//${location.host}`);
const canvas = document.querySelector("canvas");
const nameBox = document.querySelector("input");
const down = new Set();
let pointer = [0, 0];

/** Called for each frame, and for each press too, which may be over before the next frame. */
function play() {
  const { connection, player, told } = game;
  connection.tick();
  if (connection.trouble || !player.actor || !told.setup) return;
  const steps = [...down].map((button) => STEPS[button] ?? [0, 0]);
  player.walk(steps.reduce(([x, y], [dx, dy]) => [x + dx, y + dy], [0, 0]));
  for (const about of told.setup.abilities) {
    if (down.has(about.button) && player.canUse(about)) player.act("use", about, pointer);
    else if (!down.has(about.button) && player.holding?.name === about.name) player.act("release", about, pointer);
  }
}

function press(button, isDown) {
  down[isDown ? "add" : "delete"](ARROWS[button] ?? button);
  play();
}

function frame() {
  play();
  if (game.told.setup) draw(canvas, game.scene(), pointer);
  showPanels(game);
  requestAnimationFrame(frame);
}

addEventListener("keydown", (event) => {
  if (event.target === nameBox || event.ctrlKey || event.metaKey) return;
  if (event.code === "Space" || event.code in ARROWS) event.preventDefault();
  press(event.code, true);
});
addEventListener("keyup", (event) => press(event.code, false));
canvas.addEventListener("mousedown", (event) => press(`Mouse${event.button}`, true));
addEventListener("mouseup", (event) => press(`Mouse${event.button}`, false));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("mousemove", (event) => {
  const box = canvas.getBoundingClientRect();
  const scale = (game.told.setup?.field[0] ?? 0) / box.width;
  pointer = [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
});
// A window that loses the focus never hears the keys come up.
addEventListener("blur", () => {
  down.clear();
  play();
});
nameBox.addEventListener("change", () => {
  game.connection.send({ type: "message", data: { name: nameBox.value } });
  nameBox.blur();
});
frame();
