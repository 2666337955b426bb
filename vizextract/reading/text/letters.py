"""Text taken from a document's own letters instead of its pixels."""

import unicodedata

import numpy as np

from vizextract.geometry import Array, Box
from vizextract.inputs.picture import Letters
from vizextract.reading.layout.panel import TextBox
from vizextract.reading.text.spelling import LOWER, RAISE

# Lengths are in ems.
SCRIPT_SIZE, RAISED, LOWERED = 0.88, 0.2, 0.08
BARE_END = 1.0  # the most that a box reaches beyond the centre of its first or last letter
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def spelled(line: TextBox, letters: Letters, outlines: Array) -> str | None:
    """What the document has in a line's box; None unless that is all there is to see.

    `outlines` are the centres of small filled shapes, since writers draw some letters, such as a minus, as paths.
    """
    box, centres = line.seen_from(line), letters.centres @ line.frame
    reach = Box(
        box.left - 0.1 * line.em, box.top - 0.15 * line.em, box.right + 0.1 * line.em, box.bottom + 0.15 * line.em
    )
    own = [index for index in np.flatnonzero(reach.contains(centres)) if not letters.text[index].isspace()]
    if not own or box.contains(outlines @ line.frame).any():
        return None
    own.sort(key=lambda index: centres[index, 0])
    (starts, baselines), middles, sizes = (letters.origins[own] @ line.frame).T, centres[own, 0], letters.sizes[own]
    em, small = sizes.max(), sizes < SCRIPT_SIZE * sizes.max()
    if max(middles[0] - box.left, box.right - middles[-1]) > BARE_END * line.em or (middles < starts).any():
        return None
    rises, gaps = (np.median(baselines[~small]) - baselines) / em, np.r_[0, starts[1:] - (2 * middles - starts)[:-1]]
    text = ""
    for index, is_small, rise, gap in zip(own, small, rises, gaps, strict=True):
        script = {} if not is_small else RAISE if rise > RAISED else LOWER if rise < -LOWERED else {}
        spaced = gap > 0.15 * em and not script
        text += " " * int(spaced) + letters.text[index].translate(script).translate(_LIGATURES)
    return text if text.isprintable() and "\ufffd" not in text else None
