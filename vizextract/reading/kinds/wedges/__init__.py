"""Pies and donuts."""
