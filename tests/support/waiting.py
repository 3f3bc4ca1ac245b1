"""Waiting for something that another process does."""

import time

PATIENCE = 60


def eventually(attempt):
    deadline = time.monotonic() + PATIENCE
    while not (result := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result
