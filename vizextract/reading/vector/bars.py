"""Bars: rectangles that stand on one baseline or on each other."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from vizextract.geometry import Box
from vizextract.inputs.picture import Style
from vizextract.model.doubts import Doubt
from vizextract.reading.scene.track import Track
from vizextract.reading.vector.pieces import TOUCH, Owner, Piece, claim, color_of, encloses, is_white
from vizextract.reading.vector.plot import Found, Plot
from vizextract.reading.vector.textures import texture_of

ON_EDGE = 0.9  # pixels between edges that meet
FEWEST_SLIM = 8  # thin rectangles, from which they are bars without a wider one
CUT_OFF = Doubt("cut_off", "it reaches the edge of the plot area, and is cut off there")
FLOATING = Doubt("floating_bars", "some of its bars stand neither on the baseline nor on another bar")


@dataclass(eq=False)
class Bar:
    """`box` is what its clip leaves of it. `hatch` holds the angles of the lines in it."""

    box: Box
    style: Style
    pieces: list[Piece]
    hatch: frozenset[int] = frozenset()
    tile: int = 0  # the corners of the shapes in its pattern
    foot: float | None = field(default=None, init=False)


def _rectangles(plot: Plot) -> list[Bar]:
    bars = []
    for piece in plot.free():
        if piece.solid or piece.is_rectangle:
            box = piece.solid or piece.box
            style = Style(piece.style.stroke, None, 0.0, ()) if piece.solid else piece.style
            box = box.clipped(piece.window) if piece.window else box
            if min(box.width, box.height) > 0 and not (is_white(style.fill) and is_white(style.stroke)):
                bars.append(Bar(box, style, [piece]))
    wide = {bar.style.fill for bar in bars if not bar.pieces[0].solid}
    slim = [bar for bar in bars if bar.pieces[0].solid]
    upright = sum(bar.box.height > bar.box.width for bar in slim) >= FEWEST_SLIM and not wide
    framing = {piece.style.stroke for piece in plot.pieces if piece.solid and piece.owner is Owner.FRAME}
    return [
        bar for bar in bars if bar not in slim or bar.style.fill not in framing and (upright or bar.style.fill in wide)
    ]


def _baseline(bars: list[Bar], axis: int, plot: Plot) -> tuple[int, float]:
    """The level at which bars in the most places start, and in how many. `axis` is the one that they grow along."""
    boxes = np.array([bar.box for bar in bars])
    ends, lanes = boxes[:, axis::2], boxes[:, 1 - axis :: 2].mean(axis=1).round()
    ruler = plot.frame.rulers["left" if axis else "bottom"]
    zeros = [
        at for word, at in zip(ruler.labels, plot.ticks[ruler.side], strict=True) if word.value == 0 and at is not None
    ]
    natural = np.array([*zeros, plot.area.bottom if axis else plot.area.left])
    levels, counts = np.unique(ends.round(), return_counts=True)
    best = (0.0, 0, 0.0)
    for level in [*natural, *levels[np.argsort(-counts)[:4]]]:
        on = abs(ends - level) < ON_EDGE + (0.15 * plot.em if level in natural else 0)
        count, usual = len(set(lanes[on.any(axis=1)])), abs(natural - level).min() < plot.em / 2
        if count > (0 if usual else 1):
            best = max(best, (count + 0.5 * usual + 0.1 * (level in zeros), count, float(np.median(ends[on]))))
    return best[1:]


def _stack(bars: list[Bar], axis: int, baseline: float, slack: float) -> None:
    """Gives a foot to each bar that stands on the baseline or on another."""
    lanes = defaultdict(list)
    for bar in bars:
        lanes[round((bar.box[1 - axis] + bar.box[3 - axis]) / 4 + 0.13)].append(bar)
    for lane in lanes.values():
        tips = [baseline]
        for bar in sorted(lane, key=lambda bar: abs(sum(bar.box[axis::2]) / 2 - baseline)):
            near, far = sorted(bar.box[axis::2], key=lambda end: abs(end - baseline))
            if min(abs(near - tip) for tip in tips) < slack:
                bar.foot = (
                    baseline
                    if abs(near - baseline) < min(slack, abs(far - baseline))
                    and (len(tips) == 1 or abs(near - baseline) < TOUCH)
                    else near
                )
                tips.append(far)


def _absorb_lines(bars: list[Bar], plot: Plot) -> None:
    """A bar's outline may be drawn side by side, and its hatching line by line."""
    for piece in plot.free():  # a pattern that is drawn out, and clipped to its bar
        if piece.window and len(piece.points) > 2 and not encloses(piece.window, plot.area, plot.em):
            for bar in (bar for bar in bars if encloses(bar.box, piece.window, 2 * ON_EDGE)):
                bar.pieces.append(piece)
                bar.tile = len(piece.points)
    lines = [piece for piece in plot.free() if len(piece.points) == 2]
    if not lines:
        return
    ends, ways = np.array([piece.points for piece in lines]), np.array([piece.direction is not None for piece in lines])
    windows = np.array([piece.window or plot.area for piece in lines])
    for bar in bars:
        clipped = abs(windows - bar.box).max(axis=1) < 2 * ON_EDGE
        inside = bar.box.grown(ON_EDGE).contains(ends).all(axis=1)
        depths = np.minimum(ends - bar.box[:2], bar.box[2:] - ends)
        crossing = inside & (depths.min(axis=2) < ON_EDGE).all(axis=1) | clipped
        outline = crossing & ways & (depths.max(axis=2) < ON_EDGE).all(axis=1)
        hatching = np.flatnonzero(crossing & ~outline & ~(ways & (depths.max(axis=1).min(axis=1) < ON_EDGE)))
        hatching = hatching if len(hatching) > 2 or not ways[hatching].any() else hatching[:0]
        steps = ends[hatching, 1] - ends[hatching, 0]
        angles = (np.degrees(np.arctan2(steps[:, 1], steps[:, 0])) / 15).round().astype(int) % 12
        bar.hatch = frozenset(angles[np.hypot(*steps.T) > 4].tolist())
        bar.pieces += [lines[index] for index in [*np.flatnonzero(outline), *hatching]]


