# The starting points that the editor offers for a new definition, by its section.
# Each holds the new definition, and any others that it needs, under their sections. `$areas` is the name of the one in `areas`.

effects:
  Damage over time:
    about: Hurts every second, and stacks up to three times.
    effects: {tags: [debuff], duration: 4, period: 1, merge: {max_stacks: 3}, on: {period: [{damage: 3 * stacks}]}}
  Healing over time:
    about: Heals every second. Applying it again refreshes it.
    effects: {tags: [buff], duration: 6, period: 1, merge: true, on: {period: [{heal: 4}]}}
  Shield:
    about: Absorbs damage until it is used up or runs out.
    effects: {tags: [buff], duration: 6, merge: true, shield: 30}
  Stun:
    about: Interrupts a cast, and stops abilities that are `blocked_by` its tag.
    effects: {tags: [debuff.control], duration: 2, merge: true, on: {created: [{interrupt: true}]}}
  Knockback:
    about: Pushes its owner away from the caster, and hurts it if a wall is in the way.
    effects:
      motion: {to: "toward(owner, caster, -4)", speed: 20}
      on: {destroyed: [{if: event.reason == 'blocked', damage: 10}]}
  Aura:
    about: Hurts the enemies around its owner every second. The area is made too.
    effects: {tags: [buff], duration: 8, merge: true, area: $areas}
    areas: {radius: 3, period: 1, on: {period: [{damage: 4}]}}
  Damage reduction:
    about: Its owner takes a quarter less damage.
    effects: {tags: [buff], duration: 8, merge: true, on: {damage.in: [{set: {event.amount: event.amount * 75%}}]}}

abilities:
  Strike:
    about: Hits a nearby enemy at once.
    abilities: {target: enemy, range: 2, cooldown: 3, do: [{damage: 10}]}
  Heal:
    about: Heals an ally after a cast time.
    abilities: {target: ally, cast_time: 1.5, cooldown: 6, do: [{heal: 20}]}
  Missile:
    about: Launches a projectile, which is made too.
    abilities: {target: enemy, cast_time: 1, cooldown: 4, do: [{launch: $projectiles}]}
    projectiles: {speed: 15, on: {hit: [{damage: 15}]}}
  Delayed blast:
    about: Hits an area a moment after the cast. The area is made too.
    abilities: {target: point, cast_time: 1, cooldown: 10, do: [{after: 1, do: [{area: $areas}]}]}
    areas: {radius: 3, do: [{damage: 25}]}
  Channel:
    about: Hurts an enemy again and again while the caster stays busy.
    abilities: {target: enemy, cooldown: 8, channel: {duration: 3, period: 0.5}, on: {period: [{damage: 4}]}}
  Charged shot:
    about: Is held for up to a second, and hits harder for it.
    abilities: {target: enemy, hold: {max: 1}, recovery: 0.3, do: [{damage: 10 + 20 * held}]}
  Dash:
    about: Carries the caster 4 toward a point. The effect that moves it is made too.
    abilities:
      target: point
      sight: false
      cooldown: 6
      do: [{apply: $effects, to: caster, with: {goal: "toward(caster, target, 4)"}}]
    effects: {vars: {goal: owner}, motion: {to: goal, speed: 20}}

projectiles:
  Piercing bolt:
    about: Flies straight, through up to three enemies.
    projectiles: {speed: 20, range: 15, pierce: 3, on: {hit: [{damage: 10}]}}
  Homing missile:
    about: Follows its target until it hits.
    projectiles: {speed: 8, homing: true, on: {hit: [{damage: 20}]}}

areas:
  Blast:
    about: Hurts the enemies inside, once.
    areas: {radius: 3, do: [{damage: 20}]}
  Burning ground:
    about: Hurts the enemies inside every second.
    areas: {radius: 3, duration: 5, period: 1, on: {period: [{damage: 5}]}}
  Aura:
    about: Follows an actor, and gives nearby allies an effect, which is made too.
    areas: {radius: 5, affects: allies, follows: true, aura: $effects}
    effects: {tags: [buff], period: 1, on: {period: [{heal: 2}]}}

scenarios:
  Duel:
    about: Two actors on opposing teams, and a fight.
    scenarios: {actors: {hero: {team: blue}, foe: {team: red, position: [5, 0]}}, steps: [{fight: 60}]}
