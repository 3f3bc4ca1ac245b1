effects:
  charm: {team: caster}  # error: caster.team
