// The player's own actor, shown as it will be when an input that is sent now reaches the server: as the server last
// had it, with the unanswered inputs played on top.

import { step, unit } from "./walls.js";
import { actorAt, poolAt, statOf, timeLeft } from "./wire.js";

const STEP_SECONDS = 0.01;
const LAGS_KEPT = 9;

export class Player {
  constructor(connection) {
    this.connection = connection;
    this.lastId = 0;
    this.pending = [];
    this.lags = [0];
  }

  get id() {
    return Object.keys(this.connection.tables.own)[0];
  }

  get actor() {
    return this.connection.tables.actors[this.id];
  }

  get own() {
    return this.connection.tables.own[this.id];
  }

  /** The usual time that an input takes. An input that is still unanswered has taken at least its age. */
  get lead() {
    const usual = this.lags.toSorted((a, b) => a - b)[this.lags.length >> 1];
    return this.lags.length > 1 || !this.pending.length ? usual : this.connection.now - this.pending[0].time;
  }

  get time() {
    return this.connection.now + this.lead;
  }

  send(type, fields, more = {}) {
    const input = { type, id: ++this.lastId, time: this.connection.now, actor: Number(this.id), ...fields };
    this.connection.send(input);
    this.pending.push({ ...input, ...more });
  }

  takeAnswer({ id, arrived }) {
    const input = this.pending.find((input) => input.id === id);
    if (input) this.lags = [...this.lags.slice(1 - LAGS_KEPT), Math.max(0, arrived - input.time)];
    this.pending = this.pending.filter((other) => other !== input);
  }

  /** The unanswered inputs that pay for an ability and make it take effect. */
  get casts() {
    return this.pending.filter((input) => input.about && input.type === (input.about.held ? "release" : "use"));
  }

  get direction() {
    return this.pending.findLast((input) => input.type === "walk")?.direction ?? this.own.walk ?? [0, 0];
  }

  /** The ability that is being held, and for how long it has been. */
  get holding() {
    const last = this.pending.findLast((input) => input.about?.held);
    if (last) return last.type === "use" ? { name: last.ability, seconds: this.connection.now - last.time } : null;
    const [, name, since] = this.actor.cast ?? [];
    return name ? { name, seconds: this.time - since } : null;
  }

  get mana() {
    const { value, max } = poolAt(this.own.pools.mana, this.time);
    return { value: this.casts.reduce((left, input) => left - input.about.cost, value), max };
  }

  cooldown(about) {
    const last = this.casts.findLast((input) => input.about === about);
    if (last) return Math.max(0, last.time + about.cooldown - this.connection.now);
    const [, timer = 0] = this.actor.cooldowns?.[about.name] ?? [];
    return timeLeft(timer, this.time);
  }

  canUse(about) {
    const isBusy = about.aimed && this.holding;
    return !this.actor.dead && !isBusy && this.cooldown(about) === 0 && this.mana.value >= about.cost;
  }

  positionAt(until) {
    const { actor, lead, connection } = this;
    if (actor.dead || this.own.carried) return actorAt(actor, until);
    // Whatever the server did before `now`, it has told us.
    let time = Math.min(connection.now, until, ...this.pending.map((input) => input.time + lead));
    let position = actorAt(actor, time);
    while (time < until) {
      const arrived = this.pending.filter((input) => input.time + lead <= time);
      const next = this.pending[arrived.length];
      const end = Math.min(until, time + STEP_SECONDS, next ? next.time + lead : Infinity);
      const direction = arrived.findLast((input) => input.type === "walk")?.direction ?? this.own.walk ?? [0, 0];
      const speed = arrived.reduce((speed, input) => speed * (input.about?.haste ?? 1), statOf(actor, "speed"));
      position = step(connection.walls, position, direction, speed * (end - time), actor.radius);
      time = end;
    }
    return position;
  }

  walk(keys) {
    const direction = unit(keys);
    const isNew = direction.some((part, index) => Math.abs(part - this.direction[index]) > 1e-6);
    // The first is sent in any case, to measure the lead.
    if ((isNew && !this.actor.dead) || this.lastId === 0) this.send("walk", { direction });
  }

  /** Send a `use` or a `release`. */
  act(type, about, pointer) {
    const from = this.positionAt(this.time);
    const heading = unit([pointer[0] - from[0], pointer[1] - from[1]]);
    this.send(type, { ability: about.name, target: about.aimed ? pointer : null }, { about, from, heading });
  }
}
