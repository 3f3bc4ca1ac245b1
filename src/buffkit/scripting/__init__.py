"""Running the host's scripts as handlers, and saving their attributes."""
