# A monster hunts the hero, and uses whatever it can.

actors:
  monster: {team: monsters, effects: [hunting]}
  grunt:
    is: monster
    title: Grunt
    stats: {max_health: 40, speed: 2.6, power: 7}
    abilities: [claw]
    meta: {colour: "#7cb86a"}
  spitter:
    is: monster
    title: Spitter
    radius: 0.45
    stats: {max_health: 30, speed: 2, power: 6, reach: 8}
    abilities: [spit]
    meta: {colour: "#b5d94c"}
  brute:
    is: monster
    title: Brute
    radius: 0.95
    stats: {max_health: 260, speed: 1.8, power: 22, reach: 1.8}
    abilities: [slam]
    effects: [drummer]
    meta: {colour: "#d9594c"}

abilities:
  claw: {target: enemy, range: 1.5, cooldown: 1, do: {damage: caster.power}}
  spit: {target: enemy, range: 9, cast_time: 0.5, cooldown: 2.2, do: {launch: spit}}
  slam: {target: enemy, range: 2.4, cast_time: 0.8, cooldown: 3, do: [{damage: caster.power}, {apply: stun}, {apply: knocked}]}

projectiles:
  spit:
    meta: {colour: "#b5d94c"}
    speed: 8
    radius: 0.2
    range: 12
    on: {hit: [{damage: caster.power}, {apply: venom}]}

areas:
  drums: {meta: {colour: "#d9594c"}, radius: 4, affects: allies, aura: frenzy}

effects:
  # Toward the hero until it is in `reach`, at a slant if a wall is in the way, and away from whoever it overlaps.
  hunting:
    period: 0.1
    on:
      period:
        - let:
            hero: first(actors())
            is_seen: hero in enemies(owner)
            has_arrived: casting(owner) or is_seen and distance(owner, hero) <= owner.reach
            step: "polar(owner, 0 if has_arrived else 1, angle(owner, hero) + (0 if is_seen else 50))"
        - for: "actors(owner, 1.6)"
          where: it != owner and distance(owner, it) < owner.radius + it.radius
          do: {set: {step: "polar(step, 2, angle(it, owner))"}}
        - walk: "[step.x - owner.x, step.y - owner.y]"
  drummer: {area: drums}
  frenzy:
    title: Frenzy
    description: Moves {modify.speed.increase * 100}% faster.
    meta: {colour: "#d9594c"}
    modify: {speed: {increase: 40%}}
  venom:
    title: Venom
    description: Takes {stacks} a second and moves {-100 * modify.speed.increase}% slower, for {ceil(remaining)} s more.
    meta: {colour: "#b5d94c"}
    tags: debuff
    duration: 6
    period: 1
    merge: {max_stacks: 5}
    modify: {speed: {increase: -6% * stacks}}
    on: {period: {damage: stacks, tags: poison}}
  stun:
    title: Stun
    description: Cannot move or attack.
    meta: {colour: "#ffffff"}
    tags: [debuff, control]
    duration: 0.8
    merge: true
    modify: {speed: {override: 0}}
