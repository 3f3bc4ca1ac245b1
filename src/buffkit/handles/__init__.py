"""The public views of what is in a world: actors, senders, events, and the results of calls."""
