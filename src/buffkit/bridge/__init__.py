"""What stands between the host and the rules: its calls, the checks on their arguments, its callbacks and its data."""
