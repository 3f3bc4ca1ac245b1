"""A client's idea of the server's time, from its own ticks and the times on the messages that it gets. All in units."""

from __future__ import annotations

from collections import deque

from buffkit.clock import SECOND

# The quickest message in this long sets the time, so that a late one does not hold the clock back.
_WINDOW = 0.5 * SECOND
# A clock that is ahead runs slower, and at this far ahead it stands still.
_STANDSTILL = 0.25 * SECOND
_LEAST_BRAKING = 0.1
# Further ahead than this, timers would be wrong for too long, and are put back.
_HOPELESS = 0.5 * SECOND
_FEWEST_TICKS = 5
_LONGEST_FRAME = 0.25 * SECOND
# The server's pace counts as the expected one within this share, and two measures of it agree within twice that.
_TOLERANCE = 0.12
_QUIET = 2.0 * SECOND
_QUIET_IN_DOUBT = 0.25 * SECOND
_LAGS_KEPT = 16
LONGEST_LEAD = int(SECOND)


class Clock:
    """`shown` never falls during a connection. `now` is the same, except after the server has fallen far behind.

    `lead` is how far ahead of `now` the server's time will be when an input that is sent now arrives.
    """

    def __init__(self) -> None:
        self.now = self.shown = self.heard = 0
        # The game time that the client's own ticks have come to.
        self.run = 0
        self.grace = 0
        self._forget()

    def _forget(self) -> None:
        self.speed = 1.0
        self.lead = 0
        self._lags: deque[int] = deque(maxlen=_LAGS_KEPT)
        # How the server's pace compares with the speed that it has announced.
        self._drift = 1.0
        self._measure = 1.0
        self._offsets: deque[tuple[int, int]] = deque([(self.run, self.now - self.run)])
        self._ticked = self._quiet = 0.0
        self._ticks = 0
        self._mark: int | None = None

    def start(self, time: int, is_first: bool) -> None:
        """A snapshot has come. Unless it carries on from the last connection, it is of another world."""
        if is_first or time < self.heard or self.shown - time > 2 * _HOPELESS:
            self.now = self.shown = time
        self._forget()
        self._offsets.clear()

    def _estimate(self) -> int:
        return self.run + self._offsets[0][1]

    def hear(self, time: int, speed: float | None) -> None:
        self.heard = time
        self._quiet = 0.0
        if speed is not None and speed != self.speed:
            self.speed, self._mark = speed, None
            self._drift = self._measure = 1.0
            self._offsets.clear()
        offsets, offset = self._offsets, time - self.run
        while offsets and offsets[-1][1] <= offset:
            offsets.pop()
        while offsets and (not self._drift or offsets[0][0] < self.run - _WINDOW * self.speed * self._drift):
            offsets.popleft()
        offsets.append((self.run, offset))
        self._measure_pace(time)
        self.now = max(self.now, time)
        self.shown = max(self.shown, self.now)

    def _measure_pace(self, time: int) -> None:
        if self._mark is not None:
            if self._ticks < _FEWEST_TICKS or not self.speed or self._ticked < _WINDOW:
                return
            last, self._measure = self._measure, (time - self._mark) / (self._ticked * self.speed)
            mean = (last + self._measure) / 2
            if abs(last - self._measure) <= 2 * _TOLERANCE * mean:
                self._drift = 1.0 if abs(mean - 1) <= _TOLERANCE else mean
        self._mark, self._ticked, self._ticks = time, 0.0, 0

    def tick(self, units: int) -> None:
        self._ticked += units
        self._quiet += units
        self._ticks += 1
        if not 0 < units <= _LONGEST_FRAME:
            # Ticks that are not a game's frames say nothing of the server's pace.
            self._mark = None
        ahead = self.now - self._estimate()
        step = round(units * self.speed * self._drift)
        self.run += step
        if ahead > _HOPELESS * max(1.0, self.speed):
            self.now = self._estimate()
        elif ahead > 0:
            braking = min(1.0, max(_LEAST_BRAKING, ahead / _STANDSTILL))
            self.now = max(self._estimate(), self.now + round(step * (1 - braking)))
        else:
            self.now = self._estimate()
        self.shown = max(self.shown, self.now)

    def is_in_doubt(self) -> bool:
        return self._drift != 1.0 or abs(self._measure - 1) > _TOLERANCE

    def wants_check(self, is_idle: bool) -> bool:
        """Whether the server has been silent for so long that it is time to compare clocks."""
        patience = _QUIET_IN_DOUBT if self.is_in_doubt() else _QUIET if is_idle else float("inf")
        if not self.speed or self._quiet < patience:
            return False
        self._quiet = 0.0
        return True

    def note_lag(self, lag: int) -> None:
        """An input that is early is only held, but one that is late costs time, so the lead errs on the long side."""
        self._lags.append(max(0, lag))
        recent = list(self._lags)
        self.lead = min(max(recent), min(recent[-_LAGS_KEPT // 4 :]) + self.grace * 4 // 5)
