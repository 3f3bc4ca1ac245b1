projectiles:
  spark:
    speed: 10
    homing: true
    bounces: 2  # error: 'bounces' cannot go with 'homing'
