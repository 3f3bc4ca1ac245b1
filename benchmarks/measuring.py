"""What the benchmarks share. Garbage collection stays on, so the worst frames include it."""

import gc
import platform
import statistics
import sys
import time
import tracemalloc
from contextlib import contextmanager

from buffkit.rules import settling

FRAME = 1 / 60
BUILD = "pure" if settling.__file__.endswith(".py") else "compiled"


def announce(title):
    print(f"{title} ({BUILD}, Python {platform.python_version()} on {platform.machine()})")


def timed(work):
    """The seconds that it takes, and its result."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def times(work, count):
    gc.collect()
    return [timed(work)[0] for _ in range(count)]


@contextmanager
def collections():
    """Gives a list, which then holds the seconds that each garbage collection took."""
    pauses = []

    def note(phase, info):
        pauses.append(time.perf_counter() - (pauses.pop() if phase == "stop" else 0))

    gc.collect()
    gc.callbacks.append(note)
    try:
        yield pauses
    finally:
        gc.callbacks.remove(note)


def weighed(work):
    """The bytes that its result keeps, and the most that were in use on the way."""
    gc.collect()
    tracemalloc.start()
    result = work()
    gc.collect()
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return kept, peak


def report(name, seconds):
    """Print the median and the worst, and give the median."""
    median = statistics.median(seconds)
    print(f"{name}: median {median * 1e3:,.3f} ms, worst {max(seconds) * 1e3:,.3f} ms")
    return median


def check(holds, what):
    if not holds:
        sys.exit(f"wrong result: {what}")


def judge(name, figure, bound):
    print(f"{name}: {figure:.3g}, target at most {bound}: {'met' if figure <= bound else 'MISSED'}")
    return figure <= bound
