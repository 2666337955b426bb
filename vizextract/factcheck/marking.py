"""Marks on a chart's picture where it differs from its source."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from vizextract.factcheck.findings import Difference
from vizextract.geometry import Array, Box

LEAST_WIDTH = 900  # pixels, to which a small picture is enlarged
RING = 0.014  # of the chart's longer side: the radius of a ring
MOST_NUMBERED = 40  # differences; more get small rings without numbers
WRONG, UNSURE, RIGHT = "#d1121b", "#b36b00", "#0b7a33"
KEY = "A red ring is a value that differs, an amber one may differ, and a green dash is where the source puts it."


def marked(picture: Array, box: Box, differences: Sequence[Difference]) -> Image.Image:
    """The part `box` of a picture. Rings bear the numbers that the differences have in their list, from 1."""
    image = Image.fromarray(picture).crop(tuple(round(side) for side in box))  # type: ignore[arg-type]
    zoom = max(LEAST_WIDTH / max(image.size), 1)
    image = image.resize((round(image.width * zoom), round(image.height * zoom)), Image.Resampling.LANCZOS)
    few, pen = len(differences) <= MOST_NUMBERED, ImageDraw.Draw(image)
    radius = RING * max(image.size) / (1 if few else 3)
    width, font = max(round(radius / 5), 1), ImageFont.load_default(round(1.5 * radius))

    def place(pixel: tuple[float, float]) -> tuple[float, float]:
        """Within the picture, so that a value far off the axis is marked at its edge."""
        x, y = (pixel[0] - round(box.left)) * zoom, (pixel[1] - round(box.top)) * zoom
        return min(max(x, 0), image.width - 1), min(max(y, 0), image.height - 1)

    for number, difference in enumerate(differences, 1):
        if difference.pixel is None:
            continue
        (x, y), colour = place(difference.pixel), WRONG if difference.certain else UNSURE
        if difference.source_pixel and few:
            to_x, to_y = place(difference.source_pixel)
            reach_x, reach_y = (radius, 0) if abs(to_y - y) > abs(to_x - x) else (0, radius)
            dash = to_x - reach_x, to_y - reach_y, to_x + reach_x, to_y + reach_y
            pen.line((x, y, to_x, to_y), colour, max(width // 2, 1))
            pen.line(dash, "white", 3 * width)
            pen.line(dash, RIGHT, 2 * width)
        pen.circle((x, y), radius + 1, outline="white", width=width + 2)
        pen.circle((x, y), radius, outline=colour, width=width)
        if few:
            pen.text((x + radius, y - radius), str(number), colour, font, "lb", stroke_width=width, stroke_fill="white")
    return image
