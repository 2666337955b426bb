"""The kinds of chart, each in a folder, and what they share."""
