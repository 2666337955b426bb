"""Reads the pies of a picture, and says what is in doubt about each."""

import re
from dataclasses import dataclass, replace

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Axis, Chart, Series
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.assemble import assembled
from vizextract.reading.kinds.grounds import Sheet
from vizextract.reading.kinds.wedges.disc import Disc, Wedge, turns_apart
from vizextract.reading.kinds.wedges.labels import TOO_THIN, Label, Naming, has_letters, joined, legend_of, name_wedges
from vizextract.reading.kinds.wedges.lettering import erase, find_swatches, take_leaders, whole_lines
from vizextract.reading.kinds.wedges.propose import CLEAN, POOR, Fit, find_pies, measured
from vizextract.reading.kinds.wedges.wording import Wording, misses, with_amount, with_percentage
from vizextract.reading.layout.blocks import legend_entries, paragraphs
from vizextract.reading.layout.detect import find_text
from vizextract.reading.layout.maps import Role
from vizextract.reading.layout.panel import Block, LegendEntry, TextBox, block_box
from vizextract.reading.scene.colors import hex_color
from vizextract.reading.text.reader import Reader
from vizextract.relations.trend import relation_of, spearman

# Shares of the whole pie.
AGREES, AGREES_ROUGHLY = 0.004, 0.05  # between a slice and its printed number; the second is for pies in perspective
EQUAL = 0.005
BEFORE_TOP = 0.003  # turns by which the first slice may start late
PUSHED = 20.0  # turns along the rim that a label is moved for each share of the pie that it explains
GRAIN = 0.5  # pixels along the rim to which a cut is found
MOSTLY = 0.75  # of the slices
LEGIBLE = 0.45  # the least confidence in a letter of a name
TITLE_REACH = 1.5  # diameters above the pie


@dataclass(frozen=True)
class Slice:
    wedge: Wedge
    wording: Wording
    lines: Block = ()
    measured: bool = True  # otherwise it is too thin to see, and known from its label alone


def _without_amounts(names: list[str], shares: Array, slack: float) -> list[Wording]:
    """A plain number at the end of a label is a value only where such numbers are in proportion to the wedges."""
    amounts = [with_amount(name) for name in names]
    gaps = misses(amounts, shares)
    known = np.isfinite(gaps)
    fitting, wanted = gaps < (slack + 0.01 * (known.sum() > 2)), max(2, 0.6 * sum(map(bool, names)))
    return amounts if fitting.sum() >= wanted else [Wording(name) for name in names]


def _slices(disc: Disc, naming: Naming, reader: Reader, slack: float) -> tuple[list[Slice], bool]:
    """The wedges with their words, and whether their numbers are percentages."""
    places = (naming.listed, naming.beside, naming.inside)
    percentages = [[with_percentage(joined(block, reader), disc.shares) for block in place] for place in places]
    stated = [
        next((one for one in own if one.number is not None), Wording("")) for own in zip(*percentages, strict=True)
    ]
    in_percent, shares = any(one.number is not None for one in stated), disc.shares
    if all(one.number for one in stated) and disc.tilted:
        shares, slack = np.array([one.number for one in stated]) / 100, AGREES
    amounts = [_without_amounts([one.name for one in own], shares, slack) for own in percentages]
    slices = []
    for wedge, percentage, own, blocks in zip(
        disc.wedges, stated, zip(*amounts, strict=True), naming.blocks, strict=True
    ):
        number = percentage if in_percent else next((one for one in own if one.number is not None), percentage)
        name = max((one.name for one in own if one.name), key=has_letters, default="")
        slices.append(Slice(wedge, number._replace(name=name), tuple(line for block in blocks for line in block)))
    return slices, in_percent


def _from_top(slices: list[Slice]) -> list[Slice]:
    """Clockwise, from the slice that lies at the top or starts there."""
    first = min(range(len(slices)), key=lambda index: slices[index].wedge.miss(BEFORE_TOP))
    return slices[first:] + slices[:first]


def _is_too_thin(label: Label) -> bool:
    return label.wording.number is not None and label.wording.number <= 100 * TOO_THIN and bool(label.wording.name)


def _with_thin(slices: list[Slice], labels: list[Label]) -> list[Slice]:
    """Slices that are too thin to see, each at the cut that its label points at.

    Labels get pushed along the rim, so of two cuts the one is taken whose wedges are larger than their numbers say.
    """
    cuts = [*(one.wedge for one in slices), slices[0].wedge]
    surplus = [max(one.wedge.share - (one.wording.number or 100) / 100, 0) for one in slices]
    places = [(index + 0.5, 0.0, one) for index, one in enumerate(slices)]
    for label in labels:
        costs = [
            turns_apart(wedge.start, label.turn) - PUSHED * (surplus[index] + surplus[index - 1])
            for index, wedge in enumerate(cuts[:-1])
        ]
        index, share = int(np.argmin(costs)), (label.wording.number or 0) / 100
        thin = Slice(replace(cuts[index], share=share), label.wording, label.block, measured=False)
        ahead = (label.turn - cuts[index].start + 0.5) % 1 - 0.5
        places.append((index or len(slices) * (ahead < 0), ahead, thin))
    return [one for *_, one in sorted(places, key=lambda place: place[:2])]


