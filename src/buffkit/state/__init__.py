"""Everything that changes while a world runs: records, the schedule and the random streams.

Timers and queued work are plain records, never closures, so that a world can be copied as data.
"""