def _by_look(bars: list[Bar], axis: int, plot: Plot) -> list[list[Bar]]:
    """A pattern has no colour to go by, so patterned bars are sorted by their texture."""
    looks = defaultdict(list)
    for bar in bars:
        looks[bar.style.fill, bar.style.stroke, bar.hatch, bar.tile].append(bar)
    groups = []
    for group in looks.values():
        groups += _by_turn(group, axis) if group[0].style.patterned else [group]
    return groups


def _by_turn(bars: list[Bar], axis: int) -> list[list[Bar]]:
    """Series are drawn one after the other, so a new one starts where the bars go back."""
    places = np.array([bar.box[1 - axis] for bar in bars])
    steps = np.diff(places) * np.sign(np.median(np.diff(places)) if len(bars) > 1 else 1)
    return [[bars[index] for index in run] for run in np.split(np.arange(len(bars)), np.flatnonzero(steps <= 0) + 1)]


def _series(bars: list[Bar], axis: int, baseline: float, plot: Plot) -> Found:
    bars = sorted(bars, key=lambda bar: bar.box[1 - axis])
    points, bases = (np.array([bar.box.centre for bar in bars]) for _ in "pb")
    for index, bar in enumerate(bars):
        near, points[index, axis] = sorted(bar.box[axis::2], key=lambda end: abs(end - baseline))
        bases[index, axis] = near if bar.foot is None else bar.foot
    width = float(np.median([bar.box[3 - axis] - bar.box[1 - axis] for bar in bars]))
    track = Track("bar", points, color_of(bars[0].style), None, width, bases, exact=points)
    track.doubts += [FLOATING.at(bar.box) for bar in bars if bar.foot is None][:1]
    sides = [axis + 2 * int(tip > baseline) for tip in points[:, axis]]
    cut = [
        bar
        for bar, side in zip(bars, sides, strict=True)
        if abs(bar.box[side] - (bar.pieces[0].solid or bar.pieces[0].box)[side]) > 2 * ON_EDGE
    ]
    track.doubts += [CUT_OFF.at(bar.box) for bar in cut[:1]]
    textured = bars[0].style.patterned or bars[0].hatch or bars[0].tile
    texture = texture_of(plot.image, [bar.box for bar in bars]) if textured else None
    return Found(track, [piece for bar in bars for piece in bar.pieces], patch=bars[0].style, texture=texture)


def _are_markers(bars: list[Bar], plot: Plot) -> bool:
    sides = np.array([(bar.box.width, bar.box.height) for bar in bars])
    return bool(
        (abs(np.diff(sides)).ravel() < 0.12 * sides.max(axis=1) + 0.05 * plot.em).all() and sides.max() < 3 * plot.em
    )


