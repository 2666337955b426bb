"""Charts that are named and give no numbers."""

from vizextract.geometry import Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart
from vizextract.model.doubts import Doubt
from vizextract.reading.kinds.assemble import assembled
from vizextract.reading.kinds.grounds import overlap
from vizextract.reading.layout.regions import Region

SMALLEST = 0.1  # of the picture's longer side; a smaller region is an icon or a part of a drawing
SAME = 0.2  # the overlap from which a region is a chart that has been read
DOUBTS = {
    "polar": Doubt("polar_plot", "It is a polar or radar plot, which cannot be read."),
    "ternary": Doubt("ternary_plot", "It is a ternary plot, which cannot be read."),
    "3-D": Doubt("3d_plot", "It is a 3-D plot, whose values cannot be measured in a picture."),
    "pie": Doubt("unread_pie", "It seems to be a pie, but its slices or their names could not be made out."),
}


def unreadable_charts(picture: Picture, regions: list[Region], read: list[Box]) -> list[Chart]:
    """One for each region of such a kind, unless a chart was `read` there."""
    taken, charts = list(read), []
    for kind, box in sorted(regions, key=lambda region: -region.box.width * region.box.height):
        large = min(box.width, box.height) > SMALLEST * max(picture.image.shape[:2])
        if kind in DOUBTS and large and not any(overlap(box, one) > SAME or one.contains(box.centre) for one in taken):
            charts.append(assembled(picture, box, [], None, doubts=[DOUBTS[kind].at(box)]))
            taken.append(box)
    return charts
