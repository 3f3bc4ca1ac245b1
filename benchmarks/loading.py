"""Loading 5,000 definitions from YAML files, and from the bundle built of them.

usage: python benchmarks/loading.py
The exit status is 1 if the target is missed.
"""

import gc
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import announce, check, judge, report, timed

import buffkit

# Five definitions, which refer to each other. Their numbers differ from kit to kit, and so do their formulas.
KIT = {
    "effects": """
  burn_#:
    title: Burn #
    tags: [debuff.fire]
    duration: 4
    period: 1
    merge: {max_stacks: 3}
    vars: {heat: 0.# * caster.power}
    on:
      period: {damage: heat * stacks, tags: [fire]}
  guard_#:
    while: owner.health < 1#
    modify: {armour: {add: 1#}}
    on:
      damage.taken: {if: chance(10%), apply: burn_#, to: event.source}
""",
    "abilities": """
  bolt_#:
    target: enemy
    cost: {mana: 10}
    cooldown: 6
    do: {launch: bolt_#}
""",
    "projectiles": """
  bolt_#:
    speed: 20
    on:
      hit: [{damage: caster.power + 1#}, {apply: burn_#}]
""",
    "actors": """
  mage_#:
    stats: {power: 1#}
    abilities: [bolt_#]
    effects: [guard_#]
""",
}


def write_content(folder, definitions):
    folder.mkdir()
    (folder / "numbers.yaml").write_text("stats: {power: 10, armour: 0}\npools: {mana: {max: 100}}\n")
    for section, text in KIT.items():
        kits = "".join(text.replace("#", str(number)) for number in range(definitions // 5))
        (folder / f"{section}.yaml").write_text(f"{section}:{kits}")
    return folder


def build_bundle(folder):
    bundle = folder.with_suffix(".json")
    subprocess.run([sys.executable, "-m", "buffkit", "build", folder, "-o", bundle], check=True, capture_output=True)
    return bundle


def measure(name, source):
    """The median time, and the content's digest."""
    seconds = []
    for _ in range(3):
        gc.collect()
        took, content = timed(lambda: buffkit.load(source))
        seconds.append(took)
        digest = content.digest
        del content
    return report(name, seconds), digest


def main():
    announce("Loading 5,000 definitions")
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_content(Path(scratch, "game"), 5000)
        bundle = build_bundle(folder)
        from_yaml, expected = measure("from YAML", folder)
        from_bundle, digest = measure("from a bundle", bundle)
    check(digest == expected, "the bundle is other content")
    return judge("bundle / YAML", from_bundle / from_yaml, 0.1)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
