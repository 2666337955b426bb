"""The mark network's outputs, as training and inference both understand them."""

from enum import IntEnum


class MarkerRole(IntEnum):
    POINT = 0
    OBSERVATION = 1  # a single one beside its summary, or a box's outlier
    CENSOR = 2  # on a survival curve
    POOLED = 3  # a forest plot's diamond


SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))  # up, down, left and right in the picture
DASHES = ("solid", "dashed", "dotted", "dash-dot")

# The masks have a chance for every pixel, which in training is a logit.
# LINE runs on through the gaps of dashes and under markers.
LINE, MARKER, BAR, BAR_EDGE, ERROR_BAR = range(5)
MASK_CHANNELS = 5

# The fine output has a cell for every 2 pixels.
CENTRE = 0  # the logit that a marker's centre is in this cell
OFFSET = slice(1, 3)  # from the cell's centre to the marker's, in cells
# The next are logits of Gaussian bumps, whose centroids give the place.
TIP = 3  # the middle of a bar's far end, or of a box's quartile
LEVEL = 4  # the middle of a box's median, or of a line at a mean
ENDS = slice(5, 9)  # the end of an error bar or a whisker, for each of SIDES
# The rest are logits of ink that is not data.
RULE = 9  # the frame, ticks and grid
NOTE = 10  # arrows, brackets, reference lines, the edges of shading, and pictures
TEXT = 11
FINE_CHANNELS = 12

# The coarse output has a cell for every 4 pixels.
EMBEDDING = slice(0, 8)  # lines or bars that look alike are near each other, and others at least 2 apart
LOG_SIZE = 8  # the log of the marker's width over USUAL_MARKER
DASH = slice(9, 9 + len(DASHES))  # logits
IDENTITY = slice(13, 17)  # nearby stretches of one line are near each other, and other lines at least 2 apart
ROLE = slice(17, 17 + len(MarkerRole))  # logits
# The next four hold at a marker's centre, a tip or a level.
HAS_END = slice(21, 25)  # logits that its error bar has an end on each of SIDES
LOG_REACH = slice(25, 29)  # the log of the distance to each end over USUAL_MARKER
HEADING = slice(29, 33)  # logits of the side that a tip faces; a level faces up or right
LOG_WIDTH, LOG_LENGTH = 33, 34  # across a bar or a level, and along a bar or a box, over USUAL_MARKER
BOX, AREA, STACKED, BAND, VIOLIN = range(35, 40)  # logits; STACKED marks areas that stand on one another
FILLS = slice(BOX, VIOLIN + 1)
COARSE_CHANNELS = FILLS.stop

USUAL_MARKER = 9.0  # pixels
