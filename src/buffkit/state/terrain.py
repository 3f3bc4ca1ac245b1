"""The host's own space, as the rules see it."""

from __future__ import annotations

from collections.abc import Callable

from buffkit.state.barriers import Barriers

Point = tuple[float, float]


class Terrain:
    """Each function is `None` where the plane's rule holds, and may raise `HandlerError`."""

    __slots__ = ("can_see", "distance", "is_opaque", "obstacle", "reports_hits", "space", "walls")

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
        self.walls: Barriers | None = None
        # Whether who is inside an area depends on code of the host's, which can only be asked point by point.
        self.is_opaque = distance is not None or can_see is not None

    def detecting_hits(self) -> Terrain:
        terrain = Terrain(self.space, self.distance, self.can_see, self.obstacle, False)
        terrain.walls = self.walls
        terrain.is_opaque = self.is_opaque
        return terrain
