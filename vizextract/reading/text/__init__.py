"""Reads the text in boxes."""
