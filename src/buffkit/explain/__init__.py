"""Working out explanations, refusals, tooltips and previews. None of it changes the world."""
