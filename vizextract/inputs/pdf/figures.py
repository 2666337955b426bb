"""Which parts of a page are figures, and their captions. Lengths are in points."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from vizextract.geometry import Box, in_reading_order, regions
from vizextract.inputs.pdf.objects import Graphic
from vizextract.inputs.pdf.words import Line, joined

GAP = 10  # between the parts of one drawing
LABEL_REACH, UPRIGHT_REACH, CAPTION_REACH = 16, 48, 70  # from a figure
LEGEND_REACH = 26  # from a vector figure, whose legend is a drawing of its own
FEW_LINES = 400  # of text; a page with fewer, no prose and one drawing is a figure's own file
HEAD = 0.08  # of a page's height, at its top and bottom, where running heads stand
PANEL_GAP = 60  # between the panels of one figure
SMALLEST, SHORTEST_AXIS, THIN = 36, 30, 2.5  # a chart's side; an axis; a rule's thickness
SMALLEST_IMAGE = 3 * SMALLEST**2  # square points
FEWEST_TICKS, MANY_PARTS = 5, 40  # graphics; so many need no axis
RECTANGLE = (4, 5)  # segments
NEARLY_ALL = 0.9  # of a figure's width or a page's area; what covers more is shading
WIDEST_LEGEND = 0.7  # of a page's width
UPRIGHT = 1.5  # height to width, from which text runs upwards
LEADING = (0.5, 1.9)  # line heights from one line of a paragraph to the next
LABEL_RINGS = 4  # ticks, axis label, legend and title, each outside the last
PROSE = 40  # letters, from which a line among others like it is running text
CELLS = 400  # along a page's longer side
CAPTION = re.compile(
    r"(?:(?:Supplementary|Supporting|Extended Data)\s+)?(?:Fig(?:ure|ura)?|Abb(?:ildung)?|Chart|Exhibit)\.?\s*"
    r"(?P<number>[A-Z]?\d+(?:[.\-–]\d+)*)(?=\s*$|\s*[.:|–—-](?!\d)|\s+[(A-Z])|FIG(?:URE)?\.?\s*(?P<capitals>[A-Z]?\d+(?:\.\d+)*)"
)


def area(box: Box) -> float:
    return box.width * box.height


@dataclass(frozen=True)
class Figure:
    box: Box
    drawn: list[Graphic]
    caption: Line | None = None
    cores: tuple[Box, ...] = ()  # its drawings, without their labels
    foreign: tuple[Box, ...] = ()  # the captions, prose and running heads that its box may take in

    @property
    def pictured(self) -> float:
        """The area of its images."""
        return sum(area(part.box) for part in self.drawn if part.pixels)

    @property
    def may_be_pie(self) -> bool:
        """It has several large, curved fills of different colours."""
        curved = [part for part in self.drawn if part.segments >= min(RECTANGLE) and area(part.box) > SMALLEST**2 / 4]
        colors = {part.paints[0] for part in curved} - {None}
        return len(colors) > 1 and any(part.segments > max(RECTANGLE) and part.paints[0] for part in curved)

    @cached_property
    def may_be_chart(self) -> bool:
        """It is a large image, or has an axis and more than the rules and shading of a table."""
        sides = np.array([(part.box.width, part.box.height) for part in self.drawn])
        segments = np.array([part.segments for part in self.drawn])
        ruled, curved = sides.min(axis=1) < THIN, segments > max(RECTANGLE)
        straight = ruled | (segments > 0) & ~curved
        marks = curved | ~ruled & (sides[:, 0] < NEARLY_ALL * self.box.width)
        has_axis = (sides[straight].max(axis=1, initial=0) > SHORTEST_AXIS).sum() > 1 or len(self.drawn) > MANY_PARTS
        has_axis = has_axis or any(
            part.is_grid for part in self.drawn if min(part.box.width, part.box.height) > SMALLEST
        )
        ticked = (ruled & (sides.max(axis=1) < GAP)).sum() >= FEWEST_TICKS
        ticked |= (
            (segments >= 2 * FEWEST_TICKS) & (sides.min(axis=1) < GAP) & (sides.max(axis=1) > SMALLEST)
        ).any()  # in one path
        has_axis = has_axis or (ticked and sides[straight].max(initial=0) > SHORTEST_AXIS)
        large = min(self.box.width, self.box.height) > SMALLEST / (2 if ticked and self.box.width > 3 * SMALLEST else 1)
        return bool(
            large and (self.pictured > SMALLEST_IMAGE or self.may_be_pie or (has_axis and (ticked or marks.any())))
        )


def _grids(drawn: list[Graphic]) -> Iterator[Box]:
    """The boxes round three level lines of one length at even steps, which may be all of a chart's frame."""
    families = defaultdict(list)
    for box in (part.box for part in drawn if part.box.height < THIN and part.box.width > SMALLEST):
        families[round(box.left / THIN), round(box.right / THIN)].append(box)
    for family in (sorted(family, key=lambda box: box.top) for family in families.values()):
        for first, second, third in zip(family, family[1:], family[2:], strict=False):
            if abs(first.top + third.top - 2 * second.top) < 1 and second.top - first.top < PANEL_GAP:
                yield first.joined(third)


