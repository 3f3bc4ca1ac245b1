"""Linked definitions: content with its names resolved and its formulas compiled.

A definition is made in two steps, so that definitions can refer to each other: first named, then filled. Nothing
changes it after loading, and any number of worlds share it.
"""
