"""Areas, stacked or overlapping, and bands round lines."""
