"""Box plots."""
