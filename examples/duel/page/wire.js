// The connection, and the world as the server tells it. docs/wire-format.md describes every message and field.

const TABLES = ["actors", "own", "projectiles", "areas"];
// The quickest message in this many seconds sets the clock.
const CLOCK_WINDOW = 2;

const realTime = () => performance.now() / 1000;

function patched(old, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const result = Object.assign(Object.create(null), Array.isArray(old) ? null : old);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = patched(result[key], value);
  }
  return result;
}

export class Connection {
  /** `onMessage(message, apply)` must call `apply()`, and so can compare the world before and after. */
  constructor(url, onMessage) {
    this.url = url;
    this.onMessage = onMessage;
    this.trouble = "connecting";
    this.forget();
    this.open();
  }

  forget() {
    this.tables = Object.fromEntries(TABLES.map((name) => [name, {}]));
    this.effects = {};
    this.offsets = [];
    this.now = 0;
  }

  get walls() {
    return this.tables.actors[0]?.walls ?? [];
  }

  open() {
    const socket = (this.socket = new WebSocket(this.url));
    let again = true;
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", protocol: 1, revision: 1, content: null }));
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      if (message.type !== "close") return this.receive(message);
      again = ["shutdown", "backlog"].includes(message.code);
      this.trouble = message.reason;
    };
    socket.onclose = () => {
      if (!again) return;
      this.trouble = "no connection; trying again";
      setTimeout(() => this.open(), 1000);
    };
  }

  receive(message) {
    if (message.type === "snapshot") {
      this.forget();
      this.trouble = null;
    }
    const heard = realTime();
    this.offsets = this.offsets.filter((old) => old.heard > heard - CLOCK_WINDOW);
    this.offsets.push({ heard, offset: message.time - heard });
    this.tick();
    this.onMessage(message, () => {
      for (const name of TABLES) this.tables[name] = patched(this.tables[name], message[name] ?? {});
      Object.assign(this.effects, message.effects);
    });
  }

  /** Bring `now`, the server's time, up to date. It never runs backwards. */
  tick() {
    if (!this.trouble) this.now = Math.max(this.now, ...this.offsets.map(({ offset }) => realTime() + offset));
  }

  send(message) {
    if (!this.trouble) this.socket.send(JSON.stringify(message));
  }
}

export function timeLeft(timer, time) {
  if (timer === null) return Infinity;
  const [left, since, rate] = Array.isArray(timer) ? timer : [timer, 0, 1];
  return Math.max(0, left - (time - since) * rate);
}

export function poolAt([value, max, min = 0, rate = 0, since = 0], time) {
  return { value: Math.max(min, Math.min(max, value + rate * (time - since))), max };
}

export function statOf(actor, name) {
  return [actor.stats[name]].flat()[0];
}

export function actorAt({ position: [x, y], course }, time) {
  const [vx, vy, since, until] = course ?? [0, 0, 0];
  const seconds = Math.min(time, until ?? Infinity) - since;
  return [x + vx * seconds, y + vy * seconds];
}
