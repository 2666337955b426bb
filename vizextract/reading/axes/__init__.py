"""Turns tick labels into scales."""
