# Charm Person, known from D&D: the victim changes sides until the spell ends or its new friends hurt it. However many
# charms overlap, it ends up on its own team.
effects:
  charmed:
    duration: 60
    team: caster.team
    on:
      damage.taken: {if: "is_ally(event.source, caster)", end: this}
abilities:
  charm_person: {target: enemy, do: {apply: charmed}}

scenarios:
  it_breaks_when_a_new_friend_strikes:
    actors: {guard: {team: town}, bard: {team: party, abilities: [charm_person]}, hag: {team: coven, abilities: [charm_person]}}
    steps:
      - {use: charm_person, from: bard, to: guard}
      - {use: charm_person, from: hag, to: guard}
      - expect: {guard.team: "'coven'"}
      - {damage: 1, from: hag, to: guard}
      - expect: {guard.team: "'party'"}
      - wait: 60
      - expect: {guard.team: "'town'"}
