"""The public classes. They check the host's arguments, wire and delegate, and hold no rules."""
