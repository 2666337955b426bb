"""What passes between us and a model, whoever provides it."""

from typing import Literal, NamedTuple

Ending = Literal["whole", "truncated", "refused"]

LONGEST_QUOTE = 200  # letters


class Fault(Exception):
    """Why a model's reading cannot be used. The message is a clause."""


class Turn(NamedTuple):
    """`images` are PNG or JPEG files."""

    role: Literal["user", "assistant"]
    text: str
    images: tuple[bytes, ...] = ()


class Reply(NamedTuple):
    text: str
    ending: Ending
    input_tokens: int = 0
    output_tokens: int = 0


def quoted(text: str) -> str:
    """A model's or a server's words, on one short line."""
    line = " ".join(text.split())
    return repr(f"{line[:LONGEST_QUOTE]}..." if len(line) > LONGEST_QUOTE else line)
