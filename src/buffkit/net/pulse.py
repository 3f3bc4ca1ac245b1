"""What a server tells a client about its clock. While time passes as the client expects, that is nothing."""

from __future__ import annotations

from buffkit.clock import SECOND

_FEWEST_POLLS = 10
_MISSED_TICKS = 4
# Seconds by which a client's idea of when its message arrives may be ahead or behind.
_AHEAD, _BEHIND = 0.1, 0.3


class Pulse:
    """It needs no wall clock: a world is paused if it misses several ticks, counted in calls of `outgoing`."""

    def __init__(self, time: int) -> None:
        self.time = time
        self.polls = 0
        self.ticks = 0
        # How many polls a tick usually takes.
        self.rhythm = 0

    def _patience(self) -> int:
        return max(_FEWEST_POLLS, _MISSED_TICKS * self.rhythm)

    def is_paused(self, time: int) -> bool:
        """Call it once for each poll."""
        if time != self.time:
            self.rhythm = min(self.polls, self._patience()) if self.ticks > 2 else self.polls * (self.ticks > 0)
            self.time, self.polls = time, 0
            self.ticks += 1
        self.polls += 1
        return self.ticks > 2 and self.polls > self._patience()

    def disagrees(self, time: int, claimed: float | None) -> bool:
        """A client has said what time it believes it to be, or has asked."""
        if claimed is not None and -_AHEAD <= time / SECOND - claimed <= _BEHIND:
            return False
        if not self.ticks:
            # The client's time passes, and the world has yet to tick at all.
            self.ticks = 3
        return True
