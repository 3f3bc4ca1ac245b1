# `{name: formula}` in the place of a name or a tag.
events: {shout: {}}
effects:
  burn: {vars: {heat: 1}}
  chill: {vars: {heat: 0}}
  fireproof: {immune: [fire]}
  listener: {on: {shout: {if: "has(event, 'loud')", cue: heard}}}
abilities:
  zap: {tags: [spell], do: {damage: 1}}
  smite: {tags: [spell], cooldown: 5, do: {damage: 10}}
  kick: {do: {damage: 50}}
  elemental:
    vars: {element: "'fire'"}
    do: {damage: 10, tags: [magic, {name: element}]}
projectiles:
  dart: {speed: 10, on: {hit: {damage: 3}}}
areas:
  blast: {radius: 5, do: {damage: 4}}
actors:
  rat: {}
  bat: {}
scenarios:
  each_verb_takes_one:
    rolls: [0.9]
    actors: {hero: {}, orc: {position: [2, 0]}}
    steps:
      - {spawn: {name: "pick(['rat', 'bat'])"}, from: hero, at: [50, 0], as: pet}
      - let: {effect: "'burn'", spell: "'zap'", shot: "'dart'", zone: "'blast'"}
      - {apply: {name: effect}, to: orc, with: {heat: 7}}
      - {cast: {name: spell}, from: hero, to: orc}
      - {launch: {name: shot}, from: hero, to: orc}
      - {area: {name: zone}, from: hero, at: orc}
      - wait: 1
      - expect: {pet.name: "'bat'", "buff(orc, 'burn').heat": 7, orc.health: 92}
  it_is_evaluated_for_each_recipient:
    actors: {a: {}, b: {}}
    steps:
      - {apply: {name: "'burn' if recipient == a else 'chill'"}, to: [a, b]}
      - expect: {"has(a, 'burn') and has(b, 'chill')": true}
  none_makes_nothing:
    actors: {a: {}}
    steps:
      - {apply: {name: "first([])"}, to: a}
      - {spawn: {name: "first([])"}, as: pet}
      - expect: {len(buffs(a)): 0, pet: none}
  a_tag_by_formula:
    actors: {hero: {}, imp: {effects: [fireproof, listener]}}
    steps:
      - {cast: elemental, from: hero, to: imp}
      - {damage: 5, tags: {name: "['frost', 'fire']"}, to: imp}
      - {cast: elemental, from: hero, to: imp, with: {element: "'frost'"}}
      - {emit: shout, to: imp, tags: {name: "'loud.very'"}}
      - expect: {imp.health: 90}
      - expect_cues: [heard]
  the_names_that_abilities_gives_can_be_cast_and_asked_about:
    actors: {hero: {abilities: [zap, smite, kick]}, orc: {}}
    steps:
      - {use: smite, from: hero, to: orc}
      - {for: "abilities(hero, 'spell')", where: "cooldown(hero, it) > 0", do: {cast: it, from: hero, to: orc}}
      - expect: {orc.health: 80}
