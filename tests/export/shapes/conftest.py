import pytest
from export.built import result

from vizextract.export.shapes.shape import Shape
from vizextract.export.tables import Table


@pytest.fixture(scope="session")
def table():
    """Gives the frame of some charts, and all that was said about it."""

    def make(shape, *charts, **facts):
        frame = Table([result(*charts)], Shape(shape, **facts)).frame()
        return frame, " ".join(frame.attrs["messages"])

    return make
