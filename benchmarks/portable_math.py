"""The time of one power or angle, beside the C library's."""

import math
import random
import time
import timeit

from buffkit import portable_math

CALLS = {
    "a power": ("portable_math.power(x, 1.7)", "math.pow(x, 1.7)"),
    "the sine and cosine of a new angle": ("portable_math.direction(x)", "math.cos(x), math.sin(x)"),
    "the same, of a recent angle": ("portable_math.direction(30.0)", "math.cos(0.5), math.sin(0.5)"),
}


def microseconds(call):
    numbers = [random.uniform(0, 360) for _ in range(1000)]
    names = {"math": math, "portable_math": portable_math, "numbers": numbers}
    runs = timeit.repeat(f"for x in numbers: {call}", globals=names, number=10, repeat=15, timer=time.process_time)
    return min(runs) / 10 / len(numbers) * 1e6


if __name__ == "__main__":
    for name, (ours, theirs) in CALLS.items():
        print(f"{name}: {microseconds(ours):.2f} µs, and {microseconds(theirs):.2f} µs in the C library")
