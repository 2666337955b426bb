"""Each case is worked out from the definitions in the two papers."""

from dataclasses import replace

import pytest
from relations.built import chart_of, series_of

from vizextract import Axis, InputError
from vizextract.evaluation.scoring import score_chart, score_image
from vizextract.evaluation.summary import Means
from vizextract.evaluation.truth import Truth

X, UP, DOWN, FLAT = [0, 5, 10], [0, 50, 100], [90, 40, 10], [70, 20, 70]


def true(y, name=None, x=X, mark="line+marker"):
    return {"name": name, "mark": mark, "points": list(zip(x, y, strict=True))}


def truth_of(*series, **others):
    return Truth.from_dict({"series": series, **others})


def metrics(*cases):
    means = Means()
    for chart, truth in cases:
        means.add(score_chart(chart, truth))
    return means.metrics


@pytest.mark.parametrize(
    ("labels", "axis", "exact"),
    [
        (("Temperature", None), 1, 1),
        (("Temper", None), 1, 0),
        (("Tempe", None), 0, 0),
        (("Temperature", "Height"), 0, 0),
    ],
)
def test_axis_needs_both_labels_within_five_edits(labels, axis, exact):
    score = score_chart(
        chart_of(series_of(X, UP), labels=labels), truth_of(true(UP), x_label="Temperature", y_label=None)
    )
    assert (score.get("axis"), score.get("axis_exact")) == (axis, exact)


def test_series_is_a_mean_over_charts_and_total_the_mean_of_it_and_axis():
    """Of three series one is right, one has a name 3 edits off and one the wrong relation; the other chart is right."""
    labels = {"x_label": "Time in days", "y_label": "Height"}
    three = truth_of(true(UP, "Sunlight"), true(DOWN, "Darkness"), true(FLAT, "Shade"), **labels)
    found = series_of(X, FLAT, "Shade", relation="increasing"), series_of(X, DOWN, "Darkn"), series_of(X, UP, "Sun1igh")
    right = chart_of(series_of(X, UP), labels=tuple(labels.values()))
    means = metrics((chart_of(*found), three), (right, truth_of(true(UP), **labels)))
    assert [means[name] for name in ("axis", "series", "total", "series_no_ocr")] == pytest.approx(
        [1 / 2, (1 / 3 + 1) / 2, (1 / 2 + 2 / 3) / 2, (2 / 3 + 1) / 2]
    )


def test_without_points_series_are_identified_by_colour():
    truth = truth_of({"color": "red", "relation": "increasing"}, {"color": "#0000ff", "relation": "decreasing"})
    for colors, share in ((("#ee0000", "#0000cc"), 1), (("#0000cc", "#ee0000"), 0)):
        score = score_chart(chart_of(series_of(X, UP, color=colors[0]), series_of(X, DOWN, color=colors[1])), truth)
        assert (score.get("series_no_ocr"), score.get("point_f1"), score.get("axis")) == (share, None, None)


def test_swapped_names_are_wrong_though_the_points_are_right():
    found = chart_of(series_of(X, UP, "Control"), series_of(X, DOWN, "Treated"))
    score = score_chart(found, truth_of(true(UP, "Treated"), true(DOWN, "Control")))
    assert [score.get(name) for name in ("series", "series_no_ocr", "point_f1")] == [0, 1, 1]


def test_pointwise_per_plot_and_per_point():
    """One chart has 2 of its 3 points, 1 and 3 too high in a range of 100; the other its 4, and one more."""
    first = chart_of(series_of([0, 5], [1, 53])), truth_of(true(UP))
    second = chart_of(series_of([0, 1, 2, 2.5, 3.3], [0, 1, 2, 9, 3])), truth_of(true(range(4), x=range(4)))
    means = metrics(first, second, (replace(second[0], status="review"), first[1]))
    names = "precision", "recall", "mae_x", "mae_y"
    assert [means[f"per_plot_{name}"] for name in names] == pytest.approx([0.9, 5 / 6, 0.0125, 0.01], abs=1e-6)
    assert [means[f"per_point_{name}"] for name in names] == pytest.approx([6 / 7, 6 / 7, 0.1 / 6, 0.04 / 6], abs=1e-6)


def test_interpolation_is_in_shares_of_the_true_range():
    score = score_chart(chart_of(series_of([1, 10], [15, 105], mark="line")), truth_of(true(UP, mark="line")))
    assert (score.get("interpolation_mae_y"), score.get("interpolation_mae_dx")) == pytest.approx((0.05, 0.05))
    assert score.get("per_plot_precision") is None


