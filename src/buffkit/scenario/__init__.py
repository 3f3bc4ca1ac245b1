"""Running scenarios, and telling what happened in them."""
