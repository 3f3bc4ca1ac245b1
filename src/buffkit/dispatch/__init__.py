"""Getting events to those who hear them, in the right order and within the limits on chains.

No event is built that nobody could hear: a rule asks `is_wanted` first.
"""
