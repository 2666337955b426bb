"""Numbers as tables spell them. These work on whole columns at once, and forgive no OCR slips."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from vizextract.factcheck.tables.dates import is_date
from vizextract.geometry import Array

MISSING = re.compile(r"(?i)|[-–—.…:?*x]+|n\.?/?[ad]\.?|nan|null|none|nil|missing|#[a-z/0]+[!?]?|\[[a-z]\]")
_MARKS = r"\s*(?:[*†‡¹²³⁴⁵]+|\[\w{1,6}\]|\([a-zA-Z]{1,4}\.?\))$|^(?:[A-Z]{0,2}\$|USD|EUR|GBP|CHF)|(?:USD|EUR|GBP|CHF)$"
_NOISE = "[\\s\u00a0\u202f\u2009'’\"$€£¥₹%]"
_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_GROUPED = r"[-+]?[1-9]\d{{0,2}}(?:[{0}]\d{{2,3}})*[{0}]\d{{3}}(?:[{1}]\d*)?"
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def _bare(texts: pd.Series) -> pd.Series:
    texts = texts.str.replace(_MARKS, "", regex=True).str.normalize("NFKC").str.replace(_NOISE, "", regex=True)
    return texts.str.replace(r"^[−–]|^\((.*)\)$|^([\d.,]+)[-−]$", r"-\1\2", regex=True)


def _floats(texts: pd.Series) -> Array:
    return np.array(texts.str.removeprefix("+").astype("float64[pyarrow]").to_numpy(float, na_value=np.nan))


def numbers_of(texts: pd.Series, point: str) -> Array:
    """NaN for what is no number. `point` is the decimal mark."""
    simple = texts.str.fullmatch(_NUMBER.replace(r"\.", f"[{point}]")).to_numpy(bool, na_value=False)
    numbers = _floats(texts.where(simple).str.replace(point, ".", regex=False))
    group, rest = "," if point == "." else ".", _bare(texts[~simple])
    rest = rest.where(rest.str.fullmatch(_GROUPED.format(group, point)) | ~rest.str.contains(group, regex=False))
    rest = rest.str.replace(group, "", regex=False).str.replace(point, ".", regex=False)
    numbers[~simple] = _floats(rest.where(rest.str.fullmatch(_NUMBER).fillna(False)))
    return numbers


def is_number(text: str) -> bool:
    bare = re.sub(_NOISE, "", unicodedata.normalize("NFKC", re.sub(_MARKS, "", text)))
    return bool(re.fullmatch(r"[-+−–(]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?\)?|\d[\d.,]*[-−]", bare)) and not is_date(text)


def decimal_marks(texts: Iterable[str]) -> tuple[list[str], list[str]]:
    """The decimal mark of each number that shows one beyond doubt, and the numbers like 1,234 that go with either."""
    marks, open_ones = [], []
    for text in filter(is_number, texts):
        bare = re.sub(r"[^\d.,]", "", re.sub(rf"{_MARKS}|[eE][-+]?\d+$", "", text))
        if _EITHER.fullmatch(bare):
            open_ones.append(text)
        elif signs := re.findall("[.,]", bare):
            marks.append(signs[-1] if signs.count(signs[-1]) == 1 else ".,".replace(signs[-1], ""))
    return marks, open_ones
