"""Saves and recordings as files. It needs only the standard library."""
