# Solid areas, areas that turn, and projectiles that bounce, spiral or are linked.
stats: {speed: 5}
effects:
  shoved: {motion: {to: [20, 0], speed: 10}, on: {destroyed: {if: event.reason == 'blocked', damage: 1}}}
  leaping: {motion: {to: [20, 0], speed: 10, through_walls: true}}
  burning: {}
  torch: {area: flame}
  spirits: {duration: 2, on: {created: {launch: spirit, link: true}, destroyed: {launch: spirit, link: true}}}
abilities:
  poke: {target: any}
areas:
  block: {length: 2, width: 4, solid: true}
  fence: {length: 4, width: 0, solid: true}
  flame: {radius: 12, arc: 60, turns: true, aura: burning}
  ripple: {radius: 1, grow: 2, period: 1, on: {period: {damage: radius, to: caster}}}
projectiles:
  arrow: {speed: 10, on: {hit: {damage: 5}}}
  spark:
    speed: 10
    range: 40
    bounces: 2
    on: {hit: {damage: 5}, destroyed: {if: event.reason == 'blocked', damage: time, to: caster}}
  pinball: {speed: 0.5, range: 100, bounces: inf}
  hammer: {orbit: {radius: 1, period: 1, grow: 3}, duration: 5, pierce: inf, on: {hit: {damage: 5}}}
  spirit: {orbit: {radius: 2, period: 1}}
  shell:
    speed: 2
    radius: 0.5
    on:
      launched: {after: 1, do: {set: {speed: 7}}}
      hit: {damage: time + speed + radius}
      destroyed: {damage: speed + this.facing / 10, to: caster}
scenarios:
  a_solid_area_blocks_a_motion_but_not_a_leap_or_a_shot:
    actors: &pair {hero: {team: blue, abilities: [poke]}, orc: {team: red, position: [10, 0]}}
    steps:
      - {area: block, from: hero, at: [5, 0]}
      - {apply: shoved, to: hero}
      - {launch: arrow, from: hero, to: orc}
      - wait: 1
      - expect: {hero.x: 4.5, hero.health: 99, orc.health: 95}
      - {use: poke, from: hero, to: orc}
      - {apply: leaping, to: hero}
      - wait: 2
      - expect: {hero.x: 20}
  a_walker_slides_along_a_solid_area_and_past_its_end:
    actors: *pair
    steps:
      - {area: fence, at: [2, -1], toward: [2, 3]}
      - {walk: [4, 3], from: hero}
      - wait: 0.8
      - expect: {hero.position: [1.6, 2.4]}
      - wait: 1
      - expect: {hero.x > 2: true}
  one_on_whom_a_solid_strip_is_put_walks_out_but_not_back_in:
    actors: *pair
    steps:
      - {area: block, at: [-1, 0]}
      - {walk: [1, 0], from: hero}
      - wait: 1
      - {walk: [-1, 0], from: hero}
      - wait: 2
      - expect: {hero.x: 1.5}
  a_plan_does_not_approach_through_a_solid_area:
    actors: {hero: {team: blue, plan: [{approach: orc, speed: 5}]}, orc: {team: red, position: [10, 0]}}
    steps:
      - {area: block, at: [5, 0]}
      - fight: 3
      - expect: {hero.x: 4.5}
  an_area_turns_with_a_walk_and_with_a_cast:
    actors: *pair
    steps:
      - {apply: torch, from: hero, to: hero}
      - expect: {"has(orc, 'burning')": true}
      - {walk: [0, 1], from: hero}
      - expect: {"has(orc, 'burning')": false}
      - {use: poke, from: hero, to: orc}
      - expect: {"has(orc, 'burning')": true}
  an_area_reads_its_present_radius:
    actors: *pair
    steps:
      - {area: ripple, from: hero, at: hero}
      - wait: 1
      - expect: {hero.health: 97}
  a_projectile_bounces_like_a_ray_of_light:
    walls: [[[-20, 4], [20, 4]]]
    actors: {hero: {team: blue}, orc: {team: red, position: [6, 0]}}
    steps:
      - {launch: spark, from: hero, to: [3, 4]}
      - wait: 0.94
      - expect: {orc.health: 100}
      - wait: 0.02
      - expect: {orc.health: 95}
  the_wall_after_its_last_bounce_stops_it:
    walls: [[[-2, -1], [-2, 1]], [[3, -1], [3, 1]]]
    actors: *pair
    steps:
      - {launch: spark, from: hero, to: [1, 0]}
      - wait: 2
      - expect: {hero.health: 98.7}
  it_comes_back_out_of_a_corner:
    walls: [[[3, -9], [3, 3]], [[-9, 3], [3, 3]]]
    actors: *pair
    steps:
      - {launch: pinball, from: hero, to: [1, 1]}
      - wait: 12 * sqrt(2)
      - expect: {first(projectiles()).position: [0, 0]}
  an_orbit_that_grows_is_a_spiral:
    actors: *pair
    steps:
      - {launch: hammer, from: hero}
      - wait: 2.25
      - expect: {first(projectiles()).position: [0, 7.75], first(projectiles()).velocity.y: 3, orc.health: 100}
      - wait: 0.75
      - expect: {orc.health: 95}
  a_linked_projectile_ends_with_its_parent:
    actors: *pair
    steps:
      - {apply: spirits, from: hero, to: hero}
      - wait: 1.9
      - expect: {len(projectiles()): 1}
      - wait: 0.1
      - expect: {len(projectiles()): 0}
  its_handlers_know_its_speed_and_direction_to_the_end:
    actors: {hero: {team: blue}, orc: {team: red, position: [0, 10]}}
    steps:
      - {launch: shell, from: hero, to: orc}
      - wait: 3
      - expect: {orc.health: 90.5, hero.health: 84}
