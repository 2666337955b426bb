"""The separate pieces of ink in a line of text."""

import cv2
import numpy as np

from vizextract.geometry import Array, Box

FAINTEST = 40  # grey levels from the paper, below which there is no text
EDGE = 0.45  # of the strongest ink: where a letter ends


def glyph_boxes(image: Array, window: Box) -> list[Box]:
    """The boxes of the pieces that lie wholly in a window. Those that its edges cut are lines, or other text."""
    rows, columns = window.slices
    if not image[rows, columns].size:
        return []
    grey = cv2.cvtColor(image[rows, columns], cv2.COLOR_RGB2GRAY)
    ink = abs(grey - np.median(grey))
    stats = cv2.connectedComponentsWithStats((ink > max(FAINTEST, EDGE * ink.max())).view(np.uint8))[2][1:]
    last_row = len(grey) + (rows.stop >= len(image))  # letters may touch the picture's own edge
    return [
        Box(columns.start + left, rows.start + top, columns.start + left + width, rows.start + top + height)
        for left, top, width, height, _ in stats.tolist()
        if left > 0 and top > 0 and left + width < grey.shape[1] and top + height < last_row
    ]
