"""A key that is written in a caption, as in `●, smokers; ○, controls` or `controls (open circles)`."""

import re
from typing import NamedTuple

LONGEST_NAME = 7  # words
COLORS = ("black", "grey", "white", "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown")
_SIGNS = {
    "circle": ("●•⚫⬤", "○◦◯⚪"), "square": ("■▪◼⬛", "□▫◻☐"), "up": ("▲▴", "△▵∆"), "down": ("▼▾", "▽▿∇"),
    "left": ("◀◄", "◁"), "right": ("▶►", "▷"), "diamond": ("◆♦⬥", "◇◊♢"), "star": ("★", "☆"),
}  # fmt: skip
_STROKES = {"×": "cross", "✕": "cross", "+": "plus"}
_NOUNS = {
    "circle": "circle", "dot": "circle", "square": "square", "triangle": "up", "diamond": "diamond", "star": "star",
    "asterisk": "star", "cross": "cross", "symbol": None, "marker": None, "point": None,
}  # fmt: skip
_WAYS = "open|hollow|empty|unfilled|filled|closed|solid|continuous|dashed|broken|dotted|inverted|hatched|gray"
_QUALITY = rf"(?:{_WAYS}|{'|'.join(COLORS)})"
_THING = rf"(?:{'|'.join(_NOUNS)}|line|curve|trace|bar|column|box)(?:e?s)?"
_SIGN = "[" + "".join(sign for pair in _SIGNS.values() for sign in pair) + "]"
_IN_WORDS = rf"{_QUALITY}(?:,? {_QUALITY})*(?: {_THING})?|(?:circle|square|triangle|diamond|cross)e?s"
_LOOK = rf"(?:[-–—]*{_SIGN}[-–—]*|(?<=\()[×✕+](?=[),;])|\b(?:{_IN_WORDS})\b)"
_AFTER_NAME = re.compile(
    rf"[(\[]\s*(?:[nN] ?= ?\d+[,;] )?(?P<look>{_LOOK})\s*(?:[,;][^()]{{0,30}})?[)\]]", re.IGNORECASE
)
_BEFORE_NAME = re.compile(
    rf"\(?(?P<look>{_LOOK})(?:\)[,:]?|\s?[,:=]"
    rf"| (?:represents?|indicates?|denotes?|shows?|are|is|for)|(?<={_SIGN}))\s*(?:the )?"
    r"(?P<name>(?:[^,;:.()]|\.\d)+)",
    re.IGNORECASE,
)
_BORDER = re.compile(
    r"[,;:)\]]|\.\s|\b(?:and|or|in|of|for|with|after|from|to|by|between|versus|vs\.?"
    r"|the|on|during|following|either|receiving|given|is|are)\s",
    re.IGNORECASE,
)


class Look(NamedTuple):
    """What a key says of a series' marks; None where it says nothing. `mark` is `marker`, `line` or `bar`."""

    mark: str | None = None
    shape: str | None = None
    hollow: bool | None = None
    dashed: bool | None = None
    color: str | None = None


def _look(text: str) -> Look:
    for shape, (filled, hollow) in _SIGNS.items():
        if sign := next((sign for sign in text if sign in filled + hollow), None):
            return Look("marker", shape, sign in hollow)
    if text in _STROKES:
        return Look("marker", _STROKES[text])
    words = text.lower().replace("gray", "grey").replace(",", "").split()
    noun = next((noun for noun in _NOUNS if words[-1].startswith(noun) and words[-1] != "dotted"), None)
    dashed = bool({"dashed", "broken", "dotted"} & set(words))
    color = next((word for word in words if word in COLORS), None)
    if words[-1].startswith(("line", "curve", "trace")) or (dashed and not noun):
        return Look("line", dashed=dashed or (False if {"solid", "continuous"} & set(words) else None), color=color)
    is_open, is_filled = (
        {"open", "hollow", "empty", "unfilled", "white"} & set(words),
        {"filled", "closed", "solid"} & set(words),
    )
    mark = "marker" if noun else "bar" if words[-1].startswith(("bar", "column", "box")) else None
    if words == ["solid"]:
        return Look(dashed=False)
    unfilled = True if is_open else False if is_filled or (color == "black" and mark) else None
    outline = "down" if "inverted" in words else _NOUNS.get(noun or "")
    return Look(mark, outline, unfilled, None, None if color == "white" else color)


def _name_before(text: str) -> str:
    """The last words of a phrase, without any brackets at its end."""
    text = re.sub(r"\s*\([^()]*\)\s*$", "", text)
    return " ".join(_BORDER.split(text)[-1].split()[-LONGEST_NAME:])


def keys_of(caption: str) -> list[tuple[Look, str]]:
    """Each look with its name. Names stand all before their looks or all after them, whichever gives each one."""
    caption = " ".join(caption.split())
    before = [(_look(one["look"]), _name_before(caption[: one.start()])) for one in _AFTER_NAME.finditer(caption)]
    if len(before) > 1 and all(name for _, name in before):
        return before
    after = []
    position = 0
    while found := _BEFORE_NAME.search(caption, position):
        name = re.split(
            rf"\s*(?:\b(?:and|or|while|whereas)\s+)?(?:the\s+)?\(?{_LOOK}", found["name"], flags=re.IGNORECASE
        )[0]
        position = found.start("name") + len(name)
        name = re.sub(r"\s+(?:and|or)$", "", name.strip())
        if 0 < len(name.split()) <= LONGEST_NAME:
            after.append((_look(found["look"]), name))
    return after if len(after) >= len(before) else [(look, name) for look, name in before if name]
