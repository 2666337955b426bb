"""Runs many jobs in processes that may hang or die without harm to the others."""
