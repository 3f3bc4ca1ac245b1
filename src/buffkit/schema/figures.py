"""The figures that a balance run gives, by the paths that name them in its JSON and in a scenario's `balance`."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from buffkit.errors import brief, nearest

# A path, step by step. A name in content may hold dots, so the steps are kept apart.
Figure = tuple[str, ...]


def _hits(family: str, verb: str) -> dict[str, str]:
    return {
        f"{family}.by_actor.<actor>": f"The health that it {verb}.",
        f"{family}.by_team.<team>": "The same by team.",
        f"{family}.by_ability.<ability>": "The same by ability, with the projectiles and areas that it makes.",
        f"{family}.by_effect.<effect>": "The same by effect, likewise.",
        f"{family}.by_other.<source>": "What came of neither, such as a scenario's step.",
        f"{family}.breakdown.<actor>.<source>": "One actor's, by ability or effect.",
        f"{family}.taken.<actor>": f"The {family} that it received.",
    }


FIGURES = {
    "win_rate.<team>": "The share of the runs that it won. An actor with no team counts as one, by its own name.",
    "draw_rate": "The share that nobody won.",
    "failure_rate": "The share in which a formula, a step or the host's code failed.",
    "fight_length": "Seconds.",
    "rounds": "Rounds begun, where the scenario has a `rounds` step.",
    **_hits("damage", "took away"),
    "damage.absorbed.<actor>": "What its shields took instead.",
    **_hits("healing", "gave back"),
    "uses.<actor>.<ability>": "Casts that took effect.",
    "uptime.<actor>.<effect>": "The share of the fight's time, or of its turns, with such a buff on it and active.",
    "deaths.<actor>": "How often it died.",
    "wasted.overkill.<actor>": "Its damage beyond what the target had left.",
    "wasted.overheal.<actor>": "Its healing beyond what the target lacked.",
    "wasted.shields.<actor>": "What was left of the shields that it cast, when they ended.",
    "wasted.pools.<actor>.<pool>": "What `add` would have put in a pool beyond its maximum.",
}


def find_figure(path: str, names: Mapping[str, Collection[str]]) -> Figure | None:
    """`names` has what each of `<team>`, `<actor>` and so on may stand for."""
    return next((found for shape in FIGURES for found in _readings(path, shape.split("."), names)), None)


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

    match = nearest(path, [mended(shape.split(".")) for shape in FIGURES])
    advice = f"did you mean '{match}'?" if match else "one is written as win_rate.<team>, deaths.<actor> or the like"
    return f"unknown figure {brief(path)}; {advice}"
