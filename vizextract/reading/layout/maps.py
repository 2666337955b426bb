"""The facet network's outputs, as training and inference both understand them."""

from enum import IntEnum


class Role(IntEnum):
    """What a line of text is for. X and Y mean the horizontal and the vertical axis of the picture."""

    TITLE = 0
    X_LABEL = 1
    Y_LABEL = 2
    X_TICK = 3
    Y_TICK = 4
    LEGEND = 5
    LEGEND_TITLE = 6
    DIRECT = 7  # a series' name beside its marks
    VALUE = 8  # a number printed on a mark
    MULTIPLIER = 9  # such as 1e6 at the end of an axis
    OTHER = 10
    Z_TICK = 11  # beside a colour bar
    Z_LABEL = 12
    GROUP = 13  # the outer level of categories in two levels
    LETTER = 14  # of a panel
    TABLE = 15  # numbers at risk, a forest plot's columns, or a data table under an axis


# The fine output has a cell for every 2 pixels. All are logits.
TEXT, X_TICKS, Y_TICKS, SWATCHES = range(4)
FINE_CHANNELS = 4

# The coarse output has a cell for every 4 pixels.
AREA, BARS, FLAT = range(3)  # logits; FLAT says whether the plot area's bars are horizontal
LOG_EM = 3  # the log of the text's height over USUAL_EM
DIRECTION = slice(4, 6)  # the unit vector along the text
ROLES = slice(6, 6 + len(Role))  # logits
REGION_KINDS = ("pie", "heat map", "colour bar", "polar", "ternary", "3-D")
REGIONS = slice(ROLES.stop, ROLES.stop + len(REGION_KINDS))  # logits
COARSE_CHANNELS = REGIONS.stop

USUAL_EM = 14.0  # pixels
# TEXT marks only the core of each line, so that neighbours stay apart: this much is cut from each side, in ems.
CORE_INSET_ALONG, CORE_INSET_ACROSS = 0.17, 0.28
SWATCH_CORE = 0.6  # the share of a swatch's height that SWATCHES marks
