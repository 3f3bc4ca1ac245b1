"""Writing down a host's calls, and making them again. `storage` has the files."""
