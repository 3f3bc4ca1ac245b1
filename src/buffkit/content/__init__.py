"""Linking: validated plain data to definitions, with every name resolved and every formula compiled.

A problem never stops linking. It is recorded, a harmless stand-in takes the place of what was wrong, and linking goes
on, so that one run reports everything.
"""
