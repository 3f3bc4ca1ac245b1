# The rarer cases of projectiles.
projectiles:
  bolt: {speed: 10, range: 30, on: {hit: {damage: 10}}}
  mine: {speed: 0, range: 1, on: {hit: {damage: 10}}}
  seeker: {speed: 10, homing: true, on: {destroyed: {if: event.reason == 'lost', cue: lost}}}
  dud: {speed: 10, on: {destroyed: {damage: 10}}}
scenarios:
  a_turned_bolt_may_hit_its_old_caster_on_the_way_past:
    actors: {mage: {team: red}, ninja: {team: blue, position: [20, 0]}}
    steps:
      - {launch: bolt, from: mage, to: ninja}
      - wait: 1
      - {redirect: projectiles(), to: [-5, 0], from: ninja}
      - wait: 2
      - expect: {mage.health: 90}
  stepping_onto_a_projectile_hits_before_the_call_returns:
    actors: {sapper: {team: red}, orc: {team: blue, position: [9, 9]}}
    steps:
      - {launch: mine, from: sapper, at: [3, 0], to: [4, 0]}
      - wait: 5
      - {move: [3, 0.4], to: orc}
      - expect: {orc.health: 90}
  a_missile_sent_after_the_dead_is_lost_at_once:
    actors: {mage: {team: red}, orc: {team: blue, position: [9, 0]}}
    steps:
      - {damage: 100, to: orc}
      - {launch: seeker, from: mage, to: orc}
      - expect_cues: [lost]
  a_point_is_nobody_to_damage:
    actors: {mage: {}}
    steps:
      - {launch: dud, from: mage, to: [1, 0]}
      - wait: 1
      - expect: {mage.health: 100, len(projectiles()): 0}
