"""Finding the values of fields at which figures meet their targets."""
