"""A world that waits in mid-action for a player's answer.

Python's stack cannot be saved, so it is not kept. A question unwinds the host's call, and leaves the records as they
stand, to be read. The answer takes the world back to a checkpoint from before that call, and plays it again. Up to the
question none of the host's code is run: a journal says what that code did the first time.

A world has a journal only if its content has an `ask` and one of its actors has been a player.
"""
