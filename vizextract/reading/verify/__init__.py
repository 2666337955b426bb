"""Redraws a result and compares it with the image, to say whether its numbers can be trusted."""
