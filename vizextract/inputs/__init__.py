"""Turns files, bytes and arrays into pictures."""
