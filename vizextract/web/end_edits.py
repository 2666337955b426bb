"""The numbers that stand beside a point: the ends of its error bars, its box, its observations and its outliers."""

from dataclasses import replace

from vizextract.errors import InputError
from vizextract.reading.axes.scales import Scale
from vizextract.reading.values.measure import Frame
from vizextract.web.edits import BOX_PARTS, LISTS, Pixel, Typed
from vizextract.web.rows import Row, scale_for, straightened
from vizextract.web.typed import is_blank, number_on, numbers_on


def value_at(pixel: Pixel, scale: Scale, axis: int, frame: Frame) -> float:
    return float(scale.values(straightened(pixel, frame)[[axis]])[0])


def _scale_of_end(row: Row, end: str, frame: Frame) -> tuple[Scale, int]:
    scale, axis = scale_for(frame, end)
    if not (row.known and isinstance(scale, Scale)) or scale.kind == "date":
        raise InputError("an error bar or an observation needs an axis of numbers")
    return scale, axis


def with_box_part(row: Row, part: str, number: float | None) -> Row:
    if not row.boxes:
        raise InputError("only a box has quartiles")
    if number is None:
        raise InputError("a box needs all its five numbers")
    five = list(row.boxes)
    five[BOX_PARTS.index(part)] = number
    if (given := [one for one in five if one is not None]) != sorted(given):
        raise InputError(f"{number:g} would put the parts of the box out of order")
    return replace(row, boxes=tuple(five))


def _centre(row: Row, end: str, frame: Frame) -> float:
    """The value that an error bar starts from. On a stacked bar that is the top of the stack."""
    scale, axis = _scale_of_end(row, end, frame)
    if end.startswith("y") and row.is_stacked(frame):
        return scale.number(value_at(row.pixel, scale, axis, frame))
    return float(row.known.get(end[0]) or 0)


def _with_end(row: Row, end: str, number: float | None, frame: Frame) -> Row:
    if end in ("y_q1", "y_q3") or (row.boxes and end in BOX_PARTS):
        return with_box_part(row, end, number)
    name, is_high, centre = f"{end[0]}_errors", end.endswith("high"), _centre(row, end, frame)
    if number is not None and (number < centre if is_high else number > centre):
        which, side = ("upper", "below") if is_high else ("lower", "above")
        raise InputError(f"the {which} end, {number:g}, would lie {side} its point at {centre:g}")
    low, high = getattr(row, name) or (None, None)
    ends = (low, number) if is_high else (number, high)
    return replace(row, **{name: None if ends == (None, None) else ends})  # type: ignore[arg-type]


def _with_entry(row: Row, name: str, entry: int | None, number: float | None) -> Row:
    """The row with one of its observations or outliers changed or taken away. Without `entry`, one is added."""
    numbers = list(getattr(row, name) or ())
    if entry is not None and not 0 <= entry < len(numbers):
        raise InputError(f"the point has no such entry among its {name}")
    place = slice(len(numbers), None) if entry is None else slice(entry, entry + 1)
    numbers[place] = [] if number is None else [number]
    return replace(row, **{name: tuple(numbers)})  # type: ignore[arg-type]


def with_end_moved(row: Row, end: str, entry: int | None, to: Pixel, frame: Frame) -> Row:
    scale, axis = _scale_of_end(row, end, frame)
    number = scale.number(value_at(to, scale, axis, frame))
    return _with_entry(row, end, entry, number) if end in LISTS else _with_end(row, end, number, frame)


def with_end_typed(row: Row, end: str, entry: int | None, typed: Typed, frame: Frame) -> Row:
    scale, _ = _scale_of_end(row, end, frame)
    if end in LISTS and entry is None:
        return replace(row, **{end: numbers_on(typed, scale.kind)})  # type: ignore[arg-type]
    number = None if is_blank(typed) else number_on(typed, scale.kind)
    return _with_entry(row, end, entry, number) if end in LISTS else _with_end(row, end, number, frame)
