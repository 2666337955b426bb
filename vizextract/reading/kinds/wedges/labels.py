"""Finds the words that belong to each wedge: on it, beside it, at the end of a leader, or in a legend."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from vizextract.geometry import Array, Box, in_reading_order, sample
from vizextract.matching import match
from vizextract.reading.kinds.wedges.disc import OUTSIDE, Disc, turns_apart
from vizextract.reading.kinds.wedges.lettering import Leader, from_rim
from vizextract.reading.kinds.wedges.wording import SAME_PERCENTAGE, Wording, with_percentage
from vizextract.reading.layout.blocks import paragraphs
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, LegendEntry, TextBox, block_box
from vizextract.reading.text.reader import SURE, Reader

TOO_THIN = 0.012  # the share of a slice that may be lost between its neighbours
SAME_SIZE = 1.12  # the most by which one label's em exceeds the others'
NOISE = 0.2  # the confidence under which marks on a slice are no text
MOST_WORDS = 12  # of a label
SWATCH_COLOR, CLEARLY_NEARER = 45.0, 8.0  # levels: from a swatch to its slice, and from that to the next best
# Lengths are in ems.
LEADER_REACH = 2.0  # from a leader's tip to its label
BESIDE, BESIDE_RADII = 2.5, 0.25  # from the rim to a label with no leader: so many ems and so many radii
ASIDE = 2.0  # how far along the rim such a label may stand from its wedge
LONGEST_LABEL = 26.0
IN_LINE, ROW_PITCH = 0.3, 6.0  # of the swatches of one legend
FAR_VALUE = 12.0  # from the rim to a label with a percentage, and along the rim to a wedge that has that share
WORST_COST = 12.0  # of a label on a wedge
CLEAR_CHOICE = 0.5  # by which the cost of swapping two labels must exceed that of leaving them


class Label(NamedTuple):
    """`turn` is the direction that it points in from the pie's centre."""

    block: Block
    turn: float
    led: bool
    wording: Wording


@dataclass
class Naming:
    """The text of each wedge that is on it, beside it and in the legend, and what is left over."""

    inside: list[Block]
    beside: list[Block]
    listed: list[Block]
    guessed: set[int] = field(default_factory=set)
    spare_labels: list[Label] = field(default_factory=list)
    spare_entries: list[LegendEntry] = field(default_factory=list)

    @property
    def blocks(self) -> list[list[Block]]:
        return [[*filter(None, own)] for own in zip(self.listed, self.beside, self.inside, strict=True)]


def joined(block: Block, reader: Reader) -> str:
    """A word that was wrapped at its hyphen has no space there."""
    return re.sub(r"(?<=\w-) ", "", " ".join(reader.in_words(line).text for line in block))


def has_letters(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]", text))


def _gap(box: Box, point: Array) -> float:
    return box.gap(Box(*point, *point))


def _rim_gap(box: Box, disc: Disc) -> float:
    return float(from_rim(disc, np.clip(disc.centre, box[:2], box[2:])[None])[0])


def _by_rim(box: Box, em: float, disc: Disc) -> bool:
    return _rim_gap(box, disc) < BESIDE * em + BESIDE_RADII * disc.radius


def _cuts_by_values(block: Block, reader: Reader) -> list[int]:
    """A label has one percentage, on its first line or on its last."""
    valued = [row for row, line in enumerate(block) if with_percentage(reader.in_words(line).text).number is not None]
    leading = valued[:1] == [0] and valued[-1] < len(block) - 1
    return valued[1:] if leading else [row + 1 for row in valued[:-1]]


def _cuts_by_leaders(block: Block, leaders: list[Leader]) -> list[int]:
    """A label has one leader. Between two of them, the cut is at the widest gap between lines."""
    tips = [leader.tip for leader in leaders if _gap(block_box(block), leader.tip) < LEADER_REACH * block[0].em]
    rows = sorted({int(np.argmin([abs(line.box.centre[1] - tip[1]) for line in block])) for tip in tips})
    gaps = np.diff([line.box.centre[1] for line in block])
    return [first + 1 + int(gaps[first:last].argmax()) for first, last in pairwise(rows)]


