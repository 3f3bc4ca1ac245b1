# Projectiles and areas that change as time passes.
stats: {speed: 5, max_health: 1000}
projectiles:
  rocket: {speed: 0, accelerate: 10, max_speed: 20, range: 100, on: {hit: {damage: 1}}}
  mine: {speed: 10, accelerate: -10, range: 100, duration: 3, on: {hit: {damage: 1}, destroyed: &why {if: event.reason == 'expired', cue: expired}}}
  blade: {orbit: {radius: 3, period: 4}, pierce: inf, on: {hit: {damage: 1}, destroyed: {if: event.reason == 'lost', cue: lost}}}
  saw: {orbit: {radius: 3, period: 1}, pierce: inf, rehit: 0.5, on: {hit: {damage: 1}}}
  cloud: {speed: 0, range: 1, radius: 2, pierce: inf, rehit: 1, duration: 3.5, on: {hit: {damage: 1}, destroyed: *why}}
  arrow: {speed: 10, radius: 0.25, range: 20, on: {hit: {damage: 1}}}
  comet: {speed: 10, range: 10, hits: target, on: {launched: {area: trail, at: this}}}
areas:
  wave: {radius: 0, grow: 5, duration: 3, on: {enter: {damage: 1}}}
  beam: {length: 1, width: 1, grow: 10, duration: 3, on: {enter: {damage: 1}}}
  storm: {radius: 10, grow: -1, on: {exit: {cue: out}}}
  wall_of_wind: {radius: 2, catches: true, on: {caught: {end: event.projectile}}}
  slow_field:
    radius: 2
    catches: true
    on:
      caught: [{cue: caught}, {set: {event.projectile.speed: event.projectile.speed / 10}}]
      freed: [{cue: freed}, {set: {event.projectile.speed: event.projectile.speed * 10}}]
  trail: {radius: 1, follows: true, on: {enter: {damage: 1}, destroyed: {if: event.reason == 'lost', cue: lost}}}
scenarios:
  it_speeds_up_to_its_maximum:
    actors: {hero: {team: blue}, orc: {team: red, position: [40.5, 0]}}
    steps:
      - {launch: rocket, from: hero, to: orc}
      - let: {shot: first(projectiles())}
      - wait: 1
      - expect: {shot.x: 5, shot.speed: 10, shot.target: orc}
      - wait: 1.999
      - expect: {shot.speed: 20, orc.health: 1000}
      - wait: 0.001
      - expect: {orc.health: 999}
  it_slows_to_a_stop_and_expires:
    actors: {hero: {team: blue}}
    steps:
      - {launch: mine, from: hero, to: [1, 0]}
      - wait: 2
      - expect: {first(projectiles()).x: 5, first(projectiles()).speed: 0}
      - wait: 1
      - expect_cues: [expired]
  a_walker_runs_into_one_that_has_stopped:
    actors: {hero: {team: blue}, orc: {team: red, position: [5, 10]}}
    steps:
      - {launch: mine, from: hero, to: [1, 0]}
      - {walk: [0, -1], from: orc}
      - wait: 1.9
      - expect: {orc.health: 999}
  it_orbits_its_caster_from_its_angle:
    actors: {hero: {team: blue}}
    steps:
      - {launch: blade, from: hero, angle: 90}
      - let: {shot: first(projectiles())}
      - expect: {shot.position: [0, 3]}
      - {walk: [1, 0], from: hero}
      - wait: 1
      - expect: {shot.position: [2, 0]}
      - {damage: 1000, to: hero}
      - expect_cues: [lost]
  only_with_rehit_is_an_actor_hit_again:
    actors: {hero: {team: blue}, orc: {team: red, position: [0, 3]}}
    steps:
      - {launch: blade, from: hero}
      - wait: 20
      - expect: {orc.health: 999}
      - {launch: saw, from: hero}
      - wait: 10
      - expect: {orc.health: 989}
  one_that_stays_on_an_actor_hits_at_each_rehit:
    actors: {hero: {team: blue}, orc: {team: red, position: [1, 0]}}
    steps:
      - {launch: cloud, from: hero, to: orc}
      - wait: 10
      - expect: {orc.health: 996}
      - expect_cues: [expired]
  its_speed_can_be_written:
    actors: {hero: {team: blue}}
    steps:
      - {launch: arrow, from: hero, to: [1, 0]}
      - let: {shot: first(projectiles())}
      - wait: 1
      - {set: {shot.speed: 2}}
      - wait: 4.9
      - expect: {shot.x: 19.8, shot.radius: 0.25, shot.target: [1, 0]}
      - wait: 0.1
      - expect: {len(projectiles()): 0}
  a_circle_and_a_strip_grow:
    actors: {hero: {team: blue}, orc: {team: red, position: [10, 0]}}
    steps:
      - {area: wave, from: hero, at: hero}
      - {area: beam, from: hero, at: hero, toward: orc}
      - wait: 0.9
      - expect: {orc.health: 999}
      - wait: 1.099
      - expect: {orc.health: 999}
      - wait: 0.001
      - expect: {orc.health: 998}
  an_area_shrinks:
    actors: {hero: {team: blue}, orc: {team: red, position: [6, 0]}}
    steps:
      - {area: storm, from: hero, at: hero}
      - wait: 4
      - expect_cues: []
      - wait: 100
      - expect_cues: [out]
      - expect: {first(areas()).radius: 0}
  an_area_catches_the_projectiles_of_those_whom_it_affects:
    actors: {hero: {team: blue}, orc: {team: red, position: [10, 0]}}
    steps:
      - {area: wall_of_wind, from: hero, at: [5, 0]}
      - {launch: arrow, from: hero, to: orc}
      - {launch: arrow, from: orc, to: hero}
      - wait: 2
      - expect: {hero.health: 1000, orc.health: 999}
  a_projectile_is_caught_and_freed:
    actors: {hero: {team: blue, position: [0, 9]}, orc: {team: red}}
    steps:
      - {area: slow_field, from: hero, at: [5, 0]}
      - {launch: arrow, from: orc, to: [1, 0]}
      - wait: 1.3
      - expect: {first(projectiles()).x: 4}
      - wait: 3.5
      - expect: {first(projectiles()).x: 12}
      - expect_cues: [caught, freed]
  an_area_that_ends_frees_what_it_holds:
    actors: {hero: {team: blue, position: [0, 9]}, orc: {team: red}}
    steps:
      - {launch: arrow, from: orc, to: [1, 0]}
      - {area: slow_field, from: hero, at: orc}
      - {end: areas()}
      - expect_cues: [caught, freed]
      - expect: {first(projectiles()).speed: 10}
  an_area_follows_a_projectile:
    actors: {hero: {team: blue}, orc: {team: red, position: [6, 0.9]}}
    steps:
      - {launch: comet, from: hero, to: [1, 0]}
      - wait: 0.5
      - expect: {first(areas()).x: 5, orc.health: 1000}
      - wait: 0.5
      - expect: {orc.health: 999}
      - expect_cues: [lost]
