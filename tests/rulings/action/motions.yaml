# A motion carries its owner to a point or after an actor.
stats: {speed: 5, pace: 10}
effects:
  reporter:
    on:
      buff.lost:
        - {if: event.reason == 'arrived', cue: arrived}
        - {if: event.reason == 'blocked', cue: blocked}
        - {if: event.reason == 'lost', cue: lost}
  dash: {motion: {to: [10, 0], speed: 20}}
  paced: {motion: {to: [100, 0], speed: owner.pace}}
  quick: {duration: 1, modify: {pace: {multiply: 2}, speed: {multiply: 2}}}
  north: {motion: {to: "point(owner.x, 2)", speed: 2}}
  knocked: {motion: {to: "toward(owner, caster, -6)", speed: 30}}
  chase: {motion: {to: caster, speed: 10, within: 1}}
  cling: {motion: {to: caster, speed: 10, within: 1, stay: true}}
  phase: {motion: {to: [10, 0], speed: 20, through_walls: true}}
  brief: {duration: 0.25, motion: {to: [10, 0], speed: 20}}
  tired: {while: owner.health > 50, motion: {to: [10, 0], speed: 1}}
  shove: {merge: true, motion: {to: "point(owner.x + 4, 0)", speed: 4}}
  stay_behind: {survives_death: true, motion: {to: [10, 0], speed: 1}}
rules: [reporter]
scenarios:
  it_arrives_exactly:
    actors: {hero: {}}
    steps:
      - {apply: dash, to: hero}
      - wait: 0.123
      - expect: {hero.x: 2.46, hero.velocity: [20, 0], hero.facing: 0}
      - wait: 0.377
      - expect: {hero.position: [10, 0], hero.velocity: [0, 0]}
      - expect_cues: [arrived]
  its_goal_is_read_once:
    actors: {hero: {}, orc: {position: [0, 1]}}
    steps:
      - {apply: knocked, from: hero, to: orc}
      - {move: [50, 50], to: hero}
      - wait: 1
      - expect: {orc.position: [0, 7], orc.facing: 0}
  its_speed_is_live:
    actors: {hero: {}}
    steps:
      - {apply: paced, to: hero}
      - wait: 1
      - {apply: quick, to: hero}
      - wait: 2
      - expect: {hero.x: 10 + 20 + 10}
  one_that_is_already_there_arrives_at_once:
    actors: {hero: {position: [10, 0]}}
    steps:
      - {apply: dash, to: hero}
      - expect_cues: [arrived]
  an_expiry_stops_it_on_the_way:
    actors: {hero: {}}
    steps:
      - {apply: brief, to: hero}
      - wait: 1
      - expect: {hero.x: 5}
  an_actor_is_chased:
    actors: {dog: {}, cat: {position: [6, 0]}}
    steps:
      - {walk: [1, 0], from: cat}
      - {apply: chase, from: cat, to: dog}
      - wait: 0.99
      - expect_cues: []
      - wait: 0.02
      - expect: {dog.x: 10}
      - expect_cues: [arrived]
  a_chase_follows_a_turn_and_a_jump:
    actors: {dog: {}, cat: {position: [6, 0]}}
    steps:
      - {walk: [0, 1], from: cat}
      - {apply: chase, from: cat, to: dog}
      - wait: 0.3
      - {move: [-20, 0], to: cat}
      - {walk: none, from: cat}
      - wait: 5
      - expect: {"distance(dog, cat)": 1}
      - expect_cues: [arrived]
  a_chase_is_lost_when_its_goal_dies:
    actors: {dog: {}, cat: {position: [60, 0]}}
    steps:
      - {apply: chase, from: cat, to: dog}
      - wait: 1
      - {damage: 100, to: cat}
      - wait: 1
      - expect: {dog.x: 10}
      - expect_cues: [lost]
  one_that_stays_keeps_up:
    actors: {dog: {}, cat: {position: [6, 0]}}
    steps:
      - {apply: cling, from: cat, to: dog}
      - wait: 2
      - expect: {dog.x: 5, "has(dog, 'cling')": true}
      - {walk: [1, 0], from: cat}
      - wait: 2
      - expect: {dog.x: 15}
  two_that_chase_each_other_meet:
    actors: {dog: {}, cat: {position: [21, 0]}}
    steps:
      - do: [{apply: cling, from: cat, to: dog}, {apply: cling, from: dog, to: cat}]
      - wait: 1000
      - expect: {dog.x: 10, cat.x: 11}
  a_wall_blocks_it_one_radius_short:
    walls: [[[5, -5], [5, 5]]]
    actors: {ogre: {radius: 2}, ghost: {}}
    steps:
      - {apply: dash, to: ogre}
      - {apply: phase, to: ghost}
      - wait: 1
      - expect: {ogre.x: 3, ghost.x: 10}
      - expect_cues: [blocked, arrived]
  the_newest_moves_and_the_others_wait:
    actors: {hero: {}}
    steps:
      - {walk: [-1, 0], from: hero}
      - {apply: paced, to: hero}
      - wait: 1
      - {apply: north, to: hero}
      - wait: 1
      - expect: {hero.position: [10, 2]}
      - wait: 20
      - expect: {hero.velocity: [-5, 0]}
  a_dormant_one_waits:
    actors: {hero: {}}
    steps:
      - {apply: tired, to: hero}
      - wait: 1
      - {damage: 60, to: hero}
      - wait: 1
      - {heal: 60, to: hero}
      - wait: 1
      - expect: {hero.x: 2}
  a_merge_gives_it_the_new_goal:
    actors: {hero: {}}
    steps:
      - {apply: shove, to: hero}
      - wait: 0.5
      - {apply: shove, to: hero}
      - wait: 5
      - expect: {hero.x: 6}
  the_dead_stop:
    actors: {hero: {}}
    steps:
      - {apply: stay_behind, to: hero}
      - wait: 1
      - {damage: 100, to: hero}
      - wait: 1
      - expect: {hero.x: 1, hero.velocity: [0, 0]}
  after_a_move_it_goes_on_from_there:
    actors: {hero: {}}
    steps:
      - {apply: dash, to: hero}
      - wait: 0.1
      - {move: [10, 10], to: hero}
      - wait: 0.25
      - expect: {hero.position: [10, 5]}
