"""The host's own space, as the rules see it."""

from __future__ import annotations

from collections.abc import Callable

Point = tuple[float, float]


class Terrain:
    """Each function is `None` where the plane's rule holds, and may raise `HandlerError`."""

    __slots__ = ("can_see", "distance", "obstacle", "reports_hits", "space")

    def __init__(
        self,
        space: object,
        distance: Callable[[Point, Point], float] | None,
        can_see: Callable[[Point, Point], bool] | None,
        obstacle: Callable[[Point, Point], Point | None] | None,
        reports_hits: bool,
    ) -> None:
        self.space = space
        self.distance = distance
        self.can_see = can_see
        self.obstacle = obstacle
        self.reports_hits = reports_hits
