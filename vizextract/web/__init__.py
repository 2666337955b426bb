"""The page for review and correction. `corrections.corrected` needs no web framework, and `app` is the HTTP API."""
