"""An answer plays a call again. The causes that it repeats must stay the ones that the log already has."""

from __future__ import annotations

from collections import Counter

from buffkit.bridge.bridge import Bridge
from buffkit.state.trace import CALL, Why


class RepeatedCauses:
    """Watches a trace. A cause is recognised by its parent, its rule, and how many like it came before."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self.originals: dict[tuple[object, int], Why] = {}
        self.counts: Counter[object] = Counter()

    def call_begins(self) -> None:
        self.counts.clear()
        if not self.bridge.is_silent:
            self.originals.clear()

    def see(self, why: Why, subject: object) -> None:
        # A repeated call comes from the host's line that gave the answer.
        place = None if why.kind == CALL else why.place
        key = (why.parent and why.parent.id, why.kind, why.name, place, why.sender and why.sender.id)
        self.counts[key] += 1
        if self.bridge.is_silent:
            original = self.originals.setdefault((key, self.counts[key]), why)
            why.id, why.place = original.id, original.place
        else:
            self.originals[key, self.counts[key]] = why
