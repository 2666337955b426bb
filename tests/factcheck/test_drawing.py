from dataclasses import replace

import pandas as pd
import pytest
from factcheck.built import (
    INCONCLUSIVE,
    NO_FINDINGS,
    NORTH,
    SUPPORTED,
    TABLE,
    YEARS,
    axis,
    chart,
    doubted,
    outcome,
    with_series,
)

from vizextract import check
from vizextract.model.doubts import Doubt

TOWNS = ["Bergen", "Oslo", "Rome", "Umeå"]
UNEVEN = Doubt("uneven_axis", "The y axis is broken.", axis="y")
UNCONFIRMED = Doubt("two_ticks", "The y axis has only two readable ticks.", axis="y")


def upright(*values, scale="linear"):
    return axis("Sales", list(map(float, values)), upright=True, scale=scale)


def misleading(kind):
    return "misleading", {kind}


def labelled(heights, labels):
    drawn = doubted(chart({1: heights}, TOWNS, "bar"))
    return with_series(
        drawn, printed=tuple(labels), doubts=(Doubt("printed_value", "the mark labelled 1 is drawn at 2"),)
    )


def test_truncated_bars():
    drawn = chart({1: [82, 83, 84, 86.1]}, TOWNS, "bar", y_axis=upright(80, 85, 90))
    assert (
        check(drawn).findings[0].message
        == "Bars start at 80, so a difference of 5.0% looks like 205%, 41.0 times that."
    )
    assert outcome(check(doubted(drawn))) == misleading("truncated_axis")
    assert outcome(check(doubted(drawn, UNCONFIRMED))) == INCONCLUSIVE


@pytest.mark.parametrize(
    "drawn",
    [
        chart({1: [82, 83, 84, 86]}, TOWNS, y_axis=upright(80, 85, 90)),
        chart({1: [82, 83, 84, 86]}, TOWNS, "bar"),
        chart({1: [20, 300, 50, 900]}, TOWNS, "bar", y_axis=upright(10, 100, 1000, scale="log")),
        chart({1: [20, 30, 50, 90]}, ["1", "2", "4", "8"]),
        chart({1: [20, 30, 50, 90]}, ["1990", "2010", "2011", "2012"], "bar"),
        chart(y2_axis=upright(32, 212)),
        doubted(chart(y_axis=upright(0, 28, 50, 72, 100)), UNEVEN),
    ],
    ids=["line above zero", "bars", "log", "doses", "chosen years", "other units", "misplaced end labels"],
)
def test_honest_drawing(drawn):
    assert outcome(check(drawn)) == NO_FINDINGS


def test_inverted_axes():
    assert "100 at the top" not in check(chart(y_axis=upright(100, 50, 0))).findings[0].message
    for drawn in (chart(y_axis=upright(100, 50, 0)), chart(x_axis=axis("Year", [2020.0, 2009.0]))):
        assert outcome(check(drawn, TABLE)) == misleading("inverted_axis")


def test_two_axes():
    drawn = with_series(chart(y2_axis=replace(upright(0, 100), label="Staff")), 1, axis="y2")
    assert outcome(check(drawn)) == misleading("dual_axis")


def test_uneven_ticks_are_a_finding_though_they_put_the_reading_in_review():
    drawn = doubted(chart(y_axis=upright(0, 10, 20, 30, 60, 100)), UNEVEN)
    assert outcome(check(drawn)) == outcome(check(drawn, TABLE)) == misleading("uneven_ticks")
    assert outcome(check(chart({1: NORTH[:5]}, ["1990", "2000", "2010", "2011", "2012"]))) == misleading("uneven_ticks")
    assert outcome(check(chart({1: NORTH[:5]}, ["10", "20", "38", "40", "50"]))) == INCONCLUSIVE


def test_a_label_that_contradicts_its_mark():
    verdict = check(labelled([20, 30, 75, 50], [20, 30, 42, 50]))
    assert outcome(verdict) == misleading("label_mismatch")
    assert "labelled 42 is drawn at 75" in verdict.findings[0].message


@pytest.mark.parametrize("labels", [[20, 30, 15, 50], [20, 30, 7.5, 50], [3, 4, 9, 6]], ids=["1 for 7", "point", "n"])
def test_a_label_that_may_be_misread_or_mean_something_else(labels):
    assert outcome(check(labelled([20, 30, 75, 50], labels))) == INCONCLUSIVE


def test_the_source_settles_a_label():
    table = pd.DataFrame({"town": TOWNS, "Sales": [20, 30, 15, 50]})
    verdict = check(labelled([20, 30, 75, 50], [20, 30, 15, 50]), table)
    assert {"label_mismatch", "value_mismatch"} <= outcome(verdict)[1]


def test_a_label_is_held_to_its_last_digit():
    drawn = with_series(chart({1: [20.1, 30.4, 75.7, 50]}, TOWNS, "bar"), printed=(20.1, 30.4, 75.7, 50))
    table = pd.DataFrame({"town": TOWNS, "Sales": [20.14, 30.36, 75.7, 50.02]})
    assert outcome(check(drawn, table)) == SUPPORTED
    assert "reads 75.7 where the source has 75.3" in check(drawn, table.replace(75.7, 75.3)).reasons[0]


def test_a_chart_without_numbers_is_inconclusive():
    drawn = with_series(chart({"North": NORTH}, YEARS), points=(), status="uncalibrated")
    drawn = replace(drawn, status="uncalibrated", own_doubts=(Doubt("axis_unread", "The y axis is unread.", axis="y"),))
    assert outcome(check(drawn)) == outcome(check(drawn, TABLE)) == INCONCLUSIVE


def test_markers_that_were_taken_for_bars_are_not_truncated():
    drawn = chart({1: [82, 83, 84, 86]}, [1.0, 2.5, 3.0, 7.0], "bar", y_axis=upright(80, 85, 90))
    assert outcome(check(doubted(drawn))) == INCONCLUSIVE
