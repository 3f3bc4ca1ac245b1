"""The formula language: a parser, and a compiler to node objects. It knows no game types.

Values are floats, booleans, strings, `None`, lists that are never changed, and whatever the layers above put in.
"""
