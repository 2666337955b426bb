"""How a source's numbers may have to be changed to be in a chart's units."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from vizextract.factcheck import units
from vizextract.factcheck.units import CURRENCIES, PERCENT, Unit
from vizextract.geometry import Array

POWERS = (1e2, 1e-2, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9, 10.0, 0.1)  # by which numbers are usually out of step
REFITTED = 0.9  # of a spectrum's points, the best, to which its stretch is fitted again
LONGEST_SYMBOL = 3  # letters of an unknown word that is still taken for a unit
_LETTERS = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "b": 1e9, "B": 1e9}  # which are units or magnitudes
_MICRO = str.maketrans("µμup", "uuuu")  # what a micro sign is read as

Basis = Literal["none", "stated", "option", "shares", "shape", "unexplained", "conflict"]


@dataclass(frozen=True)
class Conversion:
    """A source's value is multiplied by `factor`, and then `offset` is added.

    The `basis` is why: there is `none` to make, the units are `stated`, an `option` gave it, a pie shows `shares`, or
    an axis without values shows only a `shape`. Two more make the numbers agree though they should not: one that is
    `unexplained` by any unit, and one in `conflict` with the `proper` conversion between the stated `units`.
    `doubt` says why those units cannot be relied on.
    """

    factor: float = 1.0
    offset: float = 0.0
    basis: Basis = "none"
    proper: "Conversion | None" = None
    units: tuple[str, str] = ("", "")
    doubt: str | None = None

    def __call__(self, values: Array) -> Array:
        return np.asarray(values * self.factor + self.offset)

    def undo(self, values: Array) -> Array:
        return np.asarray((values - self.offset) / self.factor)

    @property
    def suspect(self) -> bool:
        return self.basis in ("unexplained", "conflict")

    @property
    def changes(self) -> bool:
        return (self.factor, self.offset) != (1, 0)


def _rounded(factor: float) -> float:
    return float(f"{factor:.10g}")


def _with_letter_resolved(unit: Unit, other: Unit) -> Unit:
    """Beside money or a magnitude, the `M` of `Sales (M)` means millions."""
    counted = other.symbol in CURRENCIES or (other.magnitude and other.symbol is None)
    if unit.symbol in _LETTERS and counted and not unit.magnitude:
        return replace(unit, symbol=None, magnitude=_LETTERS[unit.symbol])
    return unit


def _same_symbol(drawn: str, stored: str) -> bool:
    """A column's name is often put in one case, which says nothing about milli and mega."""
    return drawn == stored or stored in (drawn.lower(), drawn.upper())


def _misread(drawn: Unit, stored: Unit) -> str | None:
    """Why two units that conflict may be the same after all."""
    if drawn.implied and drawn.quantity == drawn.text or stored.implied and stored.quantity == stored.text:
        return "the names may not mean units"
    symbols = [(one.symbol or "").translate(_MICRO).lower() for one in (drawn, stored)]
    if drawn.symbol != stored.symbol and symbols[0] in (symbols[1], symbols[1].removeprefix("u")):
        return "the chart's unit may have been misread"
    if drawn.magnitude is None and drawn.symbol in (stored.symbol, None):
        return "the chart may state a magnitude that was not read"
    return None


def _may_be_units(drawn: Unit, stored: Unit) -> bool:
    """Whether both stand in brackets, one is a known unit, and the other is known too, or short enough to be one."""
    symbols = [one.symbol for one in (drawn, stored) if one.symbol and not one.implied]
    known = [units.is_unit(symbol) for symbol in symbols]
    return sum(own or len(symbol) <= LONGEST_SYMBOL for own, symbol in zip(known, symbols, strict=True)) > 1 and any(
        known
    )


def _binding(drawn: Unit, stored: Unit, factor: float, offset: float) -> list[Conversion]:
    """Where both sides state a unit, there is one proper conversion."""
    theirs, ours = stored.magnitude or 1, drawn.magnitude or 1
    proper = Conversion(_rounded(factor * theirs / ours), offset / ours, "stated", units=(drawn.text, stored.text))
    proper = replace(proper, doubt=_misread(drawn, stored)) if proper.changes else proper
    wrong = dict.fromkeys(_rounded(base * power) for base in (1, proper.factor) for power in (1, *POWERS))
    others = [replace(proper, factor=one, offset=0.0, basis="conflict", proper=proper) for one in wrong]
    others = [one if proper.changes else replace(one, basis="unexplained") for one in others]
    return [proper, *(one for one in others if (one.factor, one.offset) != (proper.factor, proper.offset))]


def _open(drawn: Unit, stored: Unit) -> list[Conversion]:
    """A side that states nothing may be in the other's magnitude, or in plain numbers."""
    ours, theirs = (0.01 if one.symbol == PERCENT else one.magnitude or 1 for one in (drawn, stored))
    stated = _rounded(theirs / ours)
    explained = [Conversion(), Conversion(stated, basis="stated")] if stated != 1 else [Conversion()]
    return explained + [Conversion(power, basis="unexplained") for power in POWERS if power != stated]


def conversions(drawn: Unit, stored: Unit) -> list[Conversion]:
    """The likeliest first. Another is used only where it makes most values agree."""
    drawn, stored = _with_letter_resolved(drawn, stored), _with_letter_resolved(stored, drawn)
    if drawn.symbol and stored.symbol:
        if _same_symbol(drawn.symbol, stored.symbol):
            return _binding(drawn, replace(stored, symbol=drawn.symbol), 1, 0)
        if ratio := units.ratio(stored.symbol, drawn.symbol):
            return _binding(drawn, stored, *ratio)
        if _may_be_units(drawn, stored):
            return [Conversion(basis="conflict", units=(drawn.text, stored.text), doubt="one cannot be converted")]
    if all(one.magnitude or one.symbol in CURRENCIES for one in (drawn, stored)):
        return _binding(drawn, stored, 1, 0)
    return _open(drawn, stored)


def shares(values: Array, shown: Array) -> list[Conversion]:
    """For a pie: percentages of the slices that it shows, or of all of the source's values."""
    totals = dict.fromkeys([float(values[shown].sum()), float(values.sum())])
    return [Conversion(100 / total, basis="shares") for total in totals if total > 0] or [Conversion()]


def shape(values: Array, heights: Array) -> Conversion:
    """For an axis without values: the shift and upright stretch that lay values on the heights drawn for them.

    It is fitted again without the worst points, so that a peak that is false does not pull the rest out of place.
    """
    if len(values) < 2 or not np.ptp(values):
        return Conversion(basis="shape")
    factor, offset = np.polyfit(values, heights, 1)
    gaps = abs(values * factor + offset - heights)
    kept = gaps <= np.quantile(gaps, REFITTED)
    if np.ptp(values[kept]) > np.ptp(values) / 2:
        factor, offset = np.polyfit(values[kept], heights[kept], 1)
    if factor <= 0:
        factor = (np.ptp(heights) or 1) / np.ptp(values)
        offset = heights.min() - values.min() * factor
    return Conversion(float(factor), float(offset), "shape")
