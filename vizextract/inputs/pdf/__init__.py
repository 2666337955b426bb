"""Finds the figures of a PDF, with their captions, text and shapes."""
