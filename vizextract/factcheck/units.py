"""The magnitudes and units that labels and column names state."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from vizextract.factcheck import names
from vizextract.model.chart import Axis
from vizextract.reading.text.captions import unit_of

if TYPE_CHECKING:
    from pint import UnitRegistry

CURRENCIES = {
    "$": r"\$|\busd\b|\bdollars?\b",
    "€": r"€|\beur(os?)?\b",
    "£": r"£|\bgbp\b|\bsterling\b",
    "¥": r"¥|\bjpy\b|\byen\b",
    "₹": r"₹|\binr\b|\brupees?\b",
}
_CURRENCY_NAMES = {ord(sign): f"currency_{name}" for sign, name in zip(CURRENCIES, "abcde", strict=True)}  # for Pint
PERCENT = "%"
_DERIVED = re.compile(r"%|\b(?:per(?:cent)?|share|index|change|growth|cumulative|log|rolling|moving|adjusted)\b")
_POWER = re.compile(r"(?:[(\[×x$] ?|\bin )1((?:,?0){2,})(?!\d)|\b1((?:,?0){2,})s\b")
_PER_WORDS = {"00k": 1e5, "thousand": 1e3, "million": 1e6}
_AMOUNT = re.compile(r"(?<!per )(?<![\d,.'])[1-9][\d,.]* ?(?:%|[a-z]+)|\ba (?:\w+illion|thousand)")  # "up 5 million"
_TIME = re.compile(r"(?i)(?:second|minute|hour|day|week|month|year)s?")
_AT_THE_END = re.compile(r"(?:_|, | in )([^\s_,]+)$")
_USUAL_UNIT = re.compile(r"(?:^| )([kmµ]?g|[kcm]m|m[lL]|[kMGT]Wh?|°[CF]|lbs?|(?i:(?:kilo)?grams|tonnes))$")
_RATE = re.compile(r"(?:/| per )([^\W\d]\w{0,12})$")
_SYMBOL = re.compile(r"(?:(?:[^\W\d_]|[%‰°]){1,14}(?:\^?-?\d|⁻?[¹²³])?[ /·*]?){1,4}")
_SUFFIXED_TICK = re.compile(r"\d ?(?:[kKMBT]|bn|mn)$")
_DEGREES = {"C": "°C", "c": "°C", "F": "°F", "f": "°F"}


@dataclass(frozen=True)
class Unit:
    """What a text says of its numbers. In `Sales ($ billions)` the `symbol` is `$` and the `magnitude` 1e9.

    A symbol is whatever stands in a unit's place, and may turn out to be none. It is `implied` where that place is the
    end of a name, as in `mass_kg`, or the whole of it, as in `Week`. `quantity` is the text without it.
    """

    text: str = ""
    quantity: str = ""
    symbol: str | None = None
    magnitude: float | None = None
    implied: bool = False


def magnitude(text: str) -> float | None:
    """What one unit stands for: 1000 for `Sales (thousands)`, and 0.001 for `Deaths per 1,000`."""
    text = text.replace("_", " ").casefold()
    if per := re.search(names.PER, text):
        return 1 / (float("1" + re.sub("[, ]", "", per[1])) if per[1] else _PER_WORDS[per[2] or per[3]])
    if power := _POWER.search(text):
        return float("1" + (power[1] or power[2]).replace(",", ""))
    return next((size for pattern, size in names.MAGNITUDES.items() if re.search(pattern, text)), None)


def _bracketed(text: str) -> str | None:
    """What stands in a unit's place, which may be before a remark such as `± SD`."""
    return unit_of(re.sub(r"(?<=[)\]]),? *(?:mean *)?±.*", "", text))


@lru_cache(maxsize=4096)
def unit_in(text: str | None) -> Unit:
    text = (text or "").strip()
    size, spaced, bracketed = magnitude(text), text.replace("_", " ").casefold(), _bracketed(text)
    ending = _AT_THE_END.search(text) or _USUAL_UNIT.search(text)
    stated = bracketed or (ending[1] if ending else "")
    quantity = text[: text.rindex(stated)].rstrip(" ([/_,").removesuffix(" in") or text if stated else text
    symbol = re.sub("|".join(names.MAGNITUDES), "", stated, flags=re.IGNORECASE).strip(" ,")
    symbol = re.sub(r"^(?:in|of)\s+|[,;].*|\s+(?:of )?CO[2₂].*", "", symbol)
    if re.search(names.PERCENT, re.sub(r"\d ?%", "", spaced)):
        return Unit(text, quantity, PERCENT)
    if currency := next((sign for sign, pattern in CURRENCIES.items() if re.search(pattern, spaced)), None):
        rate = _RATE.search(symbol)
        return Unit(text, quantity, f"{currency}/{rate[1]}" if rate else currency, size)
    if _TIME.fullmatch(text):
        return Unit(text, text, text.lower().removesuffix("s"), implied=True)
    if _SYMBOL.fullmatch(symbol):
        return Unit(text, quantity, symbol, size, implied=not bracketed)
    return Unit(text, text, None, size)


