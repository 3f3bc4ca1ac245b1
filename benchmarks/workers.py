"""`buffkit sim` on the demo with one worker and with two, as whole commands, start-up included.

usage: python benchmarks/workers.py [RUNS]
"""

import statistics
import subprocess
import sys

from measuring import BUILD, announce, check, timed

# Some twenty seconds for one worker.
RUNS = int(sys.argv[1]) if sys.argv[1:] else 4000 if BUILD == "compiled" else 1500
REPEATS = 3
TARGET = 1.7


def simulate(workers):
    command = [sys.executable, "-m", "buffkit", "sim", "--json", "--runs", str(RUNS), "--workers", str(workers)]
    return timed(lambda: subprocess.run(command, capture_output=True, check=True).stdout)


def main():
    announce(f"{RUNS:,} runs of the demo")
    # In turns, so that a change in the machine's load falls on both.
    trials = [(workers, *simulate(workers)) for _ in range(REPEATS) for workers in (1, 2)]
    check(len({output for _, _, output in trials}) == 1, "the number of workers changed the output")
    one, two = (statistics.median(took for workers, took, _ in trials if workers == count) for count in (1, 2))
    print(f"one worker: median {one:.1f} s, {RUNS / one:,.0f} fights a second")
    print(f"two workers: median {two:.1f} s, {RUNS / two:,.0f} fights a second")
    is_met = one / two >= TARGET
    print(f"two workers over one: {one / two:.2f}, target at least {TARGET}: {'met' if is_met else 'MISSED'}")
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
