"""Each kind of chart scores in full against its own numbers, and less with a fault in them."""

from dataclasses import replace

import pytest
from export.kinds import MORE_CHARTS

from vizextract import InputError
from vizextract.evaluation.scoring import score_chart
from vizextract.evaluation.truth import Truth


def truth_of(kind):
    chart = MORE_CHARTS[kind]
    scales = {f"{name}_scale": getattr(chart, f"{name}_axis").scale for name in "xy"}
    return Truth.from_dict({"series": [one.to_dict() for one in chart.series], **scales})


def scored(kind, **changes):
    first, *others = MORE_CHARTS[kind].series
    return score_chart(replace(MORE_CHARTS[kind], series=(replace(first, **changes), *others)), truth_of(kind))


@pytest.mark.parametrize("kind", MORE_CHARTS)
def test_a_right_reading_scores_in_full(kind):
    score = scored(kind)
    assert score.get("point_f1") == score.get("accepted_right") == 1
    assert {score.get("error_bars"), score.get("details")} <= {1, None}


@pytest.mark.parametrize(
    ("kind", "changes", "metric", "share"),
    [
        ("forest", {"y_errors": ((5.0, 20.0), (50.0, None), None)}, "error_bars", 1 / 3),
        ("observations", {"samples": ((8.0, 10.0), (), ())}, "details", 0.4),
        ("outliers", {"outliers": None}, "details", 0.5),
        ("survival", {"at_risk": ((0.0, 4), (5.0, 3)), "censored": None}, "details", 0.25),
        ("heat map", {"z": (1.0, 2.0, 3.0, 5.0, 4.0, 9.0)}, "point_f1", 0.6),
        ("smooth map", {"z": (1.0, 2.0, 3.0, 5.0, 4.0, 9.0)}, "point_f1", 0.6),
    ],
)
def test_a_fault_beside_the_points_makes_an_accepted_chart_wrong(kind, changes, metric, share):
    score = scored(kind, **changes)
    assert (score.get(metric), score.get("accepted_right")) == (pytest.approx(share), 0)


def test_a_relative_axis_allows_a_shift_and_a_stretch_but_no_flip():
    points = MORE_CHARTS["spectra"].series[0].points
    assert scored("spectra", points=tuple((x, 70 * y + 900) for x, y in points)).get("point_f1") == 1
    assert scored("spectra", points=tuple((x, -y) for x, y in points)).get("point_f1") < 0.9


def test_details_need_an_entry_for_each_point():
    with pytest.raises(InputError, match="one entry of samples for each point"):
        Truth.from_dict({"series": [{"points": [[1, 2], [2, 3]], "samples": [[2]]}]})
