# A top-level clock measures every length of time but cast times and flights.
clock: turn.end
effects:
  poison: {duration: 2, period: 1, on: {period: {damage: 5}}}
  flash: {duration: 2, clock: seconds}
  blessing: {}
  riposte: {on: {damage.taken: {cooldown: 1, do: {damage: 3, to: event.source}}}}
  flinch: {on: {damage.taken: {cooldown: 1, clock: seconds, do: {damage: 3, to: event.source}}}}
  jolt: {do: {damage: 1}}
abilities:
  smite: {target: enemy, cooldown: 1, cast_time: 2, do: {launch: bolt}}
  potion: {lockout: {potions: 1}}
  sip: {lockout: {sips: {time: 1, clock: seconds}}}
  bomb: {do: [{after: 1, do: {damage: 30}}, {after: 1, clock: seconds, do: {damage: 1}}, {after: 0, do: {damage: 2}}]}
  call_wolf: {do: {spawn: wolf, duration: 1}}
  drain: {target: enemy, channel: {duration: 2, period: 1}, on: {period: {damage: 4}}}
projectiles:
  bolt: {speed: 1, on: {hit: {apply: jolt}}}
areas:
  shrine: {radius: 1, duration: 3, affects: all, aura: blessing, linger: 1}
  fog: {radius: 1, clock: seconds, affects: all, aura: blessing, linger: 1}
actors:
  wolf: {}
scenarios:
  durations_and_periods:
    actors: {orc: {effects: [poison, flash]}}
    steps:
      - {apply: blessing, to: orc, duration: 1}
      - {wait: 10}
      - expect: {orc.health: 100, len(buffs(orc)): 2}
      - {emit: turn.end, to: [orc, orc]}
      - expect: {orc.health: 90, len(buffs(orc)): 0}
  cooldowns_but_not_cast_times_or_flights:
    actors: {hero: {abilities: [smite]}, orc: {position: [3, 0]}}
    steps:
      - {use: smite, from: hero, to: orc}
      - {wait: 10}
      - expect: {orc.health: 99}
      - {use: smite, from: hero, to: orc, refused: cooldown}
      - {emit: turn.end, to: hero}
      - {use: smite, from: hero, to: orc}
  cooldowns_of_handlers:
    actors: {hero: {effects: [riposte, flinch]}, orc: {}}
    steps:
      - {damage: 1, from: orc, to: hero}
      - {wait: 10}
      - {damage: 1, from: orc, to: hero}
      - expect: {orc.health: 91}
      - {emit: turn.end, to: hero}
      - {damage: 1, from: orc, to: hero}
      - expect: {orc.health: 88}
  lockouts:
    actors: {hero: {abilities: [potion, sip]}}
    steps:
      - {use: potion, from: hero}
      - {use: sip, from: hero}
      - {wait: 10}
      - {use: sip, from: hero}
      - {use: potion, from: hero, refused: cooldown}
      - {emit: turn.end, to: hero}
      - {use: potion, from: hero}
  delays_and_summons:
    actors: {hero: {team: blue, abilities: [bomb, call_wolf]}}
    steps:
      - {use: bomb, from: hero}
      - {use: call_wolf, from: hero}
      - {wait: 10}
      - expect: {hero.health: 97, len(allies(hero)): 2}
      - {emit: turn.end, to: allies(hero)}
      - expect: {hero.health: 67, len(allies(hero)): 1}
  channels:
    actors: {hero: {abilities: [drain]}, orc: {}}
    steps:
      - {use: drain, from: hero, to: orc}
      - {wait: 10}
      - {emit: turn.end, to: hero}
      - expect: {orc.health: 96, casting(hero): true}
      - {emit: turn.end, to: hero}
      - expect: {orc.health: 92, casting(hero): false}
  an_aura_lingers_for_its_owners_turns:
    actors: {priest: {position: [9, 9]}, orc: {}}
    steps:
      - {area: shrine, at: orc, from: priest}
      - {move: [5, 0], to: orc}
      - {move: [0, 0], to: orc}
      - {emit: turn.end, to: orc}
      - {move: [5, 0], to: orc}
      - {wait: 10}
      - {emit: turn.end, to: priest}
      - expect: {"has(orc, 'blessing')": true}
      - {emit: turn.end, to: orc}
      - expect: {"has(orc, 'blessing')": false}
  an_area_in_seconds_lingers_in_seconds:
    actors: {orc: {}}
    steps:
      - {area: fog, at: orc}
      - {move: [5, 0], to: orc}
      - {wait: 1}
      - expect: {"has(orc, 'blessing')": false}
