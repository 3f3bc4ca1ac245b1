"""Colours for teams and actors, and names short enough for a chart."""

from __future__ import annotations

import colorsys
import itertools
from collections.abc import Iterable, Mapping, Sequence

# The first few can be told apart with the common kinds of colour blindness.
COLOURS = ("#2a78b8", "#e07b27", "#1a9c7a", "#b5589b", "#c9a100", "#6b5bd0", "#8c5a3c", "#56aee0")
GREY = "#98a1ab"
_LONGEST_NAME = 32
_GOLDEN_TURN = 0.381966


def _colour(hue: float, lightness: float, saturation: float) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb(hue % 1, lightness, saturation))


def colours_of_teams(teams: Sequence[str]) -> dict[str, str]:
    return {
        team: COLOURS[at] if at < len(COLOURS) else _colour(at * _GOLDEN_TURN, 0.4, 0.55)
        for at, team in enumerate(teams)
    }


def colours_of_actors(team_of: Mapping[str, str], team_colours: Mapping[str, str]) -> dict[str, str]:
    """Shades around the team's own colour, so that allies look alike and opponents never do."""
    colours = {}
    for team in dict.fromkeys(team_of.values()):
        members = [actor for actor, own in team_of.items() if own == team]
        base = team_colours.get(team, GREY)
        hue, _, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(base[1:])))
        width = min(0.03 * len(members), 0.16, 0.36 / max(1, len(team_colours)))
        for at, actor in enumerate(members):
            shade = _colour(hue + width * ((at + 0.5) / len(members) - 0.5), (0.44, 0.66, 0.27)[at % 3], saturation)
            colours[actor] = base if len(members) == 1 else shade
    return colours


def heat(lead: float) -> str:
    """From orange at -1, through white, to blue at 1. Dark text can be read on all of them."""
    full = bytes.fromhex(COLOURS[0 if lead > 0 else 1][1:])
    return "#" + "".join(f"{round(255 + 0.7 * abs(lead) * (part - 255)):02x}" for part in full)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """A different label for each name. Long names that would be cut to the same label keep the parts that differ."""
    half = _LONGEST_NAME // 2
    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}", []).append(name)
    labels: dict[str, str] = {}
    for cut, group in alike.items():
        labels |= {group[0]: cut} if len(group) == 1 else _told_apart(group, cut[: half // 2], half // 2)
    return labels


def _told_apart(names: list[str], label: str, shown: int) -> dict[str, str]:
    """The `label` stands for the first `shown` letters, which the names share."""
    if len(names) == 1:
        return {names[0]: label + "…" * (len(names[0]) > shown)}
    shared = next(at for at, letters in enumerate(itertools.zip_longest(*names)) if len(set(letters)) > 1)
    start = max(shown, shared - 4)
    end = start + 12
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(label + "…" * (start > shown) + name[start:end], []).append(name)
    return {name: own for longer, group in groups.items() for name, own in _told_apart(group, longer, end).items()}
