"""Says whether a series increases, decreases or does neither."""
