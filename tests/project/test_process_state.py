"""buffkit leaves the settings of the host's process as it found them."""

import subprocess
import sys

from tabling import as_workbook

PROGRAM = """
import csv, decimal, gc, locale, logging, os, random, signal, sys, warnings
from concurrent.futures import ThreadPoolExecutor
# What other packages do as they are imported is not buffkit's to help.
import openpyxl, pydantic, ruamel.yaml

def settings():
    return {
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "decimal": repr(decimal.getcontext()),
        "gc": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "locale": locale.setlocale(locale.LC_ALL),
        "logging": (list(logging.root.handlers), logging.root.level, logging.root.manager.disable),
        "os": (os.getcwd(), dict(os.environ)),
        "random": random.getstate(),
        "signal": signal.getsignal(signal.SIGINT),
        "sys": (list(sys.path), sys.getrecursionlimit(), sys.get_int_max_str_digits(), sys.excepthook, sys.stdout),
        "warnings": list(warnings.filters),
    }

def play(index):
    world = buffkit.World(buffkit.load(sys.argv[1]))
    with buffkit.record(world, f"{sys.argv[1]}/.{index}.jsonl"):
        world.spawn(effects=["burn"])
        world.tick(1)
    buffkit.replay(world.content, f"{sys.argv[1]}/.{index}.jsonl").fork()

sys.setswitchinterval(1e-4)
before = settings()
import buffkit
play(0)
with ThreadPoolExecutor(4) as pool:
    list(pool.map(play, range(12)))
print([name for name, value in settings().items() if value != before[name]])
"""


def test_loading_and_playing_change_no_setting_even_on_several_threads(write):
    write("name,duration\nburn,3\n", "game/effects.csv")
    write(as_workbook(abilities=[["name", "cooldown"], ["bolt", 2]]), "game/book.xlsx")
    game = write("stats: {power: 1.1 ** 3}", "game/stats.yaml").parent
    assert subprocess.check_output([sys.executable, "-c", PROGRAM, game], text=True).strip() == "[]"
