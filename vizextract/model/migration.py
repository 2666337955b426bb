"""Gives doubts to the charts that version 0.1.0 stored, which have only the sentences of their `reasons`."""

from typing import Any

from vizextract.model.doubts import AXES, about_series

Record = dict[str, Any]

UNKNOWN = "other"
# The words of each sentence that 0.1.0 wrote, and its code. The first that a sentence holds counts. Those that quote
# text from the chart come first, since that text may hold any words.
_CODES = {
    "The legend lists ": "legend_entry_unused",
    "No box was found at": "missing_mark",
    "no bar is visible at": "missing_mark",
    "has the label": "odd_tick_label",
    "may have a multiplier": "multiplier",
    "the mark labelled": "printed_value",
    "and by the model as": "model_disagrees",
    "which the model reads otherwise": "model_disagrees",
    "A person has gone over it": "edited",
    "is broken or unevenly stepped": "uneven_axis",
    "seem to have a decimal point": "faint_signs",
    "many labels that could not be read": "unread_tick_labels",
    "two readers read differently": "readers_differ",
    "only two readable ticks": "two_ticks",
    "has a second label on the right": "second_axis_unread",
    "labels whose ticks were not found": "ticks_not_found",
    "is a neighbouring panel's": "shared_axis",
    "is one of two that this row": "which_axis",
    "which of the two y axes": "which_axis",
    "was given, and differs": "given_axis",
    "at an end of its given range": "given_axis",
    "was copied from a chart": "given_axis",
    "categories whose labels were not found": "category_labels",
    "categories that are unevenly spaced": "category_labels",
    "not numbers in order": "axis_unread",
    "no readable tick values": "axis_unread",
    "has not been calibrated": "axis_unread",
    "bound to no axes": "axis_unread",
    "WebPlotDigitizer project": "imported",
    "so they may be ranges": "floating_bars",
    "lie on its side": "turned",
    "It has an inset": "inset",
    "the legend does not list it": "not_in_legend",
    "its name is a guess": "name_guessed",
    "error bars overlap": "tangled_error_bars",
    "reaches the edge of the plot area": "cut_off",
    "leaves the plot area": "cut_off",
    "too dense to separate": "dense_markers",
    "hidden among others": "hidden_markers",
    "meets a line of its colour": "crossing_lines",
    "top of an area": "stacked_areas",
    "several bars in one category": "extra_bars",
    "touch with no edge": "merged_bars",
    "shows no median or whisker": "incomplete_box",
    "series were told apart": "series_count",
    "model's word alone": "model_only",
    "points lie on no mark": "model_only",
    "model": "model_disagrees",
    "some marks in the plot": "unexplained_marks",
    "some ink in the plot": "unexplained_ink",
    "a stroke or patch": "unexplained_stroke",
    "some spots that may be markers": "unexplained_markers",
    "another series' colour": "off_color",
    "no such mark": "off_ink",
    "it has a gap": "gap",
    "faint or oddly shaped": "unsure",
    "barely visible": "weak",
    "have two looks": "mixed",
    "looks nearly like another": "alike",
    "several points at one x": "doubled",
    "look like those of another": "confusable",
    "marks overlap others": "overlap",
    "points missing or too many": "uneven",
    "stand at the same x": "unaligned",
    "so few points": "few",
    "many series to tell apart": "crowd",
    "taken for fits": "guides",
    "another legend entry": "swatch",
    "no legend confirms": "unlisted",
    "drawn unlike the other": "odd_one",
    "fit their scale too loosely": "axis",
}


def code_of(reason: str) -> str:
    return next((code for words, code in _CODES.items() if words in reason), UNKNOWN)


def _doubt(reason: Any) -> Any:
    if not isinstance(reason, str):
        return reason  # for validation to refuse
    axis = next((name for name, words in AXES.items() if reason.startswith(words)), None)
    return {"code": code_of(reason), "message": reason, "axis": axis}


def _records(parts: Any) -> bool:
    return isinstance(parts, list | tuple) and all(isinstance(part, dict) for part in parts)


def _with_doubts(chart: Record) -> Record:
    reasons = [one.get("reasons", []) for one in (chart, *chart["series"])]
    if not all(isinstance(own, list | tuple) for own in reasons):
        raise ValueError("reasons must be a list")
    restated = [
        about_series(one.get("name"), index, reason)
        for index, one in enumerate(chart["series"])
        for reason in one.get("reasons", [])
    ]
    series = [one | {"doubts": [*map(_doubt, own)]} for one, own in zip(chart["series"], reasons[1:], strict=True)]
    return chart | {"series": series, "own_doubts": [_doubt(text) for text in reasons[0] if text not in restated]}


def chart_fields(record: Any) -> Any:
    """A stored chart of any version as the fields of a `Chart`. What is malformed is left for validation to refuse."""
    if not isinstance(record, dict) or not _records(record.get("series")):
        return record
    if "doubts" not in record:
        return _with_doubts(record)
    if not _records(record["doubts"]):
        raise ValueError("doubts must be a list of objects")
    return record | {"own_doubts": [doubt for doubt in record["doubts"] if doubt.get("series") is None]}