def _labels(lines: list[TextBox], disc: Disc, leaders: list[Leader], reader: Reader, wrapped: bool) -> list[Label]:
    """The blocks of text that stand by the rim or at the tip of a leader."""
    blocks: list[Block] = []
    for block in paragraphs(lines):
        box, em = block_box(block), block[0].em
        gap, near = _rim_gap(box, disc), _by_rim(box, em, disc)
        near |= any(_gap(box, leader.tip) < LEADER_REACH * em for leader in leaders)
        near |= gap < FAR_VALUE * em and with_percentage(joined(block, reader)).number is not None
        if near and box.width < LONGEST_LABEL * em:
            cuts = _cuts_by_values(block, reader) or _cuts_by_leaders(block, leaders)
            cuts = cuts if wrapped or box.width > disc.radius else list(range(1, len(block)))
            blocks += [block[start:end] for start, end in pairwise([0, *cuts, len(block)])]
    gaps = [[_gap(block_box(block), leader.tip) / block[0].em for leader in leaders] for block in blocks]
    led, labels = match(np.reshape(gaps, (len(blocks), len(leaders))), LEADER_REACH), []
    for index, block in enumerate(blocks):
        box = block_box(block)
        nearest = np.clip(disc.centre, box[:2], box[2:])
        point = leaders[led[index]].foot if index in led else np.array([nearest[0], box.centre[1]])
        labels.append(
            Label(block, float(disc.polar(point)[0]), index in led, with_percentage(joined(block, reader), disc.shares))
        )
    return labels


def _is_prose(label: Label, disc: Disc) -> bool:
    """A subtitle or a note, which runs right across the pie."""
    box, words = block_box(label.block), len(label.wording.name.split())
    across = box.left < disc.centre[0] - disc.radius / 2 and box.right > disc.centre[0] + disc.radius / 4
    return not label.led and (words > MOST_WORDS or (across and words > 2))


def _cost(label: Label, disc: Disc, index: int, named: bool) -> float:
    """How badly a label suits a wedge, roughly in ems along the rim. A wedge that is `named` takes only values."""
    wedge, box, em = disc.wedges[index], block_box(label.block), label.block[0].em
    ems, (name, number, step) = 2 * np.pi * disc.radius / em, label.wording
    if named and has_letters(name) and number is None and not label.led:
        return np.inf
    if label.led:
        miss = wedge.miss(label.turn) * ems
        cost = 4 * miss + 0.05 * float(turns_apart(label.turn, wedge.middle)) * ems
    else:
        miss = min(wedge.miss(turn) for turn in (label.turn, *disc.polar(box.quad)[0])) * ems
        cost = 1 + 2 * miss + 0.3 * min(_gap(box, disc.at(wedge, 1)) / em, 12) + 0.3 * wedge.miss(label.turn) * ems
    if number is None:
        return cost if miss < ASIDE else np.inf
    off = max(abs(number - 100 * wedge.share) - step / 2, 0)
    if off < SAME_PERCENTAGE and miss < FAR_VALUE:
        return min(0.25 * cost, 0.4 * miss + 1) + 4 * off - 4
    return cost + min(2 * off, 4) if miss < ASIDE and number > 100 * TOO_THIN else np.inf


def _by_labels(naming: Naming, labels: list[Label], disc: Disc, reader: Reader) -> None:
    named = [any(has_letters(joined(block, reader)) for block in blocks) for blocks in naming.blocks]
    labels = [label for label in labels if not _is_prose(label, disc)]
    costs = [[_cost(label, disc, index, own) for index, own in enumerate(named)] for label in labels]
    table = np.reshape(costs, (len(labels), len(disc.wedges)))
    pairs = match(table, WORST_COST)
    for row, index in pairs.items():
        naming.beside[index] = labels[row].block
        swaps = (
            table[row, theirs] + table[other, index] - table[other, theirs]
            for other, theirs in pairs.items()
            if other != row
        )
        if min(swaps, default=np.inf) < table[row, index] + CLEAR_CHOICE and not (
            labels[row].led or labels[row].wording.number
        ):
            naming.guessed.add(index)
    spare = [label for row, label in enumerate(labels) if row not in pairs]
    used = [_rim_gap(block_box(labels[row].block), disc) for row in pairs if labels[row].wording.name]
    settled = all(own or index in pairs.values() for index, own in enumerate(named))

    def is_label(one: Label) -> bool:
        alike = _rim_gap(block_box(one.block), disc) < max(used, default=-np.inf) + one.block[0].em
        return one.led or one.wording.number is not None or alike or not settled

    naming.spare_labels = list(filter(is_label, spare))


