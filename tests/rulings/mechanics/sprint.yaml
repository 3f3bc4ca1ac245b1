# A sprint: while its key is held you are 40% faster and lose stamina, until that is gone. Otherwise stamina comes
# back. Other abilities stay usable. Figures are illustrative.
stats: {speed: 6, stamina_regen: 10}
pools: {stamina: {max: 100, regen: stamina_regen}}
abilities:
  sprint:
    concurrent: true
    channel: {}
    requires: caster.stamina > 0
    do: {apply: sprinting, link: true}
effects:
  sprinting:
    until: owner.stamina <= 0
    modify: {speed: {multiply: 1.4}, stamina_regen: {override: -25}}
scenarios:
  it_ends_with_the_stamina:
    actors: {hero: {abilities: sprint}}
    steps:
      - {walk: [1, 0], from: hero}
      - {use: sprint, from: hero}
      - wait: 2
      - expect: {hero.speed: 8.4, hero.stamina: 50}
      - wait: 3
      - expect: {hero.speed: 6, hero.stamina: 10, hero.x: 4 * 8.4 + 6}
  or_with_the_key:
    actors: {hero: {abilities: sprint}}
    steps:
      - {use: sprint, from: hero}
      - wait: 1
      - {release: sprint, from: hero}
      - wait: 1
      - expect: {hero.speed: 6, hero.stamina: 85}
