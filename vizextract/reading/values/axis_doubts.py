"""What is in doubt about a panel's axes, its categories and its text."""

from collections import Counter

import numpy as np

from vizextract.geometry import Box
from vizextract.model.chart import Series
from vizextract.model.doubts import Doubt, of_axis
from vizextract.reading.axes.calibrate import AxisFit
from vizextract.reading.axes.scales import Categories, Scale

UNEVEN_SLOTS = 2.2  # the widest step between categories over the narrowest


def axis_doubts(name: str, fit: AxisFit, scale: Scale | Categories | None, place: Box) -> list[Doubt]:
    """`place` is where to look, for the doubts that do not say."""
    if scale:
        doubts = list(scale.doubts)
    else:
        cause = "has tick labels that are not numbers in order" if len(fit.ticks) > 1 else "has no readable tick values"
        doubts = [Doubt("axis_unread", cause)]
    return [of_axis(name, doubt.at(place)) for doubt in doubts]


def category_doubts(categories: Categories, series: list[Series], place: Box) -> list[Doubt]:
    """Signs that labels were split or missed, where no marker or bar confirms them."""
    steps = np.diff(categories.pixels)
    if any(one.mark == "line" for one in series) and len(steps) and steps.max() > UNEVEN_SLOTS * steps.min():
        clause = "has categories that are unevenly spaced, so a label may be split or missing"
        return [of_axis("x", Doubt("category_labels", clause, box=place))]
    used = {label for one in series for label, _ in one.points}
    empty = [label for label in categories.labels if label not in used and label and series[0].mark == "box"]
    doubts = [Doubt("missing_mark", f"No box was found at {label!r}.", box=place) for label in empty]
    counts = Counter(filter(None, categories.labels))
    if len(repeated := [label for label, count in counts.items() if count > 1]) > len(counts) / 2:
        clause = f"has the category {repeated[0]!r} more than once, so its labels may lack the names of their groups"
        doubts.append(of_axis("x", Doubt("category_labels", clause, box=place)))
    return doubts