def drawings(drawn: list[Graphic], page: Box) -> list[Figure]:
    """Graphics that lie close together. A page's own background joins nothing."""
    drawn = [part for part in drawn if not part.is_white]
    drawn = [part for part in drawn if part.segments not in RECTANGLE or area(part.box) < NEARLY_ALL * area(page)]
    cell = max(page.width, page.height, 1) / CELLS
    taken = np.zeros((CELLS + 2, CELLS + 2), bool)
    for box in [*(graphic.box for graphic in drawn), *_grids(drawn)]:
        taken[Box(*np.divide(box.grown(GAP / 2), cell)).grown(0.5).slices] = True
    owner = np.zeros(taken.shape, int)
    for number, cells in enumerate(regions(taken)):
        owner[cells] = number
    groups: dict[int, list[Graphic]] = {}
    for graphic in drawn:
        groups.setdefault(owner[tuple((graphic.box.centre / cell).astype(int)[::-1])], []).append(graphic)
    return [Figure(Box.around(np.reshape([part.box for part in group], (-1, 2))), group) for group in groups.values()]


def _under(above: Box, below: Box) -> bool:
    """Whether `below` is the next line of a paragraph."""
    aligned = min(above.right, below.right) > max(above.left, below.left)
    leading = (below.bottom - above.bottom) / (min(above.height, below.height) + 0.1)
    return aligned and LEADING[0] < leading < LEADING[1]


def _captions(lines: list[Line]) -> list[Line]:
    captions = []
    for index, line in enumerate(lines):
        if CAPTION.match(line.text):
            own = [line]
            for other in lines[index + 1 :]:
                beside = abs(other.box.centre - own[-1].box.centre)[1] < own[-1].box.height / 2
                last_row = own[0].box.joined(own[-1].box)._replace(top=own[-1].box.top)
                if CAPTION.match(other.text) or not (beside or _under(last_row, other.box)):
                    break
                own.append(other)
            captions.append(Line(joined(own), Box.around(np.vstack([part.box.quad for part in own]))))
    return captions


def _prose(lines: list[Line]) -> list[Box]:
    long = [len(line.text) > 1.2 * PROSE and sum(map(str.isalpha, line.text)) > 0.7 * PROSE for line in lines]
    runs = [i for i in range(len(lines) - 1) if long[i] and long[i + 1] and _under(lines[i].box, lines[i + 1].box)]
    prose = {index + step for index in runs for step in (0, 1)}
    for index in [*range(1, len(lines)), *range(len(lines) - 1, 0, -1)]:  # a paragraph's short lines, and its heading
        above, below = lines[index - 1].box, lines[index].box
        if (index in prose) != (index - 1 in prose) and abs(above.left - below.left) < 2 * GAP and _under(above, below):
            prose |= (
                {index - 1, index}
                if abs(above.left - below.left) < 1 or all(long[i] for i in {index - 1, index} - prose)
                else set()
            )
    return [lines[index].box for index in sorted(prose)]


