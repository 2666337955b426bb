"""Finds the marks in a plot area and groups them into named series."""
