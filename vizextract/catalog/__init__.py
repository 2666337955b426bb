"""A SQLite database of charts: filling it, searching it and correcting it."""
