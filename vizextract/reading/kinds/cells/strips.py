"""Finds strips whose colour changes along them and not across, and their exact edges."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box, opened, runs
from vizextract.reading.kinds.grounds import differences

# Colours differ in levels of any one channel.
INK, NOISE = 6, 20  # from the paper; the second is beyond what compression leaves round a strip
EVEN = 14  # across a strip
VARIED = 40  # along it
STEP = 22  # from one pixel to the next, at an end
# Lengths are in pixels.
THINNEST, SHORTEST = 4, 30
NOISY = 0.02  # the share of a compressed image that lies between those two
FEWEST_SHADES = 4
FADING = 0.05  # the share of a strip that may be too pale to be found
SLENDER = 2.5  # the least length of a strip over its thickness


def lengthwise(image: Array, box: Box, upright: bool) -> Array:
    """The pixels of a box as (along, across, 3)."""
    part = image[box.slices]
    return part if upright else part.swapaxes(0, 1)


def ramp_of(strip: Array) -> Array:
    """The colours along a strip's middle, which its tick marks do not reach."""
    side = int(strip.shape[1] * 0.3)
    return np.asarray(np.median(strip[:, side : strip.shape[1] - side], axis=1))


def _is_graded(strip: Array) -> bool:
    inner = strip[2:-2:2, 1:-1]
    if min(inner.shape[:2]) < 2:
        return False
    ramp = ramp_of(inner)
    if np.ptp(ramp, axis=0).max() < VARIED or len(np.unique(ramp // EVEN, axis=0)) < FEWEST_SHADES:
        return False
    return bool(np.quantile(abs(inner - ramp[:, None]).max(axis=2), 0.6) < EVEN)


def _joined(pieces: list[Box], axis: int) -> list[Box]:
    """Pieces in line are one strip that passes through the paper's colour. They run along `axis`."""
    strips: list[Box] = []
    for piece in sorted(pieces, key=lambda box: box[axis]):
        for index, strip in enumerate(strips):
            in_line = abs(np.subtract(strip, piece)[1 - axis :: 2]).max() <= 2
            if in_line and strip.gap(piece) < 0.15 * (piece[axis + 2] - strip[axis]):
                strips[index] = strip.joined(piece)
                break
        else:
            strips.append(piece)
    return strips


def _strips(image: Array, ink: Array) -> list[Box]:
    solid = opened(ink, (THINNEST + 1,) * 2)
    stats = cv2.connectedComponentsWithStats(solid.view(np.uint8), connectivity=4)[2][1:]
    stats = stats[(stats[:, 4] > 0.8 * stats[:, 2] * stats[:, 3]) & (stats[:, 2:4].max(axis=1) > SHORTEST / 2)]
    boxes, strips = [Box(left, top, left + width, top + height) for left, top, width, height, _ in stats.tolist()], []
    for upright in (False, True):
        long = [box for box in boxes if (box.height > box.width) == upright]
        strips += _joined([box for box in long if _is_graded(lengthwise(image, box, upright))], int(upright))
    sizes = [sorted((box.width, box.height)) for box in strips]
    return [box for box, (thick, long) in zip(strips, sizes, strict=True) if long > max(SLENDER * thick, SHORTEST)]


def find_strips(image: Array, paper: Array) -> list[Box]:
    """The rough boxes of the strips that stand free on the paper."""
    gaps = differences(image, paper)
    strips = _strips(image, gaps > INK)
    if ((gaps[::4, ::4] > INK) & (gaps[::4, ::4] < NOISE)).mean() > NOISY:
        strips += [box for box in _strips(image, gaps > NOISE) if all(box.gap(other) for other in strips)]
    return strips


def _end(ramp: Array, rough: int, reach: int) -> int:
    """Where a ramp ends, near a place: at its first step from the inside, or where it has faded into the paper."""
    start = max(rough - reach, 0)
    changes = abs(np.diff(ramp[start : rough + reach], axis=0)).max(axis=1)
    if (changes > STEP).any():
        return start + int((changes > STEP).argmax()) + 1
    fading = abs(ramp[rough:] - ramp[-1]).max(axis=1) > 0
    return min(rough + (int(fading.argmin()) + 1 if fading.size else 0), len(ramp))


def exact_strip(image: Array, rough: Box) -> Box | None:
    """The colours of a strip alone, without its outline and any pointed ends."""
    upright, reach = rough.height > rough.width, max(round(min(rough.width, rough.height) / 2), 5)
    window = Box(*np.round(rough.grown(reach + FADING * max(rough.width, rough.height)))).clipped(
        Box(0, 0, *image.shape[1::-1])
    )
    strip, along = lengthwise(image, window, upright), int(upright)
    start, end = (round(rough[along + side] - window[along]) for side in (0, 2))
    middle = int(rough.centre[1 - along] - window[1 - along])
    ramp = np.median(strip[:, max(middle - 1, 0) : middle + 2], axis=1)
    even = abs(strip - ramp[:, None]).max(axis=2) < EVEN
    across = [run for run in runs(np.flatnonzero(even[max(start, 0) : end].mean(axis=0) > 0.7), 1) if middle in run]
    if not across or len(across[0]) < THINNEST - 1:
        return None
    first, last = int(across[0][0]), int(across[0][-1])
    start, end = len(ramp) - _end(ramp[::-1], len(ramp) - start, reach), _end(ramp, end, reach)
    full = start + np.flatnonzero(even[start:end, first + 1] | even[start:end, last - 1])
    if len(full) < SHORTEST / 2:
        return None
    corners = np.array([[first, full[0]], [last + 1, full[-1] + 1]])
    box = Box.around((corners if upright else corners[:, ::-1]) + np.array(window[:2]))
    return box if _is_graded(lengthwise(image, box, upright)) else None
