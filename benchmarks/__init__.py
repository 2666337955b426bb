"""Timings and ablations, which run from a clone."""
