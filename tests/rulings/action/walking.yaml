# Walking, walls and facing.
stats: {speed: 5, haste: 1}
effects:
  slow: {duration: 1, modify: {speed: {multiply: 0.2}, haste: {multiply: 0.5}}}
  fear: {on: {created: {walk: [-1, 0]}}}
abilities:
  bolt: {target: enemy, cast_time: 1}
  aim: {target: point}
  shout: {}
  skillshot: {target: point, sight: false}
projectiles:
  arrow: {speed: 10, on: {hit: {damage: 15}, destroyed: {if: event.reason == 'blocked', cue: blocked}}}
  bullet: {speed: 1e6, on: {hit: {damage: 15}}}
  seeker: {speed: 10, homing: true, on: {hit: {damage: 15}}}
areas:
  wire: {radius: 0.000001, on: {enter: {cue: in}, exit: {cue: out}}}
  pool: {radius: 2, on: {enter: {cue: in}, exit: {cue: out}}}
  halo: {radius: 2, follows: true, on: {enter: {cue: in}, exit: {cue: out}}}
  wedge: {radius: 10, arc: 90, on: {enter: {cue: in}, exit: {cue: out}}}
  lane: {length: 10, width: 2, touch: true, on: {enter: {cue: in}, exit: {cue: out}}}
  moat: {radius: 2, on: {enter: {move: "toward(target, this, -0.000001)"}}}
actors:
  snail: {walk_speed: 2 * haste}
