import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract import extract
from vizextract.api import Options
from vizextract.networks import Models
from vizextract.relations.report import Relations
from vizextract.web import edits as e
from vizextract.web.combining import Clash
from vizextract.web.corrections import corrected, with_both_changes
from vizextract.web.rereading import read_again

A, B = [(1.0, 10.0), (2.0, 20.0), (3.0, 30.0), (4.0, 40.0)], [(1.0, 60.0), (2.0, 70.0), (3.0, 80.0)]
TENFOLD = e.SetAxis("y", "linear", ((50, 100), (550, 0)), 10)


@pytest.fixture(scope="module")
def both(plain):
    base, models = plain.chart(plain.series(*A), plain.series(*B, name="b")), Models()

    def combine(my_edits, their_edits, prefer=None):
        mine = theirs = base
        for edit in my_edits:
            mine = corrected(mine, edit, models)
        for edit in their_edits:
            theirs = corrected(theirs, edit, models)
        chart = with_both_changes(base, mine, theirs, models, Relations(), prefer)
        return {one.name: list(one.points) for one in chart.series}

    return combine


@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        ([e.DeletePoints(0, (0,))], [e.SetValue(0, 3, "y", 44)], {"a": [*A[1:3], (4, 44)], "b": B}),
        ([e.DeleteSeries(0)], [e.ChangeSeries(1, name="c")], {"c": B}),
        ([e.AddPoint(1, (350, 100))], [e.AddPoint(1, (351, 100))], None),
        ([e.SetValue(1, 0, "y", 65)], [TENFOLD, e.DeleteSeries(0)], {"b": [(1, 650), (2, 700), (3, 800)]}),
        ([e.Merge(0, None, (2, 3))], [e.SetValue(0, 0, "y", 5)], {"a": [(1, 5), A[1]], "b": B, None: A[2:]}),
        ([e.SetValue(0, 0, "y", 5)], [e.SetValue(0, 0, "y", 5)], {"a": [(1, 5), *A[1:]], "b": B}),
    ],
)
def test_the_changes_of_both_last(both, mine, theirs, expected):
    if expected is None:  # one point, whose place the two have judged a pixel apart
        assert len(both(mine, theirs)["b"]) == len(B) + 1
    else:
        assert both(mine, theirs) == expected == both(theirs, mine)


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (e.SetValue(0, 0, "y", 5), e.SetValue(0, 0, "y", 6)),
        (e.SetValue(0, 0, "y", 5), e.DeletePoints(0, (0,))),
        (e.SetValue(0, 0, "y", 5), e.DeleteSeries(0)),
        (e.ChangeSeries(0, name="c"), e.ChangeSeries(0, name="d")),
        (TENFOLD, e.SetAxis("y", "linear", ((50, 1), (550, 0)))),
    ],
)
def test_two_changes_to_one_thing_clash_until_a_side_is_preferred(both, mine, theirs):
    with pytest.raises(Clash):
        both([mine], [theirs])
    assert both([mine], [theirs], "mine") == both([mine], [])
    assert both([mine], [theirs], "theirs") == both([], [theirs])


def test_edits_that_a_catalog_has_kept_outlast_a_new_reading(example):
    [read] = extract(example).charts
    edited = corrected(read, e.SetValue(0, 0, "y", 1.2345))
    chart, _, _ = read_again(example, edited, edited, "points", Options())
    assert (chart.series[0].points[0][1], chart.status, len(chart.series)) == (1.2345, "review", len(read.series))


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 99)), min_size=len(A), max_size=len(A)))
def test_values_that_two_people_type_for_different_points_all_last(both, typed):
    edits = [[e.SetValue(0, n, "y", y) for n, (own, y) in enumerate(typed) if own == side] for side in (True, False)]
    assert both(*edits)["a"] == [(x, y) for (x, _), (_, y) in zip(A, typed, strict=True)]
