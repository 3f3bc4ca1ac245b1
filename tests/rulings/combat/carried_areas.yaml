# `area` on an effect, `reoffer`, and auras that merge.
stats: {defence: 0}
effects:
  devotion: {area: halo, merge: true, while: owner.health > 20}
  oath: {is: devotion, survives_death: true}
  guard: {merge: true, modify: {defence: {add: level}}}
  twofold: {merge: {max_stacks: 2}, modify: {defence: {add: 1}}}
  personal: {merge: {per: caster}, modify: {defence: {add: 10}}}
  chill: {duration: 2, tags: [cold]}
  warm: {duration: 3, immune: [cold]}
areas:
  halo: {radius: 3, affects: allies, aura: guard}
  drums: {radius: 3, affects: all, aura: twofold}
  totem: {radius: 3, affects: all, aura: personal}
  frost: {radius: 3, affects: all, aura: chill, reoffer: 1}
scenarios:
  it_follows_its_owner_who_is_its_caster:
    actors: {paladin: {team: blue}, squire: {team: blue, position: [10, 0]}, god: {team: red}}
    steps:
      - {apply: devotion, from: god, to: paladin, level: 2}
      - expect: {paladin.defence: 2, squire.defence: 0, first(areas()).caster: paladin}
      - {move: [9, 0], to: paladin}
      - expect: {squire.defence: 2}
      - {apply: devotion, to: paladin, level: 3}
      - expect: {squire.defence: 3, len(areas()): 1}
      - {remove: devotion, to: paladin}
      - expect: {squire.defence: 0, len(areas()): 0}
  it_goes_with_dormancy_and_comes_back_with_waking:
    actors: {paladin: {effects: [devotion]}}
    steps:
      - {damage: 90, to: paladin}
      - expect: {len(areas()): 0}
      - {heal: 50, to: paladin}
      - expect: {len(areas()): 1, paladin.defence: 1}
  it_goes_at_a_death_and_comes_back_with_a_revival:
    actors: {a: {effects: [devotion]}, b: {}}
    steps:
      - {apply: oath, to: b}
      - {damage: 999, to: [a, b]}
      - expect: {len(areas()): 0}
      - {revive: 50, to: [a, b]}
      - expect: {len(areas()): 2, a.defence: 1, b.defence: 1}
  one_that_is_ended_stays_away:
    actors: {a: {effects: [devotion]}}
    steps:
      - end: areas()
      - {damage: 1, to: a}
      - expect: {len(areas()): 0}
  only_the_oldest_auras_are_active:
    actors: {a: {}, b: {}}
    steps:
      - {for: range(3), do: {area: drums, at: a}}
      - expect: {a.defence: 2, "len(buffs(a, 'twofold'))": 3}
      - end: first(areas())
      - expect: {a.defence: 2}
      - {apply: twofold, to: a}
      - expect: {a.defence: 3}
      - {for: "[a, a, b]", do: {area: totem, from: it, at: a}}
      - expect: {a.defence: 23}
  an_aura_is_offered_again_with_no_gap:
    actors: {a: {}, b: {effects: [warm]}}
    steps:
      - {area: frost, at: a}
      - {remove: chill, to: a}
      - wait: 0.5
      - expect: {"has(a, 'chill')": false}
      - wait: 0.5
      - expect: {"has(a, 'chill')": true, "has(b, 'chill')": false}
      - wait: 2
      - expect: {"remaining(a, 'chill')": 2, "has(b, 'chill')": true, len(buffs(a)): 1}
