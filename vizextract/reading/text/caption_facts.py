"""What a figure's caption says: its number, what its error bars are, and the sample size."""

import re
from collections.abc import Callable
from itertools import pairwise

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
GENERAL = "\n"  # parts what a caption says of one panel from what it says of all
_LETTERS = r"[A-La-l](?:(?:, ?| and |[-–])[A-La-l])*"
_PANEL = re.compile(rf"\({_LETTERS}\)|(?<=[.:;] ){_LETTERS}(?:[,:.)]| (?=[A-Z][a-z]))")
_FULL_STOP = re.compile(r"\.(?= [A-Z*]|$)")
_BEFORE_GROUP = re.compile(r" (?:(?:mice|rats|animals|subjects|patients) )?(?:(?:for|in) )?(?:the )?")
_AFTER_GROUP = re.compile(r"(?: [\w-]+){0,2}(?: ?\([^()=]{1,24}\))?(?:[,:]? ?[(\[]?)(?:[^()=.]{1,24}[,;] )?")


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


def panel_part(caption: str, letter: str | None) -> str:
    """The caption without what it says of other panels only. After the last panel's sentence, it is for all."""
    caption, starts, expected = " ".join(caption.split()), [], "a"
    for found in _PANEL.finditer(caption):
        first, *_, last = re.findall(r"\b[A-La-l]\b", found[0]) * 2
        if first.lower() == expected:
            named = {chr(code) for code in range(ord(first.lower()), ord(last.lower()) + 1)}
            starts.append((found.start(), found.end(), named))
            expected = chr(max(map(ord, named), default=ord(expected)) + 1)
    if not letter or len(starts) < 2 or not any(letter.lower() in named for *_, named in starts):
        return caption
    if not re.search(r"(?:^|[.:;]|\d)\s*$", caption[: starts[0][0]]) and _follow_their_words(caption, starts):
        ends = [caption.rfind(". ", 0, starts[0][0]) + 1, *(end for _, end, _ in starts)]
        general = caption  # one sentence may say a thing once for all its panels
    else:
        stop = _FULL_STOP.search(caption, starts[-1][1] + 2)
        ends = [*(start for start, *_ in starts), stop.end() if stop else len(caption)]
        general = f"{caption[: ends[0]]} {caption[ends[-1] :]}"
    own = [caption[a:b] for (a, b), (*_, named) in zip(pairwise(ends), starts, strict=True) if letter.lower() in named]
    return f"{' '.join(own)}{GENERAL}{general}"


def _follow_their_words(caption: str, starts: list[tuple[int, int, set[str]]]) -> bool:
    """Whether the letters stand after what they are about, as in `SD (A) or SEM (B).`"""
    return bool(re.match(r"\s*(?:[.,;]|$|in\b|of\b|after\b|are\b|were\b)", caption[starts[-1][1] :]))


def panel_fact(read: Callable[[str], str | None], caption: str, letter: str | None) -> str | None:
    """What a caption says for one panel; failing that, for all of them."""
    own, _, general = panel_part(caption, letter).partition(GENERAL)
    return read(own) or read(general)


def group_sizes(caption: str, names: list[str]) -> dict[str, str]:
    """The `n` of each named group: `smokers (n = 12)`, `n = 12 smokers`, or `n = 12 and 9, respectively`."""
    caption = " ".join(caption.split())
    sizes: dict[str, str] = {}
    mentions = sorted(
        (found.start(), found.end(), name)
        for name in names
        for found in re.finditer(
            rf"(?<![\w-]){re.escape(name)}s?(?![\w-])", caption, re.IGNORECASE if len(name) > 2 else 0
        )
    )
    mentions = [
        one for one in mentions if not any(a <= one[0] and one[1] <= b and name != one[2] for a, b, name in mentions)
    ]
    for found in _SAMPLE.finditer(caption):
        listed = [found[1], *re.findall(r"\d+", found[2] or "")]
        earlier = list(dict.fromkeys(name for _, end, name in reversed(mentions) if end <= found.start()))[::-1]
        later = [
            name
            for start, _, name in mentions
            if start >= found.end() and _BEFORE_GROUP.fullmatch(caption, found.end(), start)
        ]
        last_end = max((end for _, end, _ in mentions if end <= found.start()), default=None)
        if len(listed) > 1:
            if len(earlier) == len(listed) and "respectively" in caption[found.end() :][:AFTER]:
                sizes |= dict(zip(earlier, listed, strict=True))
        elif later:
            sizes[later[0]] = found[1]
        elif last_end is not None and _AFTER_GROUP.fullmatch(caption, last_end, found.start()):
            sizes[earlier[-1]] = found[1]
    several = len({found[1] for found in _SAMPLE.finditer(caption)}) > 1 or len(sizes) > 1
    return sizes if several else {}
