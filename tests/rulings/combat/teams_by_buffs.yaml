# `team` on an effect.
effects:
  charm:
    tags: [magic]
    duration: 10
    merge: true
    team: caster.team
    on:
      created: {if: "is_ally(owner, caster)", cue: turned}
      destroyed: {if: "is_enemy(owner, caster)", cue: freed}
  madness: {duration: 2, team: none}
  antimagic: {duration: 1, suppress: [magic]}
  cheer: {}
  lured: {duration: 1, team: caster.team}
areas:
  song: {radius: 3, aura: charm}
  lure: {radius: 3, aura: lured, on: {exit: {cue: left}}}
  banner: {radius: 3, follows: true, affects: allies, aura: cheer}
abilities:
  stab: {target: enemy, cooldown: 1, do: {damage: 50}}
actors:
  wolf: {bound: true}
scenarios:
  it_is_read_once_and_holds_from_created_to_destroyed:
    actors: {hero: {team: blue}, witch: {team: red}}
    steps:
      - {apply: charm, from: witch, to: hero}
      - set: {witch.team: "'green'"}
      - expect: {hero.team: "'red'"}
      - wait: 10
      - expect: {hero.team: "'blue'"}
      - expect_cues: [turned, freed]
  a_merge_reads_it_again_and_none_is_no_team:
    actors: {hero: {}, witch: {team: red}, hag: {team: green}}
    steps:
      - {apply: charm, from: witch, to: hero}
      - {apply: charm, from: hag, to: hero}
      - {apply: madness, to: hero}
      - expect: {hero.team: none}
      - wait: 2
      - expect: {hero.team: "'green'"}
      - wait: 8
      - expect: {hero.team: none}
  setting_the_team_meanwhile_sets_its_own:
    actors: {hero: {team: blue}, witch: {team: red}}
    steps:
      - {apply: charm, from: witch, to: hero}
      - set: {hero.team: "'gold'"}
      - expect: {hero.team: "'red'"}
      - {damage: 999, to: hero}
      - expect: {hero.team: "'gold'"}
  bound_summons_and_areas_follow_and_a_dormant_charm_lets_go:
    actors: {hero: {team: blue}, witch: {team: red}}
    steps:
      - {spawn: wolf, from: hero, as: pet}
      - {area: banner, from: hero, at: hero}
      - {apply: charm, from: witch, to: hero}
      - expect: {pet.team: "'red'", "has(witch, 'cheer')": true}
      - {apply: antimagic, to: hero}
      - expect: {hero.team: "'blue'", pet.team: "'blue'", "has(witch, 'cheer')": false}
      - wait: 1
      - expect: {hero.team: "'red'"}
  an_aura_keeps_those_whom_it_has_turned:
    actors: {hero: {team: blue}, siren: {team: red}}
    steps:
      - {area: song, from: siren, at: siren}
      - expect: {hero.team: "'red'"}
      - {move: [9, 0], to: hero}
      - expect: {hero.team: "'blue'"}
  the_area_lets_go_when_its_aura_ends_and_the_team_stays:
    actors: {hero: {team: blue}, siren: {team: red}}
    steps:
      - {area: lure, from: siren, at: siren}
      - {apply: lured, from: siren, to: hero, duration: 5}
      - wait: 1
      - expect_cues: [left]
  the_environment_takes_no_side:
    actors: {siren: {team: red}}
    steps:
      - {area: song, from: siren, at: environment}
      - {apply: lured, from: siren, to: environment}
      - expect: {environment.team: none, len(buffs(environment)): 1}
  a_charm_wins_no_fight:
    actors: {hero: {team: blue, abilities: [stab], plan: [stab]}, witch: {team: red}}
    steps:
      - {apply: charm, from: witch, to: hero}
      - fight: 60
      - expect: {witch.dead: true, time: 11}
