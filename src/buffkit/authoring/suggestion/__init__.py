"""A first `tables` section for a team's table, which `buffkit map` prints.

`survey` finds the columns of a sheet that nothing maps yet, `guesses` gives them fields, and `draft` tries the mapping
on the table and writes it as YAML. Loading never uses these guesses: a designer checks them first.
"""
