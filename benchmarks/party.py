"""The demo's party fight, from spawning to the last blow, as a balancing tool would run it.

usage: python benchmarks/party.py
"""

from importlib.resources import files

from measuring import announce, check, report, timed

import buffkit
from buffkit import balance

FIGHTS = 300
CONTENT = buffkit.load(files("buffkit") / "samples" / "demo.yaml")


def main():
    announce("The party fight")
    seconds, wins = [], 0
    for seed in range(FIGHTS):
        took, run = timed(lambda seed=seed: balance.play(CONTENT, seed=seed))
        seconds.append(took)
        wins += run.winners == ("party",)
    check(0 < wins < FIGHTS, "one side always won")
    report("a fight, with its plans and its measuring", seconds)
    print(f"{FIGHTS / sum(seconds):,.0f} fights a second; the party won {wins} of {FIGHTS}")


if __name__ == "__main__":
    main()