def _title(texts: list[TextBox], disc: Disc, reader: Reader) -> tuple[str | None, Block]:
    """Of the unused text above the pie, that which the network calls a title, or else the top block."""
    box = disc.box
    above = [
        text for text in texts if box.top - TITLE_REACH * box.width < text.box.top < box.top and text.frame[0, 0] > 0.98
    ]
    titled = [text for text in above if text.role == Role.TITLE]
    over = [
        text
        for text in above
        if text.box.left < box.right and text.box.right > box.left and text.box.width > 2 * text.em
    ]
    block = next(iter(paragraphs(titled or over)), ())
    return reader.text(block), block


def _value_doubts(slices: list[Slice], gaps: Array, slack: float, disc: Disc) -> list[Doubt]:
    doubts = [
        Doubt(
            "printed_value",
            f"the slice labelled {one.wording.number:g} takes up {one.wedge.share:.1%} of the pie",
            box=block_box(one.lines),
        )
        for one, gap in zip(slices, gaps, strict=True)
        if gap > slack
    ]
    doubts += [
        Doubt(
            "thin_slice",
            f"{one.wording.name!r} is too thin to measure, so its printed value is given",
            box=block_box(one.lines),
        )
        for one in slices
        if not one.measured
    ]
    shares, confirmed = np.array([one.wedge.share for one in slices]), bool(np.isfinite(gaps).all())
    if not confirmed and (disc.tilted or disc.rough):
        cause = "is drawn in perspective" if disc.tilted else "has slices that are hatched or pulled apart"
        doubts.append(Doubt("rough_pie", f"the pie {cause}, and no printed values confirm its shares", box=disc.box))
    if not confirmed and len(shares) > 2 and np.ptp(shares) < EQUAL:
        doubts.append(Doubt("equal_slices", "all its slices are equal, so it may be a diagram", box=disc.box))
    return doubts


def _name_doubts(slices: list[Slice], naming: Naming, spare: list[Label], disc: Disc, reader: Reader) -> list[Doubt]:
    doubts = []
    for one in slices:
        place = Box(*np.tile(disc.at(one.wedge, (1 + disc.hole) / 2), 2)).grown(disc.radius / 8)
        if not one.wording.name:
            doubts.append(
                Doubt("category_labels", f"no name was found for a slice of {one.wedge.share:.1%}", box=place)
            )
        elif one.wedge in [disc.wedges[index] for index in naming.guessed]:
            doubts.append(Doubt("name_guessed", f"the name {one.wording.name!r} may be another slice's", box=place))
        elif any(own.confidence < LEGIBLE and own.text[:1].isalnum() for own in map(reader.in_words, one.lines)):
            doubts.append(Doubt("category_labels", f"{one.wording.name!r} is hard to read", box=block_box(one.lines)))
    for entry in naming.spare_entries:
        clause = f"the legend lists {reader.text(entry.text)!r}, but no such slice was found"
        doubts.append(Doubt("legend_entry_unused", clause, box=block_box(entry.text)))
    for label in spare:
        clause = f"the label {joined(label.block, reader)!r} belongs to no slice"
        doubts.append(Doubt("unused_label", clause, box=block_box(label.block)))
    return doubts


def _percentages(slices: list[Slice], gaps: Array, slack: float, disc: Disc, in_percent: bool) -> Array:
    """The measured shares, but the printed ones where those agree and are finer than the picture."""
    shares = 100 * np.array([one.wedge.share for one in slices])
    numbers = np.array([one.wording.number for one in slices], float)
    complete = bool((gaps <= slack).all())
    whole = 100 if in_percent and not (complete and abs(numbers.sum() - 100) > len(slices) / 2) else numbers.sum()
    stated = numbers * 100 / whole if in_percent or complete else np.full(len(slices), np.nan)
    if complete and (disc.tilted or disc.rough):
        return np.asarray(stated.round(2))
    grain = 100 * GRAIN * 2 / (2 * np.pi * disc.radius)
    return np.where(abs(stated - shares) < max(grain, 0.1), stated.round(2), shares.round(1))


