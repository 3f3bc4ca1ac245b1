# Save this file while the game runs, and the change is in force at once.

actors:
  hero:
    title: Hero
    team: heroes
    radius: 0.55
    stats: {max_health: 160, speed: 5.5, power: 12}
    abilities: [firebolt, lance, dash, ward, halo, frost_field]
    meta: {colour: "#f4e3b2"}

abilities:
  firebolt:
    title: Firebolt
    description: >-
      Bursts for {areas.blast.force} damage, and burns for {effects.burn.heat} a second,
      up to {effects.burn.merge.max_stacks} times over.
    meta: {colour: "#ff8a3d"}
    target: point
    sight: false
    cooldown: 0.45
    blocked_by: control
    do: {launch: firebolt}
  lance:
    title: Lance
    description: >-
      Hold for up to a second, and let go. Pierces for {caster.power} to {4 * caster.power} damage, and knocks back.
      Costs {cost.mana} mana.
    meta: {colour: "#ff6bd6"}
    target: point
    sight: false
    hold: true
    cost: {mana: 15}
    cooldown: 2
    blocked_by: control
    do: {launch: lance, with: {charge: "min(1, held)"}}
  dash:
    title: Dash
    description: Leaps toward the pointer, and takes no damage on the way.
    meta: {colour: "#f4e3b2"}
    target: point
    sight: false
    concurrent: true
    cooldown: 2.5
    queue: 0.2
    blocked_by: control
    do: {apply: dashing, to: caster, with: {goal: "toward(caster, target, 5)"}}
  frost_field:
    title: Frost Field
    description: >-
      Ices the ground for {areas.frost.duration} s. Enemies on it move at {effects.chill.modify.speed.multiply * 100}%
      and take {areas.frost.bite} every {areas.frost.period} s. Costs {cost.mana} mana.
    meta: {colour: "#6fd3ff"}
    target: point
    range: 12
    cost: {mana: 30}
    cooldown: 5
    blocked_by: control
    do: {area: frost}
  ward:
    title: Ward
    description: Absorbs {effects.ward.shield} damage within {effects.ward.duration} s. Costs {cost.mana} mana.
    meta: {colour: "#ffe066"}
    target: self
    cost: {mana: 25}
    cooldown: 9
    do: [{remove: debuff}, {apply: ward}]
  halo:
    title: Halo
    description: >-
      For {effects.halo.duration} s, enemies within {areas.halo.radius} take {effects.exposed.extra * 100}% more damage,
      and two blades circle you. Costs {cost.mana} mana.
    meta: {colour: "#c792ff"}
    target: self
    cost: {mana: 35}
    cooldown: 12
    blocked_by: control
    do: {apply: halo}

projectiles:
  firebolt:
    meta: {colour: "#ff8a3d"}
    speed: 16
    radius: 0.25
    range: 16
    on: {hit: {area: blast}}
  lance:
    meta: {colour: "#ff6bd6"}
    vars: {charge: 0}
    speed: 14 + 16 * charge
    radius: 0.15 + 0.25 * charge
    range: 30
    pierce: inf
    on:
      hit:
        - damage: caster.power * (1 + 3 * charge)
        - {apply: knocked, with: {far: 1 + 3 * charge}}
  blade:
    meta: {colour: "#c792ff"}
    orbit: {radius: 2, period: 1.2}
    duration: 6
    radius: 0.3
    pierce: inf
    rehit: 0.5
    on: {hit: {damage: caster.power / 2}}

areas:
  blast:
    radius: 1.3
    touch: true
    vars: {force: caster.power}
    do: [{damage: force, tags: fire}, {apply: burn}, {cue: burst, to: this.position}]
  frost:
    meta: {colour: "#6fd3ff"}
    radius: 3
    duration: 4
    period: 0.5
    aura: chill
    linger: 1
    vars: {bite: caster.power / 4}
    on: {period: {damage: bite, tags: frost}}
  halo: {meta: {colour: "#c792ff"}, radius: 4, aura: exposed}

effects:
  dashing:
    vars: {goal: "[0, 0]"}
    motion: {to: goal, speed: 25}
    on: {damage.in: cancel}
  burn:
    title: Burn
    description: Burns for {heat * stacks} a second for {duration} s.
    meta: {colour: "#ff8a3d"}
    tags: debuff
    duration: 4
    period: 1
    merge: {max_stacks: 3}
    vars: {heat: caster.power / 4}
    on: {period: {damage: heat * stacks, tags: fire}}
  chill:
    title: Chill
    description: Moves at {modify.speed.multiply * 100}% speed.
    meta: {colour: "#6fd3ff"}
    strongest: {group: slow, by: 1}
    modify: {speed: {multiply: 40%}}
  ward:
    title: Ward
    description: Absorbs {shield} more damage.
    meta: {colour: "#ffe066"}
    duration: 6
    shield: 4 * caster.power
  halo:
    title: Halo
    description: Enemies within {areas.halo.radius} are exposed.
    meta: {colour: "#c792ff"}
    duration: 6
    area: halo
    on: {created: [{launch: blade}, {launch: blade, angle: 180}]}
  exposed:
    title: Exposed
    description: Takes {extra * 100}% more damage.
    meta: {colour: "#c792ff"}
    vars: {extra: 50%}
    on: {damage.in: {set: {event.amount: event.amount * (1 + extra)}}}
