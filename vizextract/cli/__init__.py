"""The vizextract command."""
