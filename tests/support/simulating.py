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
SIM = (sys.executable, "-m", "buffkit", "sim")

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
