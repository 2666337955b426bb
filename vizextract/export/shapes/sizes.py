"""The number of subjects in each group or arm, from what a user gave or a caption says."""

import re
from collections.abc import Iterable, Mapping, Sequence

from vizextract.export.shapes.rows import Say
from vizextract.export.shapes.shape import MOST_SUBJECTS, Sizes


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def given_sizes(sizes: Sizes | None, names: Sequence[Sequence[str]], say: Say) -> list[int | None]:
    """A size for each row. `names` holds what each row may be called, with its most exact name first."""
    if isinstance(sizes, Mapping):
        known = {_folded(str(name)): int(size) for name, size in sizes.items()}
        called = [[_folded(name) for name in own] for own in names]
        if unused := [repr(name) for name in sizes if not any(_folded(str(name)) in own for own in called)]:
            choices = ", ".join(dict.fromkeys(repr(own[0]) for own in names))
            say(f"--n names {', '.join(unused)}, which it lacks. It has {choices}.")
        return [next((known[name] for name in own if name in known), None) for own in called]
    if not isinstance(sizes, Iterable):
        return [None if sizes is None else int(sizes)] * len(names)
    if len(sizes) == len(names):
        return [int(size) for size in sizes]
    say(f"--n gives {len(sizes)} sizes where {len(names)} are needed, so they are not used.")
    return [None] * len(names)


def caption_size(sample_size: str | None) -> int | None:
    """None for a range or a choice of sizes, since no group is known to have any of them."""
    if not re.fullmatch(r"\d{1,7}|\d{1,3}([,\u2009\u202f]\d{3})+", sample_size or ""):
        return None
    size = int(re.sub(r"\D", "", sample_size or ""))
    return size if 1 <= size <= MOST_SUBJECTS else None