def test_a_loop_is_scored_by_its_length_and_not_interpolated():
    x, y = [0, 10, 10, 0], [0, 20, 100, 80]
    score = score_chart(chart_of(series_of(x, y, mark="line")), truth_of(true(y, x=x, mark="line")))
    assert (score.get("point_f1"), score.get("interpolation_mae_y")) == (1, None)


def test_accepting_a_chart():
    """Of four extractable charts two are accepted, one of them wrongly read; so is one of two that are not."""
    good, bad, none = chart_of(series_of(X, UP)), chart_of(series_of(X, DOWN)), truth_of(extractable=False)
    cases = [(chart, truth_of(true(UP))) for chart in (good, bad, replace(good, status="review"), None)]
    means = metrics(*cases, (good, none), (None, none))
    names = "accept_precision", "accept_recall", "accepted_right", "point_f1"
    assert [means[name] for name in names] == pytest.approx([2 / 3, 1 / 2, 1 / 3, 1 / 2], abs=1e-6)


@pytest.mark.parametrize(("guide", "complete", "f1"), [(False, True, 0.5), (True, True, 1), (False, False, 1)])
def test_a_surplus_series_costs_unless_it_is_a_guide_or_the_truth_is_partial(guide, complete, f1):
    score = score_chart(
        chart_of(series_of(X, DOWN, guide=guide), series_of(X, UP)), truth_of(true(UP), complete=complete)
    )
    assert (score.get("point_f1"), score.series_f1) == (f1, (0, 1))


@pytest.mark.parametrize(
    ("found", "truth", "f1"),
    [
        (series_of(X, [1.1, 100, 1.1e4]), truth_of(true([1, 100, 1e4]), y_scale="log"), 1),
        (series_of(X, [2, -100, 1e4]), truth_of(true([1, 100, 1e4]), y_scale="log"), 1 / 3),
        (series_of([2000, 2005, 2010], UP), truth_of(true(UP, x=["2000-01-01", "2005-01", "2010"]), x_scale="date"), 1),
        (series_of("abc", UP), truth_of(true(UP)), 0),
        (
            series_of("abc", [101, 102, 103], mark="bar"),
            truth_of(true([100] * 3, x="abc", mark="bar"), x_scale="category", tolerance=0.025),
            2 / 3,
        ),
        (series_of(X, UP, points=()), truth_of(true(UP)), 0),
    ],
)
def test_points_are_compared_on_their_own_scales(found, truth, f1):
    assert score_chart(chart_of(found), truth).get("point_f1") == pytest.approx(f1)


def test_of_several_panels_the_one_that_the_truth_describes_is_scored():
    other, own = chart_of(series_of(range(9), range(9))), chart_of(series_of(X, UP))
    assert score_image([other, own], truth_of(true(UP)))[0] is own
    assert score_image([replace(own, status="review"), other], truth_of(extractable=False))[0] is other


def test_a_user_s_relation_and_its_network_are_held_to_the_true_points():
    found = series_of(X, UP, predicted={"tall": (False, 0.6)})
    score = score_chart(chart_of(found), truth_of(true(UP)), {"tall": lambda x, y: y.max() > 99})
    assert (score.get("relation tall"), score.get("relation tall (CNN)")) == (1, 0)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "not a valid truth"),
        ({"title": "No series"}, "series"),
        ({"series": []}, "extractable"),
        ({"series": [{"name": "a"}]}, "neither points nor a relation"),
        ({"series": [true(UP, x="abc")]}, "x_scale"),
        ({"series": [true(UP, mark="blob")]}, "series.0.mark"),
        ({"series": [true(UP)], "tolerance": 0}, "tolerance"),
    ],
)
def test_a_faulty_truth_is_refused(record, message):
    with pytest.raises(InputError, match=message):
        Truth.from_dict(record)


def test_a_truth_that_is_not_extractable_needs_no_series():
    assert score_chart(chart_of(series_of(X, UP)), Truth.from_dict({"extractable": False})).get("accepted_right") == 0


def test_a_series_without_values_is_wrong_on_a_user_s_relation():
    chart = replace(chart_of(series_of("abc", UP, points=())), x_axis=Axis(None, "category", ticks=((50.0, "a"),)))
    truth = truth_of(true(UP, x="abc"), x_scale="category")
    assert score_chart(chart, truth, {"tall": lambda x, y: y.max() > 99}).get("relation tall") == 0
