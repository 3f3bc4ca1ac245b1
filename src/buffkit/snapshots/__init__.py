"""A world at rest as plain data and back, and as a copy of itself.

Only what a world cannot work out again is copied or saved; `indexing` rebuilds the rest for both.
"""
