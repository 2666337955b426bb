"""Reads a document's own shapes."""
