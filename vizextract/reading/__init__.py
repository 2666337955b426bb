"""From a picture to its charts."""
