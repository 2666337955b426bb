"""Series of markers."""
