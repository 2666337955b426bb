"""What a figure's caption says: its number, what its error bars are, and the sample size."""

import re

BEFORE, AFTER = 90, 40  # letters round the name of a spread, within which bars or means must be spoken of
_NUMBER = re.compile(r"[^\W\d]+(?: [^\W\d]+){0,2}?\.?\s*?((?:(?<![A-Z])[A-Z]\.?)?\d+(?:[.\-–]\d+)*)")
_SPREADS = {
    "SEM": r"\bS\.? ?E\.? ?Ms?\b|\bs\.?e\.?m\b|\bS\.?Es?\b|\bs\.e\b|(?<=± )se\b|(?i:\b(?:standard|std\.?) ?err)",
    "SD": r"\bS\.?Ds?\b|\bs\.?d\b|(?i:standard deviation|\bstd\b(?!\.? ?err)|\bst\.? ?d(?:ev)\b)",
    "CI": r"\bCIs?(?![A-Za-z])|\bC\.I\.|(?i:(?:confidence|credible) (?:interval|limit|band|bound)s?)",
    "IQR": r"\bIQRs?\b|(?i:inter-?quartile range)",
}
_OTHER_SENSE = re.compile(r"[- ](?:imag|micro|photo|rats?\b|mice|medium|card|cells?\b)", re.IGNORECASE)
_ABOUT_BARS = re.compile(
    r"(?<!scale )\bbars?\b|errorbar|whisker|shad|band|±|\+/?[-−]|mean|median|average", re.IGNORECASE
)
_LEVEL_BEFORE = re.compile(r"(?<![\d.])(\d\d(?:\.\d)?) ?%[ -]?(?:[a-z-]+ )?\(?$")
_LEVEL_AFTER = re.compile(r" ?\(?(\d\d(?:\.\d)?)(?: ?%|(?<=CI9[059]))")
_TIMES = re.compile(r"(?:±|\+/-|\b(?:are|shows?|represents?|indicates?|denotes?)) ?([23]|1\.96|two|three) ?[×x*]? ?$")
_SIZE = r"\d+(?:[,\u2009\u202f]\d{3}(?!\d))*"
_SAMPLE = re.compile(
    rf"\b[nN]\s?(?:=\s?|(?=[≥>]))((?:[≥>] ?)?{_SIZE}(?: ?(?:[-–]|to) ?{_SIZE})?)(?!\.?\d)"
    r"((?:, \d+)*,? (?:and|or) \d+(?=[),;]|\.(?!\d)|$| (?:for|in|respectively)))?"
)


def figure_number(caption: str) -> str | None:
    """As printed: `3`, `S2`, `4.1`, `A.2`."""
    found = _NUMBER.match(caption)
    return found[1] if found else None


def _meaning(name: str, before: str, after: str) -> str:
    if name == "CI":
        level = _LEVEL_BEFORE.search(before) or _LEVEL_AFTER.match(before + after, len(before) + len(name))
        return f"{level[1]}% CI" if level else name
    times = _TIMES.search(before)
    return f"{times[1].replace('two', '2').replace('three', '3')} {name}" if times else name


def error_bar_meaning(caption: str) -> str | None:
    """Such as `SD`, `2 SEM` or `95% CI`. Where panels differ, all that it names, joined by `or`."""
    caption, meanings = " ".join(caption.split()), []
    for name, pattern in _SPREADS.items():
        own = []
        for found in re.finditer(pattern, caption):
            before, after = caption[max(found.start() - BEFORE, 0) : found.start()], caption[found.end() :][:AFTER]
            if not _OTHER_SENSE.match(after) and (_ABOUT_BARS.search(before) or _ABOUT_BARS.search(after)):
                own.append(_meaning(name, before, name + after))
        meanings += [meaning for meaning in own if meaning != name] or own  # "95% confidence interval (CI)" is one
    return " or ".join(dict.fromkeys(meanings)) or None


def sample_size(caption: str) -> str | None:
    """Such as `6` or `3–5`. Where it gives several, all of them, joined by `or`."""
    sizes = [size for first, more in _SAMPLE.findall(caption) for size in (first, *re.findall(r"\d+", more))]
    return " or ".join(dict.fromkeys(sizes)) or None
