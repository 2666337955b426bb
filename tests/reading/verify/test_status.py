from types import SimpleNamespace

import pytest

from vizextract.reading.verify.status import odd_series_doubts


def series(mark, count, name=None):
    return SimpleNamespace(mark=mark, points=[(0, 0)] * count, name=name, guide=False, extent=None)


@pytest.mark.parametrize(
    ("found", "codes"),
    [
        ([series("line", 30), series("scatter", 2, "Meal")], ["few"]),
        ([series("line", 30), series("scatter", 6)], []),
        ([series("scatter", 2), series("scatter", 2)], []),
        ([series("line", 30, "a"), series("line", 30, "b"), series("line", 30)], ["not_in_legend"]),
        ([series("line", 30)] * 3, []),
    ],
)
def test_series_that_do_not_fit_in_are_doubted(found, codes):
    assert [doubt.code for doubt in odd_series_doubts(found)] == codes


def test_lone_markers_are_doubted_beside_a_curve_that_was_taken_for_a_guide():
    curve = series("line", 30)
    curve.guide = True
    assert [doubt.code for doubt in odd_series_doubts([curve, series("scatter", 2)])] == ["few"]
