import numpy as np
import pytest

from vizextract.geometry import Box
from vizextract.reading.axes.tick_marks import on_marks
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.layout.panel import Panel
from vizextract.reading.text.reader import Reading

MARKS = [40, 90, 140, 190, 240]


@pytest.mark.parametrize(("drawn", "expected"), [(True, [40.3, 90.6, 140.5, 190.4, 240.5]), (False, [])])
def test_a_label_that_is_pushed_in_goes_to_its_mark_where_there_are_marks(drawn, expected):
    image, area = np.full((220, 280, 3), 255, np.uint8), Box(40, 20, 240, 180)
    image[180, 40:241] = 0
    image[180:187, MARKS if drawn else []] = 0
    panel = Panel(area, area, (), np.empty((0, 2)), np.empty((0, 2)), (), np.zeros((2, 1, 1)))
    ticks = [Tick(pixel, (Reading("1", 1.0),), em=14) for pixel in (40.3, 90.6, 140.5, 190.4, 233)]
    assert [tick.pixel for tick in on_marks(image, panel, "bottom", ticks) or ()] == expected
