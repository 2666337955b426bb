import json
from dataclasses import replace

import numpy as np
import pytest
from relations.built import chart_of, series_of
from typer.testing import CliRunner

from vizextract import Relations, Result, VizExtractError
from vizextract.cli.app import app
from vizextract.networks import Models

RISING, FALLING = series_of([1, 2, 3], [1, 2, 4], "up"), series_of([1, 2, 3], [5, 3, 0], "down")


def applied(chart, own=None, **options):
    return Relations(own, **options).applied(chart, Models())


def test_functions_get_each_series_in_order_of_x_and_each_pair():
    own = {"last": lambda x, y: y[-1], "gap": lambda x1, y1, x2, y2: y2[0] - y1[0]}
    guide = series_of([1, 3], [0, 9], guide=True)
    chart = applied(chart_of(series_of([3, 1, 2], [4, 1, 2]), FALLING, guide), own)
    assert [series.relations["last"] for series in chart.series] == [4, 0, 9]
    assert [(pair.series, pair.relations["gap"], pair.relations["crosses"]) for pair in chart.pairs] == [
        ((0, 1), 4, True)
    ]
    assert Result.from_json(Result(None, (chart,)).to_json()).charts[0].pairs == chart.pairs


@pytest.mark.parametrize(
    ("scale", "x", "span"), [("date", ["2020-01-01", "2020-03"], 60), ("category", ["b", None], 1)]
)
def test_dates_are_days_and_categories_are_places(scale, x, span):
    chart = applied(chart_of(series_of(x, [1, 2]), x=scale), {"span": lambda x, y: x[-1] - x[0]})
    assert chart.series[0].relations["span"] == span


def test_series_on_two_axes_do_not_cross():
    assert applied(chart_of(RISING, replace(FALLING, axis="y2"))).pairs[0].relations["crosses"] is None


@pytest.mark.parametrize(
    ("function", "label", "note"),
    [
        (lambda x, y: 1 // 0, None, "ZeroDivisionError"),
        (lambda x, y: __import__("sys").exit(3), None, "SystemExit"),
        (lambda x, y: y > 1, None, "returned ndarray"),
        (lambda x, y: np.nan, None, None),
        (lambda x, y: np.where(y[0] > 0, "yes", "no"), "yes", None),
        (lambda x, y, *rest, scale=2, **more: y[0] * scale, 2, None),
        (lambda x, y: y.fill(0), None, None),
    ],
)
def test_an_odd_function_spoils_nothing_else(function, label, note):
    chart = applied(chart_of(RISING), {"odd": function, "top": lambda x, y: y.max()})
    assert (chart.series[0].relations["odd"], chart.series[0].relations["top"]) == (label, 4)
    assert [note in line for line in chart.notes] == ([True] if note else [])


def test_another_threshold_moves_the_relation_and_its_confidence():
    chart = chart_of(series_of(range(5), [1, 3, 2, 5, 4]))  # rho is 0.8
    low, near, high = (applied(chart, threshold=value).series[0] for value in (0.1, 0.79, 0.95))
    assert [one.relation for one in (low, near, high)] == ["increasing", "increasing", "neutral"]
    assert near.confidence < 0.7 < 0.99 < min(low.confidence, high.confidence)


@pytest.mark.parametrize("threshold", [-0.1, 1, float("nan")])
def test_a_threshold_out_of_range_is_refused(threshold):
    with pytest.raises(VizExtractError, match="threshold"):
        Relations(threshold=threshold).functions()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (None, "No such file"),
        ("def broken(x, y)", "SyntaxError"),
        ("from numpy import mean", "defines no function"),
        ("raise SystemExit", "SystemExit"),
        ("def helper(y): pass", "name a helper _helper"),
    ],
)
def test_a_faulty_file_gets_one_line(tmp_path, example, code, message):
    if code:
        (tmp_path / "own.py").write_text(code)
    run = CliRunner().invoke(app, ["infer", str(example), "--relations", str(tmp_path / "own.py")])
    assert run.exit_code == 2 and message in run.stderr and run.stderr.count("\n") == 1


def test_the_command_reports_a_file_s_functions_and_keeps_their_printing_out_of_the_json(tmp_path, example):
    (file := tmp_path / "own.py").write_text(
        "def _ratio(y): return y[-1] / y[0]\ndef doubles(x, y):\n print(y)\n return _ratio(y) > 2"
    )
    run = CliRunner().invoke(app, ["infer", str(example), "--json", "--relations", str(file)])
    assert [series["relations"]["doubles"] for series in json.loads(run.stdout)["charts"][0]["series"]] == [
        True,
        True,
        False,
    ]
