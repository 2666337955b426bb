"""The mark network's outputs, as training and inference both understand them."""

DASHES = ("solid", "dashed", "dotted", "dash-dot")

# The masks have a chance for every pixel, which in training is a logit.
# LINE runs on through the gaps of dashes and under markers.
LINE, MARKER, BAR, BAR_EDGE, ERROR_BAR = range(5)
MASK_CHANNELS = 5

# The fine output has a cell for every 2 pixels.
CENTRE = 0  # the logit that a marker's centre is in this cell
OFFSET = slice(1, 3)  # from the cell's centre to the marker's, in cells
FINE_CHANNELS = 3

# The coarse output has a cell for every 4 pixels.
EMBEDDING = slice(0, 8)  # lines or bars that look alike are near each other, and others at least 2 apart
LOG_SIZE = 8  # the log of the marker's width over USUAL_MARKER
DASH = slice(9, 9 + len(DASHES))  # logits
COARSE_CHANNELS = DASH.stop

USUAL_MARKER = 9.0  # pixels
