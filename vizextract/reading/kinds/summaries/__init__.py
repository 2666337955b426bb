"""Estimates on categories: mean lines, single observations and forest plots."""
