stats:
  speed: {base: 5.5, min: 0}
  power: 12
  max_health: 120

pools:
  health: {max: max_health, round: nearest}
  mana: {max: 100, regen: 9, visible: owner}

actors:
  mage: {radius: 0.55, abilities: [firebolt, lance, sprint, frost_field, ward]}

# `meta.button` is a mouse button or a key, as the browser names it.
abilities:
  firebolt:
    title: Firebolt
    description: Deals {caster.power} damage, and burns.
    meta: {colour: "#ff8a3d", button: Mouse0}
    target: point
    sight: false
    cooldown: 0.45
    do: {launch: firebolt}
  lance:
    title: Lance
    description: Hold to charge for up to a second, and release to throw. Costs {cost.mana} mana.
    meta: {colour: "#c792ff", button: Mouse2, held: true}
    target: point
    sight: false
    hold: {min: 0.2}
    cost: {mana: 20}
    cooldown: 3
    do: {launch: lance, with: {force: "caster.power * (1 + 2 * min(held, 1))"}}
  sprint:
    title: Sprint
    description: Run faster for {effects.sprint.duration} s. Costs {cost.mana} mana.
    meta: {colour: "#69db7c", button: Space}
    target: self
    concurrent: true
    cost: {mana: 15}
    cooldown: 5
    do: {apply: sprint}
  frost_field:
    title: Frost Field
    description: Slows enemies on the ice for {areas.frost.duration} s. Costs {cost.mana} mana.
    meta: {colour: "#6fd3ff", button: KeyQ}
    target: point
    sight: false
    cost: {mana: 30}
    cooldown: 7
    do: {area: frost}
  ward:
    title: Ward
    description: Absorbs {effects.ward.shield} damage, and ends burns. Costs {cost.mana} mana.
    meta: {colour: "#ffe066", button: KeyE}
    target: self
    concurrent: true
    cost: {mana: 25}
    cooldown: 9
    do: [{remove: debuff}, {apply: ward}]

projectiles:
  firebolt:
    meta: {colour: "#ff8a3d"}
    speed: 16
    radius: 0.22
    range: 16
    on: {hit: [{damage: caster.power, tags: fire}, {apply: burn}]}
  lance:
    meta: {colour: "#c792ff"}
    speed: 26
    radius: 0.3
    range: 26
    vars: {force: 0}
    on: {hit: [{damage: force}, {apply: knocked, with: {away: "polar(recipient, 2, angle(caster, recipient))"}}]}

areas:
  frost:
    meta: {colour: "#6fd3ff"}
    radius: 2.6
    duration: 4
    period: 0.5
    aura: chill
    on: {period: {damage: caster.power / 4, tags: frost}}

effects:
  sprint:
    title: Sprint
    meta: {colour: "#69db7c"}
    duration: 1.5
    modify: {speed: {increase: 70%}}
  burn:
    title: Burn
    meta: {colour: "#ff8a3d"}
    tags: debuff
    duration: 3
    period: 1
    merge: {max_stacks: 3}
    on: {period: {damage: stacks, tags: fire}}
  chill:
    title: Chill
    meta: {colour: "#6fd3ff"}
    modify: {speed: {multiply: 55%}}
  ward:
    title: Ward
    meta: {colour: "#ffe066"}
    duration: 4
    shield: 3 * caster.power
  knocked:
    vars: {away: owner.position}
    motion: {to: away, speed: 14}