scenarios:
  a_direction_has_any_length:
    actors: {hero: {}}
    steps:
      - {walk: [30, 40], from: hero}
      - wait: 2
      - expect: {hero.position: [6, 8], hero.velocity: [3, 4]}
      - {walk: none, from: hero}
      - wait: 2
      - expect: {hero.position: [6, 8], hero.velocity: [0, 0]}
  the_speed_is_live:
    actors: {hero: {}, slug: {is: snail}, own: {walk_speed: 4 * haste}}
    steps:
      - {for: "[hero, slug, own]", do: {walk: [1, 0], from: it}}
      - wait: 1
      - {apply: slow, to: "[hero, slug, own]"}
      - wait: 2
      - expect: {hero.x: 11, slug.x: 5, own.x: 10}
  in_an_effect_the_owner_walks:
    actors: {hero: {}, orc: {}}
    steps:
      - {apply: fear, from: orc, to: hero}
      - wait: 1
      - expect: {hero.x: -5, orc.x: 0}
  the_dead_stop_and_the_revived_stand:
    actors: {hero: {}}
    steps:
      - {walk: [1, 0], from: hero}
      - wait: 1
      - {damage: 100, to: hero}
      - wait: 1
      - {revive: 10, to: hero}
      - wait: 1
      - expect: {hero.x: 5}
  a_walker_slides_along_a_wall_and_off_its_end:
    walls: [[[3, -10], [3, 10]]]
    actors: {hero: {radius: 0}}
    steps:
      - {walk: [3, 4], from: hero}
      - wait: 2
      - expect: {hero.position: [3, 8], hero.velocity: [0, 4]}
      - wait: 1.5
      - expect: {hero.position: [6, 14]}
  a_walker_is_wedged_in_a_corner:
    walls: [[[0, 5], [10, 0]], [[0, -5], [10, 0]]]
    actors: {hero: {position: [0, 1]}}
    steps:
      - {walk: [1, 0], from: hero}
      - wait: 100000
      - expect: {8 < hero.x < 10: true, hero.velocity: [0, 0]}
      - {walk: [-1, 0], from: hero}
      - expect: {hero.velocity: [-5, 0]}
  walls_stop_sight_and_projectiles:
    walls: [[[5, -5], [5, 5]]]
    actors: {hero: {team: blue, abilities: [bolt, aim, skillshot]}, orc: {team: red, position: [10, 0]}}
    steps:
      - {use: bolt, from: hero, to: orc, refused: sight}
      - {use: aim, from: hero, to: [9, 0], refused: sight}
      - {use: skillshot, from: hero, to: [9, 0]}
      - {launch: arrow, from: hero, to: orc}
      - wait: 2
      - expect_cues: [blocked]
      - expect: {orc.health: 100, len(enemies(hero)): 0}
  a_walker_enters_an_area_as_it_comes_into_sight:
    walls: [[[1, -5], [1, 0]]]
    actors: {hero: {team: blue}, orc: {team: red, position: [1.8, -5]}}
    steps:
      - {area: pool, from: hero, at: hero}
      - {walk: [0, 1], from: orc}
      - wait: 0.999
      - expect_cues: []
      - wait: 0.002
      - expect_cues: [in]
  borders_are_crossed_at_the_exact_instant:
    actors: {hero: {team: blue}, orc: {team: red}}
    steps:
      - {area: pool, from: hero, at: [7, 0]}
      - {walk: [1, 0], from: orc}
      - wait: 0.99999
      - expect_cues: []
      - wait: 0.00001
      - expect_cues: [in]
      - wait: 0.8
      - expect_cues: []
      - wait: 0.00001
      - expect_cues: [out]
  no_area_is_too_thin_for_any_speed:
    actors: {hero: {team: blue}, orc: {team: red, stats: {speed: 1e6}}}
    steps:
      - {area: wire, from: hero, at: [77.7, 0]}
      - {walk: [1, 0], from: orc}
      - wait: 1
      - expect_cues: [in, out]
  cones_and_strips_are_crossed_too:
    actors: {hero: {team: blue}, orc: {team: red, position: [5, -10]}}
    steps:
      - {area: wedge, from: hero, at: hero, toward: [1, 0]}
      - {area: lane, from: hero, at: hero, toward: [1, 0]}
      - {walk: [0, 1], from: orc}
      - wait: 1
      - expect_cues: [in]
      - wait: 0.7
      - expect_cues: [in]
      - wait: 0.61
      - expect_cues: [out]
      - wait: 0.7
      - expect_cues: [out]
  an_area_that_follows_a_walker_sweeps_over_those_who_stand:
    actors: {hero: {team: blue}, orc: {team: red, position: [52, 0]}}
    steps:
      - {area: halo, from: hero, at: hero}
      - {walk: [1, 0], from: hero}
      - wait: 9.999
      - expect_cues: []
      - wait: 100
      - expect_cues: [in, out]
  one_who_walks_along_an_edge_stays_inside:
    actors: {hero: {team: blue}, orc: {team: red, position: [0, 2]}}
    steps:
      - {area: halo, from: hero, at: hero}
      - do: [{walk: [3, 1], from: hero}, {walk: [3, 1], from: orc}]
      - wait: 1000
      - expect_cues: [in]
  an_area_that_pushes_a_walker_out_never_hangs:
    actors: {hero: {team: blue}, orc: {team: red}}
    steps:
      - {area: moat, from: hero, at: [7, 0]}
      - {walk: [1, 0], from: orc}
      - wait: 1.5
  a_walker_meets_or_dodges_a_projectile:
    actors:
      hero: {team: blue}
      dodger: {team: red, position: [10, 0]}
      unlucky: {team: red, position: [20, -10]}
    steps:
      - {launch: arrow, from: hero, to: [30, 0]}
      - {walk: [0, 1], from: unlucky}
      - wait: 0.5
      - {walk: [0, 1], from: dodger}
      - wait: 3
      - expect: {dodger.health: 100, unlucky.health: 85}
  a_homing_projectile_catches_a_walker:
    actors: {hero: {team: blue}, orc: {team: red, position: [10, 0]}}
    steps:
      - {walk: [0, 1], from: orc}
      - {launch: seeker, from: hero, to: orc}
      - wait: 1.1
      - expect: {orc.health: 100}
      - wait: 0.3
      - expect: {orc.health: 85}
  walking_and_casting_turn_an_actor:
    actors: {hero: {team: blue, abilities: [bolt, aim, shout], facing: 45}, orc: {team: red, position: [-3, 0]}}
    steps:
      - {use: shout, from: hero}
      - expect: {hero.facing: 45, orc.facing: 0}
      - {use: aim, from: hero, to: [0, -2]}
      - expect: {hero.facing: -90}
      - {use: bolt, from: hero, to: orc}
      - expect: {hero.facing: 180}
      - {walk: [0, 1], from: hero}
      - {walk: none, from: hero}
      - expect: {hero.facing: 90}
      - {set: {hero.facing: 30}}
      - {add: {hero.facing: 15}}
      - expect: {hero.facing: 45}
  angles:
    actors: {hero: {facing: 90, radius: 2}, orc: {position: [3, -3]}}
    steps:
      - expect:
          "angle(hero, orc)": -45
          "bearing(hero, orc)": 135
          "bearing(orc, hero)": 135
          "polar(orc, 2, 90)": [3, -1]
          sin(30): 0.5
          cos(180): -1
          hero.radius: 2
