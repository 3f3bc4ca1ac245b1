"""What content can say: the verbs of actions, and the names and functions of formulas.

Each verb and each function is declared beside its implementation. Loading, the schema and the reference follow.
"""