def _caption_of(box: Box, captions: list[Line], prose: list[Box]) -> Line | None:
    """The nearest caption below, or else above or beside, with no running text in between."""

    def cost(caption: Line) -> float:
        between = box._replace(top=min(box.bottom, caption.box.bottom), bottom=max(box.top, caption.box.top))
        if any(between.contains(line.centre) for line in prose):
            return np.inf
        across = max(caption.box.left - box.right, box.left - caption.box.right, 0)
        if caption.box.top > box.centre[1] and not across:
            return min(box.gap(caption.box), CAPTION_REACH) + box.gap(caption.box) / 100
        return box.gap(caption.box) + 2 * LABEL_REACH + across if box.gap(caption.box) < CAPTION_REACH else np.inf

    return min((caption for caption in captions if cost(caption) < np.inf), key=cost, default=None)


def _labels(label: Box, figure: Box, reach: float) -> bool:
    """Whether something is near enough to be part of a figure. Upright text may stand further off."""
    return label.gap(figure) < max(reach, UPRIGHT_REACH * (label.height > UPRIGHT * label.width))


def _is_left_of(label: Box, figure: Box) -> bool:
    """Whether text stands where a chart's y label does, which may be nearer to the chart before it."""
    return figure.top < label.centre[1] < figure.bottom and figure.left - UPRIGHT_REACH < label.centre[0] < figure.left


def _belong_together(one: Figure, other: Figure) -> bool:
    """They are panels under one caption, or one lies mostly within the other, and would be read twice."""
    shared = one.box.clipped(other.box)
    within = min(shared.width, shared.height) > 0 and area(shared) > min(area(one.box), area(other.box)) / 2
    return within or (one.caption == other.caption and one.box.gap(other.box) < PANEL_GAP)


def _foreign(figure: Figure, captions: list[Line], prose: list[Box]) -> tuple[Box, ...]:
    """A caption may stand within a frame round its figure. One that crosses a drawing's side has taken in a label."""
    boxes = [
        one.box
        for one in captions
        if all(one.box.gap(core) or core.contains(one.box.quad).all() for core in figure.cores)
    ]
    boxes += [box for box in prose if not any(core.contains(box.centre) for core in figure.cores)]
    return tuple(box for box in boxes if box.gap(figure.box) < GAP)


def figures(drawn: list[Graphic], parts: list[Figure], lines: list[Line], page: Box) -> list[Figure]:
    """Whole figures: the panels of one caption together, with their labels and legends."""
    captions, prose = _captions(lines), _prose(lines)
    running = prose + [caption.box for caption in captions]
    heads = [line.box for line in lines if running and abs(line.box.centre[1] / page.height - 0.5) > 0.5 - HEAD]
    heads = [box for box in heads if all(box.gap(part.box) > GAP for part in parts if part.may_be_chart)]
    labels = [line.box for line in lines if not any(box.contains(line.box.centre) for box in running + heads)]
    labels += [part.box for part in parts if not part.may_be_chart and part.box.width < WIDEST_LEGEND * page.width]
    small = {part.box for part in parts if max(part.box.width, part.box.height) < 4 * SMALLEST}
    whole: list[Figure] = []
    charts = [part for part in parts if part.may_be_chart]
    alone = len(charts) == 1 and not running and len(lines) < FEW_LINES
    nearest = [min(charts, key=lambda part: part.box.gap(label), default=None) for label in labels]
    for figure in charts:
        own = [
            label
            for label, part in zip(labels, nearest, strict=True)
            if part is figure or _is_left_of(label, figure.box)
        ]
        reach: float = LABEL_REACH if figure.pictured > area(figure.box) / 2 else LEGEND_REACH
        reach = np.inf if alone else reach
        figure = replace(figure, caption=_caption_of(figure.box, captions, prose), cores=(figure.box,))
        for _ in range(LABEL_RINGS):
            near = [
                label for label in own if _labels(label, figure.box, reach if label in small or alone else LABEL_REACH)
            ]
            figure = replace(figure, box=reduce(Box.joined, near, figure.box))
        while kin := [other for other in whole if _belong_together(other, figure)]:
            whole.remove(kin[0])
            figure = replace(figure, box=figure.box.joined(kin[0].box), cores=figure.cores + kin[0].cores)
        whole.append(figure)
    boxes = [figure.box.grown(GAP / 2).clipped(page) for figure in whole]
    whole = [
        Figure(
            box,
            [graphic for graphic in drawn if not graphic.box.gap(box)],
            figure.caption,
            figure.cores,
            _foreign(figure, captions, prose + heads),
        )
        for figure, box in zip(whole, boxes, strict=True)
    ]
    return in_reading_order(whole, lambda figure: figure.box)
