"""Finds a chart's parts: plot areas, text by role, ticks and legend."""
