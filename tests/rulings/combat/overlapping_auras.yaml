# Which of several areas' buffs is active, when an aura that merges can also be dormant for another reason.
stats: {armour: 0}
effects:
  ranked: {merge: true, strongest: {group: banners, by: level}, modify: {armour: {add: level}}}
  heartened: {merge: true, while: caster.health > 50, modify: {armour: {add: 4 * level}}}
areas:
  banner: {radius: 5, affects: allies, aura: ranked}
  song: {radius: 5, affects: allies, aura: heartened}
scenarios:
  strongest_chooses_in_place_of_age:
    actors: {hero: {}}
    steps:
      - {area: banner, from: hero, at: hero, level: 1}
      - {area: banner, from: hero, at: hero, level: 3}
      - {area: banner, from: hero, at: hero, level: 2}
      - expect: {hero.armour: 3}
  one_whose_while_is_false_gives_up_its_place:
    actors: {hero: {team: blue}, bard: {team: blue}}
    steps:
      - {area: song, from: bard, at: hero, level: 1}
      - {area: song, from: hero, at: hero, level: 2}
      - expect: {hero.armour: 4}
      - {damage: 60, to: bard}
      - expect: {hero.armour: 8}
      - {heal: 60, to: bard}
      - expect: {hero.armour: 4}
