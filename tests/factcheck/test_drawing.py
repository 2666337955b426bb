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

from vizextract import Axis, check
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


def reversed_x(label):
    return chart(x_axis=axis(label, [2020.0, 2009.0]))


@pytest.mark.parametrize(
    "label", ["Wavenumber (cm⁻¹)", "δ (ppm)", "Binding energy (eV)", "Depth (m)", "Rank", "Age (Ma)"]
)
def test_an_axis_that_its_field_reverses_is_no_finding(label):
    assert outcome(check(reversed_x(label))) == NO_FINDINGS


@pytest.mark.parametrize("label", ["Current (mA)", "Blood pressure", "CO2 (ppm)", "Year"])
def test_other_reversed_axes_are_findings(label):
    assert outcome(check(reversed_x(label))) == misleading("inverted_axis")


def test_a_broken_axis_accuses_nobody():
    drawn = doubted(chart({1: [5, 12, 18, 83]}, TOWNS, "bar", y_axis=upright(0, 10, 20, 80, 90)), UNEVEN)
    table = pd.DataFrame({"town": TOWNS, "Sales": [5, 12, 18, 88]})
    assert outcome(check(drawn)) == outcome(check(drawn, table)) == INCONCLUSIVE


def test_one_scale_in_two_units_is_no_second_axis():
    celsius, fahrenheit = (
        replace(upright(*ends), label=f"Heat (°{unit})") for unit, ends in (("C", (0, 100)), ("F", (32, 212)))
    )
    assert outcome(check(with_series(chart(y_axis=celsius, y2_axis=fahrenheit), 1, axis="y2"))) == NO_FINDINGS


def test_the_value_axes_are_judged_although_x_is_unread():
    def without_numbers(drawn):
        series = tuple(replace(one, points=(), status="uncalibrated") for one in drawn.series)
        unread = Doubt("axis_unread", "The x axis is unread.", axis="x")
        return replace(drawn, series=series, x_axis=Axis(None, None), status="uncalibrated", own_doubts=(unread,))

    two = with_series(chart(y2_axis=upright(0, 1, 2, 3)), 1, axis="y2")
    assert outcome(check(without_numbers(two))) == misleading("dual_axis")
    cut = chart({1: [82, 83, 84, 86]}, TOWNS, "bar", y_axis=upright(80, 85, 90))
    assert outcome(check(without_numbers(cut))) == misleading("truncated_axis")


def test_printed_values_bear_out_a_doubted_axis():
    drawn = doubted(chart({1: [82, 83, 84, 86]}, TOWNS, "bar", y_axis=upright(80, 85, 90)), UNCONFIRMED)
    assert outcome(check(with_series(drawn, printed=(82, None, 84, 86)))) == misleading("truncated_axis")


@pytest.mark.parametrize(
    "labels, expected",
    [
        (["Dec 2007", "Sep 2008", "Mar 2009", "Jun 2010"], misleading("uneven_ticks")),
        (["2002-03", "2004-05", "2005-06", "2006-07"], misleading("uneven_ticks")),
        (["Jan 2020", "Feb 2020", "Mar 2020", "Apr 2020"], NO_FINDINGS),
        (["2024-01-04", "2024-01-05", "2024-01-08", "2024-01-09"], NO_FINDINGS),
    ],
    ids=["months", "seasons", "even months", "trading days"],
)
def test_dates_under_a_line(labels, expected):
    assert outcome(check(chart({1: NORTH[:4]}, labels))) == expected


@pytest.mark.parametrize("last, expected", [("2040", misleading("uneven_ticks")), ("2060", INCONCLUSIVE)])
def test_a_last_label_that_the_scale_left_out(last, expected):
    x_axis = axis("Year", [2005.0, 2020.0, 2035.0, 2050.0])
    labels = tuple(zip(dict(x_axis.ticks), ["2005", "2020", "2035", last], strict=True))
    drawn = chart(
        {1: NORTH[:3]}, [2005, 2020, 2035], x_axis=replace(x_axis, ticks=x_axis.ticks[:3], tick_labels=labels)
    )
    assert outcome(check(doubted(drawn, Doubt("odd_tick_label", "The x axis has an odd label.", axis="x")))) == expected


def test_labels_that_repeat():
    ticks = tuple(zip(range(20, 420, 60), "3322110", strict=True))
    drawn = replace(chart(), y_axis=Axis(None, None, ticks=ticks), series=(), status="uncalibrated")
    assert outcome(check(drawn)) == misleading("uneven_ticks")


def test_doses_under_bars_only_name_groups():
    drawn = chart({1: NORTH[:4]}, [0.0, 3.0, 7.0, 14.0], "bar", x_axis=axis("Dose", [0.0, 3.0, 7.0, 14.0]))
    assert outcome(check(drawn)) == NO_FINDINGS
    assert outcome(check(doubted(drawn, replace(UNEVEN, axis="x")))) == INCONCLUSIVE


def test_a_label_is_not_held_against_a_bar_beside_a_doubted_one():
    drawn = labelled([20, 30, 75, 50], [20, 30, 42, 50])
    below = doubted(chart({2: [2, 3, 5, 4]}, TOWNS, "bar"))
    assert outcome(check(replace(drawn, series=drawn.series + below.series))) == INCONCLUSIVE


def test_dates_that_were_taken_for_the_values_of_bars_are_no_finding():
    dates = axis(None, ["1993-07-01", "1997-04-01", "2006-03-01", "2018-06-01", "2019-01-01"], True, "date")
    drawn = with_series(doubted(chart({1: NORTH[:4]}, TOWNS, "bar"), UNEVEN), points=())
    assert outcome(check(replace(drawn, y_axis=dates))) == INCONCLUSIVE
