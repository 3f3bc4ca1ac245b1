"""Fights that can be solved on paper, for the tests of balance runs."""

import sys

# Each shot kills with its shooter's aim, and blue shoots first. Blue wins 0.25 / (1 - 0.75 * 0.5) = 40% of the duels,
# and the number of exchanges that both survive is geometric, with the mean 0.375 / 0.625 = 0.6.
DUEL = """
stats: {aim: 50%, luck: 3}
abilities:
  shoot: {target: enemy, cooldown: 1, do: {damage: 100, if: chance(caster.aim)}}
actors:
  gunner: {abilities: [shoot], plan: [{use: shoot, to: first(enemies(caster))}]}
scenarios:
  duel:
    actors:
      ann: {is: gunner, team: blue, stats: {aim: 25%}}
      bob: {is: gunner, team: red}
    steps: [fight: 60]
"""
BLUE_WINS = 0.4
LENGTH = 0.6
# Ten blows in ten seconds, each of `power` and twice that on a critical: 10 * (1 + 20%) = 12 damage a second.
DUMMY = """
stats: {max_health: 1e6, power: 10, crit: 20%, luck: 0}
events: {damage: {crit: false}}
effects:
  keen: {on: {damage.out: {if: chance(owner.crit), set: {event.amount: 2 * event.amount, event.crit: true}}}}
abilities:
  claw: {target: enemy, cooldown: 1, do: {damage: caster.power}}
scenarios:
  practice:
    actors:
      dummy: {team: boss}
      cat: {team: raid, abilities: [claw], effects: [keen], plan: [claw]}
    steps: [fight: 10]
"""
DPS = DUMMY + "    figures: {dps: damage.by_actor.cat / fight_length}\n"
# No dice: the dummy takes `power` + 2 * `speed` damage.
BLOW = """
stats: {max_health: 1e6, power: 10, speed: 5, luck: 1}
scenarios:
  blow:
    actors: {dummy: }
    steps: [{damage: dummy.power + 2 * dummy.speed, to: dummy}]
    figures: {hurt: damage.taken.dummy}
"""
BUFFKIT = (sys.executable, "-m", "buffkit")

# The host's part in HOSTED: a lambda, which cannot be pickled, that prints, and `mishap`, for each test to fill in.
HOST = """
import os, pathlib, signal, time

def mishap(context):
    {mishap}

functions = {{"lethal": lambda: print("noise") or 100}}
calls = {{"mishap": mishap}}
"""
HOSTED = DUEL.replace("damage: 100", "damage: lethal()").replace(
    "[fight: 60]", "[{call: mishap, if: chance(2%)}, fight: 60]"
)


def blue_wins(ann, bob):
    return ann / (1 - (1 - ann) * (1 - bob))


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high
