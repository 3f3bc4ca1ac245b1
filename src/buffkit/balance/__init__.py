"""Balance runs: one scenario played many times, and what came of it, with 95% intervals.

What is exported here is the public interface. Every module below this one is private.
"""

from buffkit.balance.intervals import Estimate
from buffkit.balance.measuring import Run
from buffkit.balance.results import Interrupted, Result, SimulationError
from buffkit.balance.round_robin.standings import Matchups
from buffkit.balance.round_robin.tournament import matchups
from buffkit.balance.simulation import play, simulate
from buffkit.balance.tuning.findings import Tuning
from buffkit.balance.tuning.tuner import tune

__all__ = [
    "Estimate",
    "Interrupted",
    "Matchups",
    "Result",
    "Run",
    "SimulationError",
    "Tuning",
    "matchups",
    "play",
    "simulate",
    "tune",
]
