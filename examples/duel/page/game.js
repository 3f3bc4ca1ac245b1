// What there is to draw: the server's tables, the player's predictions, and corrections that fade out.

import { Player } from "./player.js";
import { firstHit } from "./walls.js";
import { actorAt, Connection, poolAt, timeLeft } from "./wire.js";

// A correction loses two thirds of itself in this many seconds, unless it is so far that it must be a respawn.
const GLIDE_SECONDS = 0.1;
const FARTHEST_GLIDE = 4;
const FLOAT_SECONDS = 0.9;

export class Game {
  constructor(url) {
    this.connection = new Connection(url, (message, apply) => this.receive(message, apply));
    this.start();
  }

  start() {
    this.player = new Player(this.connection);
    // The host's own messages fill these.
    this.told = { setup: null, score: [], winner: null };
    this.glides = new Map();
    this.numbers = [];
  }

  receive(message, apply) {
    if (message.type === "snapshot") this.start();
    const before = Object.keys(this.connection.tables.actors).map((id) => ({ id, shown: this.position(id) }));
    apply();
    for (const answer of message.answers ?? []) this.player.takeAnswer(answer);
    for (const data of message.messages ?? []) Object.assign(this.told, data);
    this.glides.clear();
    for (const { id, shown } of before) {
      if (!this.connection.tables.actors[id]) continue;
      const offset = this.position(id).map((part, index) => shown[index] - part);
      if (Math.hypot(...offset) < FARTHEST_GLIDE) this.glides.set(id, { offset, since: this.connection.now });
    }
    for (const hit of message.hits ?? []) this.showHit(hit);
  }

  showHit({ target, amount, absorbed }) {
    const id = String(target.actor);
    if (!this.connection.tables.actors[id]) return;
    const text = amount ? `-${amount}` : `(${absorbed ?? 0})`;
    this.numbers.push({ text, isMine: id === this.player.id, position: this.position(id), since: this.connection.now });
  }

  position(id) {
    const { now, tables } = this.connection;
    const exact = id === this.player.id ? this.player.positionAt(this.player.time) : actorAt(tables.actors[id], now);
    const { offset, since } = this.glides.get(id) ?? { offset: [0, 0], since: now };
    return exact.map((part, index) => part + offset[index] * Math.exp((since - now) / GLIDE_SECONDS));
  }

  actors() {
    const { now, tables, effects } = this.connection;
    const seated = Object.entries(tables.actors).filter(([id]) => id !== "0");
    return seated.map(([id, actor]) => {
      const isMine = id === this.player.id;
      const buffs = Object.values(actor.buffs ?? {}).map(([effect, stacks = 1]) => ({ ...effects[effect], stacks }));
      return {
        isMine,
        name: this.told.score.find((seat) => String(seat.actor) === id)?.name ?? actor.title,
        colour: actor.meta[0].colour,
        position: this.position(id),
        radius: actor.radius,
        facing: actor.facing ?? 0,
        dead: actor.dead ?? false,
        health: poolAt(actor.pools.health, now),
        buffs: buffs.filter((buff) => buff.meta?.colour),
        held: isMine ? this.player.holding?.seconds : actor.cast && now - actor.cast[2],
      };
    });
  }

  /** The player's own shots are as far ahead as the player, and fly from the moment of the click. */
  shots() {
    const { player, connection } = this;
    const real = Object.values(connection.tables.projectiles).map((shot) => {
      const time = String(shot.caster) === player.id ? player.time : connection.now;
      return { ...shot, flown: Math.min(shot.range, (time - shot.since) * shot.speed) };
    });
    const launches = player.casts.filter(({ about }) => about.shot);
    const predicted = launches.map(({ about, from, heading, time }) => {
      return { ...about.shot, start: from, direction: heading, flown: (connection.now - time) * about.shot.speed };
    });
    return [...real, ...predicted]
      .filter(({ start, direction, flown }) => flown < firstHit(connection.walls, start, direction).distance)
      .map(({ name, radius, start, direction, flown }) => ({
        colour: this.told.setup.colours[name],
        position: start.map((part, index) => part + direction[index] * flown),
        tail: direction.map((part) => -part * Math.min(flown, 1.2)),
        radius,
      }));
  }

  scene() {
    const { now, tables, walls } = this.connection;
    const { field, sight, colours } = this.told.setup;
    this.numbers = this.numbers.filter(({ since }) => now < since + FLOAT_SECONDS);
    const areas = Object.values(tables.areas).filter((area) => timeLeft(area.timer ?? null, now) > 0);
    return {
      field,
      sight,
      walls,
      actors: this.actors(),
      shots: this.shots(),
      areas: areas.map(({ name, at, radius }) => ({ colour: colours[name], position: at, radius })),
      numbers: this.numbers.map((number) => ({ ...number, age: (now - number.since) / FLOAT_SECONDS })),
    };
  }
}
