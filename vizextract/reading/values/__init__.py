"""Gives the points of series their values in axis units."""
