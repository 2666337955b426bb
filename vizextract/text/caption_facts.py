"""What a figure's caption says: its number, and what its error bars are."""

import re

_NUMBER = re.compile(r"\D{0,40}?(?<![A-Za-z])([A-Z]?\d+(?:[.\-–]\d+)*)|\D*(\d+)")
_SPREADS = {
    "SEM": r"\bS\.? ?E\.? ?M\b|\bs\.?e\.?m\b|\bS\.?E\b|\bs\.e\.|(?i:standard errors?)",
    "SD": r"\bS\.?D\b|\bs\.d\b|(?i:standard deviations?|\bstd\b|\bst\.? ?dev)",
    "CI": r"\bCIs?\b|\bC\.I\.|(?i:confidence (?:intervals?|limits?|bands?)|credible intervals?)",
    "IQR": r"\bIQR\b|(?i:interquartile range)",
}
_ABOUT_BARS = re.compile(r"bars?\b|whisker|shad|band|±|\+/-|means?\b|median|average", re.IGNORECASE)
_LEVEL = re.compile(r"(\d\d(?:\.\d)?) ?%\s*$")
_SAMPLE = re.compile(r"\b[nN] ?(?:= ?|(?=[≥>]))([≥>]? ?\d+(?:,\d{3})*(?: ?(?:[-–]|to) ?\d+)?)(?!\.?\d)")


def figure_number(caption: str) -> str | None:
    found = _NUMBER.match(caption)
    return (found[1] or found[2]) if found else None


def error_bar_meaning(caption: str) -> str | None:
    """Such as `SD` or `95% CI`. Where panels differ, all that it names, joined by `or`."""
    meanings = []
    for name, pattern in _SPREADS.items():
        found = re.search(pattern, caption)
        if found and _ABOUT_BARS.search(caption[max(found.start() - 90, 0) : found.end() + 40]):
            level = _LEVEL.search(caption[: found.start()]) if name == "CI" else None
            meanings.append(f"{level[1]}% CI" if level else name)
    return " or ".join(meanings) or None


def sample_size(caption: str) -> str | None:
    """Such as `6` or `3–5`. Where it gives several, all of them, joined by `or`."""
    return " or ".join(dict.fromkeys(size.strip() for size in _SAMPLE.findall(caption))) or None