def stated_unit(*texts: str | None, title: str | None = None) -> Unit:
    """The unit by the first of some labels that states one. A title may add a magnitude or a percent sign."""
    units = [unit_in(text) for text in texts if text]
    unit = next((one for one in units if one.magnitude or one.symbol and not one.implied), None)
    unit = unit or next((one for one in units if one.symbol), units[0] if units else Unit())
    if not title or unit.magnitude or unit.symbol == PERCENT:
        return unit
    titled = unit_in(_AMOUNT.sub("", title))
    if titled.magnitude or (titled.symbol and not titled.implied and not unit.symbol):
        return replace(unit, text=title, symbol=unit.symbol or titled.symbol, magnitude=titled.magnitude)
    return unit


def axis_unit(axis: Axis, name: str | None = None, title: str | None = None) -> Unit:
    """The unit of an axis' values. Ticks such as `2K` are read as 2000, and so make the values plain numbers."""
    unit, ticks = stated_unit(axis.label, name, title=title), [text for _, text in axis.tick_labels]

    def most(pattern: str | re.Pattern[str]) -> bool:
        return 2 * sum(bool(re.search(pattern, text)) for text in ticks) > len(ticks)

    if sign := next((sign for sign in (PERCENT, *CURRENCIES) if most(re.escape(sign))), None):
        unit = replace(unit, text=unit.text or sign, symbol=sign, implied=False)
    if axis.unit and not unit_of(axis.label) and most(rf"\d ?{re.escape(axis.unit)}$"):  # as in `50 K` or `5 kg`
        return replace(unit, text=f"{unit.text} ({axis.unit})".strip(), symbol=axis.unit, implied=False)
    return replace(unit, magnitude=unit.magnitude or 1.0) if most(_SUFFIXED_TICK) else unit


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    registry: UnitRegistry[Any] = UnitRegistry()
    for name in _CURRENCY_NAMES.values():
        registry.define(f"{name} = [{name}]")
    return registry


@lru_cache(maxsize=256)
def _known(symbol: str) -> Any:
    """Pint's unit for a symbol such as `mg L-1`, or None."""
    symbol = re.sub(r"^K(?=[gmBW])", "k", symbol.replace("μ", "µ")).translate(_CURRENCY_NAMES)
    symbol = re.sub(r"^kt\b", "kilotonne", symbol)  # which Pint takes for knots
    try:
        return _registry().parse_units(re.sub(r"(?<=[^\W\d])(-?[0-9])", r"^\1", symbol))
    except Exception:  # Pint's parser raises errors of many kinds for words that are no units
        return None


def is_unit(symbol: str | None) -> bool:
    return symbol is not None and _known(symbol) is not None


def ratio(source: str, target: str) -> tuple[float, float] | None:
    """The factor and the offset from one unit to another. None unless both are known, and measure the same thing."""
    if any(symbol[0] == "°" or symbol == "K" for symbol in (source, target)):
        source, target = _DEGREES.get(source, source), _DEGREES.get(target, target)
    old, new = _known(source), _known(target)
    if old is None or new is None or not old.is_compatible_with(new):
        return None
    zero, one = (float(_registry().convert(value, old, new)) for value in (0.0, 1.0))
    return float(f"{one - zero:.10g}"), float(f"{zero:.10g}")


def label_likeness(drawn: str | None, stored: str | None) -> float:
    """`names.likeness`, for which `Mass (kg)` is `Mass (g)`, although `Sales (North)` is not `Sales (South)`."""
    if alike := names.likeness(drawn, stored):
        return alike
    ours, theirs = unit_in(drawn), unit_in(stored)
    alike = min(names.likeness(ours.quantity, theirs.quantity), names.EXACT)
    return alike if alike and all(is_unit(one.symbol) for one in (ours, theirs) if one.symbol) else 0.0


def derived(label: str | None, column: str) -> bool:
    """Whether a label speaks of something worked out from a column's values, such as their growth."""
    return bool(set(_DERIVED.findall((label or "").lower())) - set(_DERIVED.findall(column.lower().replace("_", " "))))
