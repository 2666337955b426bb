"""The errors that callers are meant to catch."""


class VizExtractError(Exception):
    """Something that the user can put right. The message is one line."""


class InputError(VizExtractError):
    """A source is missing, empty, damaged, too large or not an image."""
