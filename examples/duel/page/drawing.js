// Draws a scene on the canvas, in the world's own units.

const GROUND = "#2b3147";
const LINES = "#353c56";
const FOG = "#12141da0";
const INK = "#f0f2f8";
const DARK = "#12141d";

function disc(pen, centre, radius, colour) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function ring(pen, [x, y], radius, colour, width, share = 1) {
  pen.beginPath();
  pen.arc(x, y, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).stroke();
}

function line(pen, from, to, colour, width) {
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round" }).stroke();
}

function write(pen, text, centre, size, colour) {
  pen.save();
  pen.translate(...centre);
  // Browsers round a font's size, so it is drawn large and scaled down.
  pen.scale(size / 20, size / 20);
  Object.assign(pen, { font: "600 20px system-ui", textAlign: "center", textBaseline: "middle", fillStyle: colour });
  pen.fillText(text, 0, 0);
  pen.restore();
}

/** One path, so that where shadows overlap it is no darker. */
function drawFog(pen, { field, sight, walls }, [x, y]) {
  const away = ([px, py]) => [x + (px - x) * 1000, y + (py - y) * 1000];
  pen.fillStyle = FOG;
  pen.beginPath();
  pen.rect(0, 0, ...field);
  pen.moveTo(x + sight, y);
  pen.arc(x, y, sight, 0, 2 * Math.PI, true);
  for (const wall of walls) {
    const turn = (wall[0][0] - x) * (wall[1][1] - y) - (wall[0][1] - y) * (wall[1][0] - x);
    const [a, b] = turn < 0 ? wall : wall.toReversed();
    pen.moveTo(...a);
    for (const corner of [b, away(b), away(a)]) pen.lineTo(...corner);
    pen.closePath();
  }
  pen.fill();
}

function drawActor(pen, { position, radius, colour, name, dead, health, buffs, held, isMine }, degrees) {
  const [x, y] = position;
  if (dead) return ring(pen, position, radius, colour, 0.06);
  const angle = (degrees * Math.PI) / 180;
  disc(pen, [x + radius * Math.cos(angle), y + radius * Math.sin(angle)], 0.2, INK);
  disc(pen, position, radius, colour);
  if (isMine) ring(pen, position, radius, INK, 0.07);
  if (held) ring(pen, position, radius + 0.3, "#c792ff", 0.14, Math.min(1, held));
  const top = y - radius - 0.45;
  line(pen, [x - 0.7, top], [x + 0.7, top], "#000", 0.18);
  line(pen, [x - 0.7, top], [x - 0.7 + (1.4 * health.value) / health.max, top], isMine ? "#69db7c" : "#ff6b6b", 0.18);
  write(pen, name, [x, top - 0.4], 0.42, INK);
  buffs.forEach((buff, index) => {
    const spot = [x + (index - (buffs.length - 1) / 2) * 0.55, y + radius + 0.45];
    disc(pen, spot, 0.25, buff.meta.colour);
    write(pen, buff.stacks > 1 ? String(buff.stacks) : buff.title[0], spot, 0.34, DARK);
  });
}

export function draw(canvas, scene, pointer) {
  const [width, height] = scene.field;
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels) Object.assign(canvas, { width: pixels, height: (pixels * height) / width });
  const pen = canvas.getContext("2d");
  pen.setTransform(pixels / width, 0, 0, pixels / width, 0, 0);
  pen.fillStyle = GROUND;
  pen.fillRect(0, 0, width, height);
  for (let at = 2; at < width; at += 2) {
    line(pen, [at, 0], [at, height], LINES, 0.04);
    line(pen, [0, at], [width, at], LINES, 0.04);
  }
  const me = scene.actors.find((actor) => actor.isMine);
  if (me) drawFog(pen, scene, me.position);
  for (const { position, radius, colour } of scene.areas) {
    disc(pen, position, radius, `${colour}28`);
    ring(pen, position, radius, `${colour}90`, 0.06);
  }
  for (const [from, to] of scene.walls) line(pen, from, to, "#7d86a8", 0.22);
  for (const actor of scene.actors) {
    const aim = (Math.atan2(pointer[1] - actor.position[1], pointer[0] - actor.position[0]) * 180) / Math.PI;
    drawActor(pen, actor, actor.isMine ? aim : actor.facing);
  }
  for (const { position, tail, radius, colour } of scene.shots) {
    line(pen, position, [position[0] + tail[0], position[1] + tail[1]], `${colour}70`, radius);
    disc(pen, position, radius, colour);
  }
  for (const { text, position, age, isMine } of scene.numbers) {
    pen.globalAlpha = 1 - age * age;
    write(pen, text, [position[0] + 1.2, position[1] - 0.4 - 1.4 * age], 0.6, isMine ? "#ff6b6b" : INK);
  }
  pen.globalAlpha = 1;
}
