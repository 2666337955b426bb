"""Lines for a terminal."""

import sys


def plain(text: str) -> str:
    """Text from a file or its name, with nothing in it that a terminal would obey or could not show."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def complain(message: str) -> None:
    print(f"vizextract: {plain(message)}", file=sys.stderr)