def _is_shading(bar: Bar, axis: int, plot: Plot) -> bool:
    """It spans the area both to its start and its end."""
    return bool(abs(np.subtract(bar.box[axis::2], plot.area[axis::2])).max() < plot.em / 4)


def _without_copies(bars: list[Bar]) -> list[Bar]:
    """A pattern may be laid over a fill of the same shape."""
    whole: dict[tuple[float, ...], Bar] = {}
    for bar in bars:
        if under := whole.get(key := tuple(np.round(bar.box))):
            bar = Bar(bar.box, bar.style if bar.style.fill else under.style, under.pieces + bar.pieces)
        whole[key] = bar
    return list(whole.values())


def read_bars(plot: Plot) -> None:
    looks = defaultdict(list)
    for bar in _rectangles(plot):
        looks[bar.style[:2], bar.box.width < 3 * plot.em and _are_markers([bar], plot)].append(bar)
    oblong = {paint for (paint, square), _ in looks.items() if not square}
    bars = [
        bar
        for (paint, square), own in looks.items()
        if not square or paint in oblong and len(own) <= len(looks[paint, False])
        for bar in own
    ]
    shading = [
        own
        for own in looks.values()
        if any(all(_is_shading(bar, axis, plot) for bar in own) for axis in (0, 1))
        and own[0].style.stroke is None
        and min(own[0].style.fill or (0,)) > 150
    ]
    bars = _without_copies([bar for bar in bars if not any(bar in own for own in shading)])
    if not bars:
        return
    options = [(*_baseline(bars, axis, plot), axis) for axis in (1, 0)]
    count, baseline, axis = max(options, key=lambda one: (bool(one[0]), plot.has_scale(one[2]), one[0]))
    if not count or (count == 1 and plot.has_scale(1 - axis)):
        return
    breadths = {round(bar.box[3 - axis] - bar.box[1 - axis]) for bar in bars}
    squares = (bar for (_, square), own in looks.items() if square and len(own) < 3 for bar in own)
    bars += [bar for bar in squares if bar not in bars and round(bar.box[3 - axis] - bar.box[1 - axis]) in breadths]
    _stack(bars, axis, baseline, max(2 * ON_EDGE, 0.15 * plot.em))
    standing = [bar for bar in bars if bar.foot is not None]
    widths = {round(bar.box[3 - axis] - bar.box[1 - axis]) for bar in standing}
    paints = {bar.style[:2] for bar in standing}
    bars = [
        bar
        for bar in bars
        if bar in standing or bar.style[:2] in paints and round(bar.box[3 - axis] - bar.box[1 - axis]) in widths
    ]
    if 2 * len(standing) <= len(bars) or (
        all(bar.pieces[0].solid for bar in standing) and sum(bar.foot == baseline for bar in standing) < FEWEST_SLIM
    ):
        return
    claim((piece for bar in bars for piece in bar.pieces), Owner.BAR)
    _absorb_lines(bars, plot)
    claim((piece for bar in bars for piece in bar.pieces), Owner.BAR)
    for line in plot.lines(1 - axis):  # a bar of no length, or the baseline itself
        if abs(line.middle(axis) - baseline) < ON_EDGE:
            line.owner = Owner.BAR if widths & {round(line.size) + step for step in (-1, 0, 1)} else Owner.FRAME
    plot.horizontal = not axis
    plot.found += [
        _series(group, axis, baseline, plot) for group in _by_look(_with_usual_hatch(bars, axis), axis, plot)
    ]


def _with_usual_hatch(bars: list[Bar], axis: int) -> list[Bar]:
    """A short bar may show none or a part of its series' hatching. In groups of one size, its place tells."""
    ordered = sorted(bars, key=lambda bar: bar.box[1 - axis])
    if not any(bar.hatch for bar in bars) or len(bars) < 4:
        return bars
    gaps = np.diff([bar.box[1 - axis] for bar in ordered])
    size = int(np.argmax(gaps > 1.2 * gaps.min() + ON_EDGE)) + 1
    for lane in (ordered[start::size] for start in range(size)) if size > 1 and not len(bars) % size else ():
        fullest = max(lane, key=lambda bar: bar.box.width * bar.box.height).hatch
        for bar in (bar for bar in lane if bar.hatch <= fullest):
            bar.hatch = fullest
    return bars
