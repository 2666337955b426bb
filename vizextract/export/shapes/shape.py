"""Which table is wanted, with the facts that a user supplies for it."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

from vizextract.errors import VizExtractError

SHAPES = ("tidy", "wide", "groups", "patients")
MOST_SUBJECTS = 1_000_000  # in one group or arm
_USED_BY = {"step": ("wide",), "error_bars": ("groups",), "n": ("groups", "patients"), "at_risk": ("patients",)}

Sizes = int | Sequence[int] | Mapping[str, int]
RiskTable = Sequence[tuple[float, int]]


class ErrorBars(NamedTuple):
    """What error bars show. `size` is a multiple of an SD or an SEM, or a confidence level in percent."""

    kind: Literal["SD", "SEM", "CI"]
    size: float = 1.0

    def __str__(self) -> str:
        if self.kind == "CI":
            return f"{self.size:g}% CI"
        return self.kind if self.size == 1 else f"{self.size:g} {self.kind}"


def error_bars_of(text: str | None) -> ErrorBars | None:
    """From `SD`, `2 SEM`, `CI95` or `95% CI`. None for all that cannot be converted, such as `SD or SEM`."""
    compact = re.sub(r"[\s%]|\.(?!\d)", "", text or "").upper()
    if found := re.fullmatch(r"([1-9](?:\.\d+)?)?(SD|SEM?)", compact):
        return ErrorBars("SD" if found[2] == "SD" else "SEM", float(found[1] or 1))
    if found := re.fullmatch(r"CI([5-9]\d(?:\.\d)?)|([5-9]\d(?:\.\d)?)CI", compact):
        return ErrorBars("CI", float(found[1] or found[2]))
    return None


def _is_count(number: Any, least: int) -> bool:
    return isinstance(number, Integral) and least <= int(number) <= MOST_SUBJECTS


def _check_sizes(sizes: Any) -> None:
    listed = sizes.values() if isinstance(sizes, Mapping) else sizes if isinstance(sizes, Iterable) else [sizes]
    if not len(listed := list(listed)) or not all(_is_count(size, 1) for size in listed):
        raise VizExtractError(f"--n takes whole numbers from 1 to {MOST_SUBJECTS:,}, not {sizes!r}")


def risk_table_fault(table: RiskTable) -> str | None:
    """What is impossible about some numbers at risk, if anything."""
    if not len(table) or not all(0 <= time < math.inf and _is_count(count, 0) for time, count in table):
        return f"need times from 0 and whole numbers up to {MOST_SUBJECTS:,}"
    for (time, count), (later, left) in pairwise(table):
        if later <= time:
            return f"have the time {later:g} after {time:g}"
        if left > count:
            return f"rise from {count} to {left} at time {later:g}"
    return None if table[0][1] else "start with nobody"


def _check_risk_tables(tables: Sequence[RiskTable]) -> None:
    try:
        faults = [fault for table in tables if (fault := risk_table_fault(table))]
    except (TypeError, ValueError):
        raise VizExtractError("at_risk takes a list of (time, number) pairs for each arm") from None
    if faults:
        raise VizExtractError(f"the numbers at risk {faults[0]}")


@dataclass(frozen=True)
class Shape:
    """`table` is one of `SHAPES`. `step` is the grid of a wide table.

    `n` is one size for all groups or arms, one for each in order, or sizes by their names. `at_risk` has a list of
    (time, number) pairs for each arm.
    """

    table: str = "tidy"
    step: float | None = None
    error_bars: str | None = None
    n: Sizes | None = None
    at_risk: Sequence[RiskTable] | None = None

    def __post_init__(self) -> None:
        if self.table not in SHAPES:
            raise VizExtractError(f"unknown table {self.table!r}; choose from {', '.join(SHAPES)}")
        for name, users in _USED_BY.items():
            if getattr(self, name) is not None and self.table not in users:
                raise VizExtractError(f"--{name.replace('_', '-')} needs --table {' or '.join(users)}")
        if self.step is not None and not (isinstance(self.step, Real) and 0 < self.step < math.inf):
            raise VizExtractError(f"--step takes a number above zero, not {self.step!r}")
        if self.error_bars is not None and not error_bars_of(str(self.error_bars)):
            raise VizExtractError(f"--error-bars takes SD, SEM or CI95, not {self.error_bars!r}")
        if self.n is not None:
            _check_sizes(self.n)
        if self.at_risk is not None:
            _check_risk_tables(self.at_risk)