def _color_gaps(legend: list[LegendEntry], image: Array, disc: Disc) -> Array:
    """From each swatch to each wedge."""
    middle = np.dstack(np.meshgrid(*[np.linspace(-0.2, 0.2, 5)] * 2)).reshape(-1, 2)
    places = [entry.swatch.centre + middle * (entry.swatch.width, entry.swatch.height) for entry in legend]
    samples, fills = sample(image, np.array(places)), np.array([one.color for one in disc.wedges])
    colors = samples.mean(axis=1) if disc.hatched else np.median(samples, axis=1)
    return np.asarray(np.linalg.norm(colors[:, None] - fills, axis=2))


def legend_of(entries: list[LegendEntry], image: Array, disc: Disc) -> list[LegendEntry]:
    """The entries, if their swatches stand in rows or columns and have the wedges' colours, as icons do not."""
    centres = np.reshape([entry.swatch.centre for entry in entries], (-1, 2))
    steps = abs(centres[:, None] - centres)
    ems = np.array([entry.text[0].em for entry in entries])[:, None]
    in_row = (steps[..., 1] < IN_LINE * ems) & (steps[..., 0] < LONGEST_LABEL * ems)
    in_column = (steps[..., 0] < IN_LINE * ems) & (steps[..., 1] < ROW_PITCH * ems)
    legend = [entry for entry, near in zip(entries, in_row | in_column, strict=True) if near.sum() > 1]
    met = len(match(_color_gaps(legend, image, disc), SWATCH_COLOR)) if legend else 0
    return legend if met >= max(2, len(disc.wedges) / 2) else []


def _by_legend(naming: Naming, legend: list[LegendEntry], image: Array, disc: Disc) -> None:
    """Entries go to the wedges of their colours."""
    table = _color_gaps(legend, image, disc)
    order = abs(np.arange(len(legend))[:, None] - np.arange(len(disc.wedges))) * 0.1  # decides between equal colours
    pairs = match(table + order, SWATCH_COLOR * 2)
    for row, index in pairs.items():
        naming.listed[index] = legend[row].text
        rivals = np.delete(table[row], index).min()
        if disc.hatched or table[row, index] > SWATCH_COLOR or rivals < table[row, index] + CLEARLY_NEARER:
            naming.guessed.add(index)
    naming.spare_entries = [entry for row, entry in enumerate(legend) if row not in pairs]


def name_wedges(
    image: Array, disc: Disc, texts: list[TextBox], legend: list[LegendEntry], leaders: list[Leader], reader: Reader
) -> Naming:
    """`texts` are the lines round the pie and on it that are in no legend."""
    centres = np.reshape([text.box.centre for text in texts], (-1, 2))
    owners, reach = disc.owners(centres), disc.polar(centres)[1]
    outside = [t for t, owner, r in zip(texts, owners, reach, strict=True) if owner == OUTSIDE and r > disc.hole]
    outside = [
        text for text, owner, far in zip(texts, owners, reach > disc.hole, strict=True) if owner == OUTSIDE and far
    ]
    ems = [text.em for text in outside if text.role != Role.TITLE and _by_rim(text.box, text.em, disc)]
    largest = SAME_SIZE * np.median(ems) if ems else 0  # a label over the pie often passes for a title
    outside = [text for text in outside if text.role != Role.TITLE or text.em < largest]
    inside, namings = [], []
    for index in range(len(disc.wedges)):
        on_it = [text for text, owner in zip(texts, owners, strict=True) if owner == index]
        on_it = [text for text in on_it if reader.in_words(text).confidence > (SURE if disc.hatched else NOISE)]
        inside.append(tuple(in_reading_order(on_it, lambda text: text.box.grown(-0.2 * text.em))))
    for wrapped in (True, False):
        naming = Naming(inside, [()] * len(inside), [()] * len(inside))
        if legend:
            _by_legend(naming, legend, image, disc)
        _by_labels(naming, _labels(outside, disc, leaders, reader, wrapped), disc, reader)
        if all(naming.blocks) and (wrapped or not naming.spare_labels):
            return naming
        namings.append(naming)
    return namings[0]