def _chart(picture: Picture, fit: Fit, naming: Naming, texts: list[TextBox], reader: Reader) -> Chart:
    disc = fit.disc
    slack = AGREES_ROUGHLY if disc.tilted else (AGREES + GRAIN / np.pi / disc.radius) * (1 + 2 * disc.rough)
    slices, in_percent = _slices(disc, naming, reader, slack)
    slices = _with_thin(_from_top(slices), [label for label in naming.spare_labels if _is_too_thin(label)])
    wordings, shares = [one.wording for one in slices], np.array([one.wedge.share for one in slices])
    gaps = misses(wordings, shares, 100 if in_percent else None)
    if in_percent and not (gaps <= slack).all() and (misses(wordings, shares) <= slack).all():
        gaps = misses(wordings, shares)  # such as answers that add up to more than 100%
    used = {line for one in slices for line in one.lines}
    title, heading = _title([text for text in texts if text not in used], disc, reader)
    spare = [label for label in naming.spare_labels if not _is_too_thin(label) and label.block[0] not in heading]
    doubts = _value_doubts(slices, gaps, slack, disc) + _name_doubts(slices, naming, spare, disc, reader)
    if fit.misfit > CLEAN:
        doubts.insert(0, Doubt("off_color", "part of the pie differs from the slices that were read", box=fit.fault))
    values = _percentages(slices, gaps, slack, disc, in_percent)
    rho = spearman(np.arange(len(values)), values)
    series = Series(
        name=None,
        mark="pie",
        color=hex_color(max(disc.wedges, key=lambda wedge: wedge.share).color[None]),
        relation=relation_of(rho),
        spearman=round(rho, 3),
        confidence=1.0,
        points=tuple((one.wording.name or None, float(value)) for one, value in zip(slices, values, strict=True)),
        pixels=np.array([disc.at(one.wedge, max(0.75, (1 + disc.hole) / 2)) for one in slices]),
        status="review",
        doubts=tuple(doubts),
        printed=tuple(one.number for one in wordings) if np.isfinite(gaps).any() else None,
    )
    axes = Axis(None, "category"), Axis(None, "linear", "%", float(f"{100 * GRAIN / np.pi / disc.radius:.1g}"))
    return assembled(picture, disc.box, [line.box for line in (*used, *heading)], title, *axes, (series,))


def _is_a_chart(fit: Fit, naming: Naming, reader: Reader) -> bool:
    """Wheels, dishes and round maps can be cut into wedges too. The worse those fit, the more the words must say."""
    worded = [" ".join(joined(block, reader) for block in blocks) for blocks in naming.blocks]
    valued = sum(with_percentage(text).number is not None for text in worded)
    if 2 * valued >= len(worded) or any(naming.listed):
        return True
    named = sum(map(bool, worded)) / len(worded)
    return fit.misfit <= CLEAN and named >= (MOSTLY if fit.disc.tilted or fit.disc.rough else 0.5)


def _nearest(box: Box, areas: list[Box]) -> int:
    return int(np.argmin([box.gap(area) + 1e-3 * np.hypot(*(box.centre - area.centre)) for area in areas]))


def _legend(entries: list[LegendEntry], image: Array, disc: Disc, index: int, areas: list[Box]) -> list[LegendEntry]:
    """The entries nearest to a pie, or else a legend that it shares with other charts."""
    entries = [entry for entry in entries if disc.polar(entry.swatch.centre)[1] > 1.02 or disc.hole]
    own = legend_of([entry for entry in entries if _nearest(entry.swatch, areas) == index], image, disc)
    return own if len(own) >= len(disc.wedges) else legend_of(entries, image, disc)


def read_pies(sheet: Sheet, others: list[Box], expected: list[Box]) -> list[Chart]:
    """`others` are the picture's plot areas, whose text is not a pie's. `expected` are places said to hold one."""
    picture, image, paper = sheet.picture, sheet.image, sheet.paper
    discs = [fit.disc for fit in find_pies(image, paper) if fit.misfit < 2 * POOR]
    if not discs:
        return []
    erased = image.copy()
    for disc in discs:
        erase(erased, disc, paper)
    texts, swatches = find_text(erased, sheet.models)
    swatches += find_swatches(erased, discs, texts, swatches)
    areas = [disc.box for disc in discs]
    areas += [other for other in others if not any(other.contains(disc.centre) for disc in discs)]
    entries, reader = legend_entries(texts, swatches), replace(sheet, picture=replace(picture, image=erased)).reader
    charts = []
    for index, disc in enumerate(discs):
        legend = _legend(entries, image, disc, index, areas)
        keys = [block_box(entry.text).joined(entry.swatch) for entry in legend]
        leaders = take_leaders(erased, disc, texts, paper)
        lines = [
            line
            for text in texts
            if _nearest(text.box, areas) == index
            and not any(key.contains(text.box.centre) or text.role == Role.LEGEND_TITLE for key in keys)
            for line in whole_lines(erased, disc, text, paper)
        ]
        lines = [
            line for line in lines if line.box.gap(disc.box) > 0 or re.search(r"[\w%]", reader.in_words(line).text)
        ]
        fit = measured(image, disc, paper, [line.box.grown(0.2 * line.em) for line in lines])
        naming, told = (
            name_wedges(image, disc, lines, legend, leaders, reader),
            any(box.contains(disc.centre) for box in expected),
        )
        if fit.misfit < POOR and (told or _is_a_chart(fit, naming, reader)):
            charts.append(_chart(picture, fit, naming, lines, reader))
    return charts
