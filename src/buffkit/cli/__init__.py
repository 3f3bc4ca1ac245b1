"""The `buffkit` command. Each command imports its tool when it is run.

It exits 0 for success, warnings included; 1 for errors found; and 2 for a wrong call.
"""
