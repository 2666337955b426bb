"""Writes results as tables, reports and projects, and reads them back."""
