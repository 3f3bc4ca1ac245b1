"""Letting Ctrl-C in. This module is never compiled, as Python runs signal handlers only between its instructions."""


def poll() -> None:
    """Calling it is enough: it raises whatever a pending signal's handler raises."""
