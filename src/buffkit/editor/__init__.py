"""The browser editor, in four layers: `web`, `edits`, `model` and `text`. Only the page in `web` needs a browser.

The text of the files is the only state: forms, the event list and the graph read that text, and patch it.
"""
