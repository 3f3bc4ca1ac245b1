"""`World` and `Content`, and the wiring of the packages below into one running game."""
