"""Chooses among the readings of a panel."""
