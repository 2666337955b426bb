"""Reads the mark that a person points at, and the others like it."""
