"""The figures that a balance run gives, by the paths that name them in its JSON and in a scenario's `balance`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from buffkit.errors import brief, nearest

# A path, step by step. A name in content may hold dots, so the steps are kept apart.
Figure = tuple[str, ...]


def _hits(family: str, verb: str) -> dict[str, str]:
    return {
        f"{family}.by_actor.<actor>": f"The health that the actor {verb}.",
        f"{family}.by_team.<team>": "The same, by team.",
        f"{family}.by_ability.<ability>": "The same, by ability, including the projectiles and areas that it makes.",
        f"{family}.by_effect.<effect>": "The same, by effect, including the projectiles and areas that it makes.",
        f"{family}.by_other.<source>": "What came from neither an ability nor an effect, such as a scenario's step.",
        f"{family}.breakdown.<actor>.<source>": f"One actor's {family}, by ability or effect.",
        f"{family}.taken.<actor>": f"The {family} that the actor received.",
        f"{family}.per_second.by_actor.<actor>": f"The actor's {family} divided by `fight_length`.",
        f"{family}.per_second.by_team.<team>": "The same, by team.",
        f"{family}.hits.<actor>.<source>": "How many times the source landed, ticks included.",
        f"{family}.ticks.<actor>.<source>": "How many of those hits came from a `period` handler.",
        f"{family}.hits_with.<actor>.<source>.<field>": "How many of those hits had a declared field set.",
        f"{family}.share_with.<actor>.<source>.<field>": "`hits_with` divided by `hits`.",
        f"{family}.caused.<actor>.<ability>": f"The {family} of the actor's casts, including the buffs they applied.",
        f"{family}.per_use.<actor>.<ability>": "`caused` divided by `uses`.",
        f"{family}.per_cost.<actor>.<ability>.<pool>": "`caused` divided by `spent`.",
    }


FIGURES = {
    "figures.<name>": "One of the scenario's own figures.",
    "win_rate.<team>": "The share of the runs that the team won. An actor with no team is a team, under its own name.",
    "draw_rate": "The share of the runs that nobody won.",
    "failure_rate": "The share of the runs in which a formula, a step or the host's code failed.",
    "fight_length": "Seconds.",
    "rounds": "Rounds begun, where the scenario has a `rounds` step.",
    **_hits("damage", "took away"),
    "damage.absorbed.<actor>": "The damage that the actor's shields took instead.",
    **_hits("healing", "gave back"),
    "uses.<actor>.<ability>": "Casts that took effect.",
    "spent.<actor>.<ability>.<pool>": "What those casts cost.",
    "idle.<actor>": "Seconds, or turns, in which the actor was free to act but its plan had nothing to do.",
    "uptime.<actor>.<effect>": "The share of the fight's time, or of its turns, with such a buff active on the actor.",
    "deaths.<actor>": "How often the actor died.",
    "wasted.overkill.<actor>": "The actor's damage beyond what the target had left.",
    "wasted.overheal.<actor>": "The actor's healing beyond what the target lacked.",
    "wasted.shields.<actor>": "What was left of the shields that the actor cast, when they ended.",
    "wasted.pools.<actor>.<pool>": "What `add` would have put in a pool beyond its maximum.",
}
# The words with which a path can begin.
FAMILIES = frozenset(shape.partition(".")[0] for shape in FIGURES)


def ratio_parts(figure: Figure) -> tuple[Figure, Figure] | None:
    """The numerator and the denominator, if the figure is one total divided by another."""
    if len(figure) < 4:
        return None
    family, kind = figure[:2]
    if kind == "share_with":
        return (family, "hits_with", *figure[2:]), (family, "hits", *figure[2:4])
    if kind in ("per_use", "per_cost"):
        return (family, "caused", *figure[2:4]), ("uses" if kind == "per_use" else "spent", *figure[2:])
    return None


def is_share(figure: Figure) -> bool:
    """Whether a built-in figure is always from 0 to 1."""
    return figure[0].endswith("_rate") or figure[0] == "uptime" or (len(figure) == 5 and figure[1] == "share_with")


def find_figure(path: str, names: Mapping[str, Collection[str]]) -> Figure | None:
    """`names` has what each of `<team>`, `<actor>` and so on may stand for.

    A scenario's own figure can also go by its bare name.
    """
    found = next((found for shape in FIGURES for found in _readings(path, shape.split("."), names)), None)
    return found or (("figures", path) if path in names["<name>"] else None)


def _readings(path: str, shape: list[str], names: Mapping[str, Collection[str]]) -> Iterator[Figure]:
    allowed = names.get(shape[0], shape[:1])
    if len(shape) == 1:
        yield from [(path,)] if path in allowed else []
        return
    for cut in (index for index, letter in enumerate(path) if letter == "." and path[:index] in allowed):
        for rest in _readings(path[cut + 1 :], shape[1:], names):
            yield (path[:cut], *rest)


def why_no_figure(path: str, names: Mapping[str, Collection[str]]) -> str:
    steps = path.split(".")

    def mended(shape: list[str]) -> str:
        given = steps + [""] * len(shape)
        return ".".join(nearest(given[at], names.get(step, ())) or step for at, step in enumerate(shape))

    match = nearest(path, [*names["<name>"], *(mended(shape.split(".")) for shape in FIGURES)])
    advice = f"did you mean '{match}'?" if match else "one is written as win_rate.<team>, deaths.<actor> or the like"
    return f"unknown figure {brief(path)}; {advice}"
