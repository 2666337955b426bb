"""The image that is sent: one chart, without the page round it and without the file's metadata."""

import io

from PIL import Image

from vizextract.geometry import Box
from vizextract.inputs.picture import Picture
from vizextract.model.chart import Chart

LONGEST_SIDE = 1568  # pixels; providers shrink anything larger
MOST_BYTES = 3_500_000  # under the smallest limit of a provider, once in base64
# Shares of the plot area's size. Where no axis was read, its labels may lie outside the box that was found.
MARGIN, MARGIN_UNREAD = 0.02, 0.2


def _box_of(picture: Picture, chart: Chart) -> Box:
    area = chart.layout.area
    size = (area.width + area.height) / 2
    box = picture.from_source(chart.box).grown(MARGIN * size)
    return box.joined(area.grown(MARGIN_UNREAD * size)) if chart.status == "uncalibrated" else box


def image_of(picture: Picture, chart: Chart | None) -> bytes:
    """A PNG or JPEG file of a chart, or of the whole picture where none was found in it."""
    image = Image.fromarray(picture.image[_box_of(picture, chart).slices] if chart else picture.image)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    image.save(file := io.BytesIO(), "PNG")
    if file.tell() > MOST_BYTES:
        image.save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()
