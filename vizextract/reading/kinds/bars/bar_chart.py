"""Bars as a kind of mark."""

from dataclasses import replace

import numpy as np

from vizextract.geometry import Array, sample
from vizextract.reading.kinds.bars.bar_series import labelled, track_of
from vizextract.reading.kinds.bars.bars import Bar, Stack, find_stacks, on_baseline, outlined, rectangle, swatch_fills
from vizextract.reading.kinds.bars.outlines import BREAK, Outlines
from vizextract.reading.kinds.bars.stacks import recut
from vizextract.reading.kinds.kind import Kind, Scene
from vizextract.reading.scene import maps
from vizextract.reading.scene.keypoints import Crossing, one_way
from vizextract.reading.scene.track import Track
from vizextract.reading.scene.view import View

WIDEST_BAR = 0.92  # of the plot area; what fills it from side to side is a picture, such as a heat map
CONVINCING = 0.45  # the chance that the best tip of a chart must reach
SUREST = 15  # tips
BARRED = 0.01  # or the share of the view that must be bars


def bar_tips(scene: Scene) -> list[Crossing]:
    """The tips that are not the quartiles of boxes."""
    view, tips = scene.view, []
    for tip in scene.tips:
        behind = tip.point - np.multiply(maps.SIDES[tip.heading], min(tip.length / 2, 6))
        worded = sample(view.written, tip.point[None])[0] and tip.chance < CONVINCING
        widest = WIDEST_BAR * (view.area.height if tip.horizontal else view.area.width)
        if sample(view.fills[maps.BOX], behind[None] / 4)[0] < 0.5 and tip.width < widest and not worded:
            tips.append(tip)
    tips = one_way(tips)
    return tips if tips and tips[0].chance > (CONVINCING if view.masks[maps.BAR].mean() < BARRED else 0) else []


def _joined(stack: Stack, labels: dict[Bar, int]) -> Stack:
    """Parts of one series that stand on each other are one bar, which a line or a word has cut."""
    whole = stack[:1]
    for bar in stack[1:]:
        if labels[bar] == labels[whole[-1]] and abs(bar.foot - whole[-1].tip) < BREAK:
            below = whole.pop()
            bar = replace(max(bar, below, key=lambda one: one.length), tip=bar.tip, foot=below.foot)
            labels[bar] = labels[below]
        whole.append(bar)
    return whole


def _proposed(outlines: Outlines, tips: list[Crossing]) -> list[Crossing]:
    """The network's tips and the steps of its mask, without those that are where the surest bars start."""
    feet = np.array([outlines.end(tip, -tip.step) for tip in tips[:SUREST]])
    together = abs(feet[:, None] - feet) < BREAK
    base, agreed = np.median(feet[together[together.sum(axis=1).argmax()]]), together.mean(axis=1).max() > 0.5
    headings = {tip.heading for tip in tips if tip.chance > min(CONVINCING, 0.9 * tips[0].chance)}
    steps = [tip for heading in headings for tip in outlines.steps(heading) if (tip.along - base) * tip.step > BREAK]
    at_base = [tip for tip in tips if agreed and abs(tip.along - base) < BREAK]
    return [tip for tip in tips if not any(tip is one and tip.length > 2 * BREAK for one in at_base)] + steps


def _propose(scene: Scene) -> None:
    view, tips = scene.view, bar_tips(scene)
    if any(track.mark == "box" for track in scene.tracks) or not tips:
        return
    outlines = Outlines(view, tips[0].horizontal)
    if not (stacks := find_stacks(outlines, outlined(outlines, _proposed(outlines, tips)))):
        return
    scene.horizontal = horizontal = tips[0].horizontal
    stacks, _ = on_baseline(stacks, view.area.left if horizontal else view.area.bottom)
    span = view.area.width if horizontal else view.area.height
    if not stacks or (len(stacks) == 1 and stacks[0][0].length > WIDEST_BAR * span):  # as a colour bar is
        return
    fills = swatch_fills(view, scene.taken_entries)
    stacks = recut(view, stacks, list(fills.values()), horizontal)
    swatches = {entry: features for entry, (_, features) in fills.items()}
    groups, labels = labelled(view, stacks, swatches, horizontal)
    bars = [bar for stack in stacks for bar in _joined(stack, labels)]
    for label in range(len(groups.entries)):
        if own := [bar for bar in bars if labels[bar] == label]:
            scene.tracks.append(track_of(own, groups, label, horizontal))
    scene.key["bars"] = swatches


def _redraw(mask: Array, view: View, track: Track, horizontal: bool) -> None:
    across, along = int(horizontal), int(not horizontal)
    for tip, foot in zip(track.points, np.asarray(track.bases), strict=True):
        box = rectangle(tip[across], track.size + 2, (tip[along], foot[along]), horizontal)
        mask[box.grown(1).slices] = 1


BARS = Kind("bars", ("bar",), _propose, _redraw)
