"""The errors that callers are meant to catch."""

import sys
import warnings

MOST_WARNED = 10  # messages that one warning spells out


class VizExtractError(Exception):
    """Something that the user can put right. The message is one line."""


class InputError(VizExtractError):
    """A source is missing, empty, damaged, too large or not an image."""


class MissingDataWarning(UserWarning):
    """A table lacks a chart, a series or a number. The message says which, and how to supply it."""


def warn_of_omissions(messages: list[str]) -> None:
    """The warning is attributed to the first caller outside this package."""
    if not messages:
        return
    lines = messages[:MOST_WARNED]
    if len(messages) > MOST_WARNED:
        lines.append(f"and {len(messages) - MOST_WARNED} more")
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("vizextract."):
        frame, level = frame.f_back, level + 1
    warnings.warn("\n".join(lines), MissingDataWarning, stacklevel=level)
