"""The browser editor. The model is here in Python and needs no browser; `page` holds the views.

The text of the files is the only truth: forms, the event container and the graph read it, and patch it.
"""
