"""Suffixes, separators and times, as an axis' other text settles them."""

import numpy as np
import pytest
from charts import RISING, X, read, ys
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.axes.dates import ORDERS, iso_date, parse_dates, parse_times
from vizextract.reading.axes.numbers import parse_number
from vizextract.reading.axes.separators import decimal_point
from vizextract.reading.axes.suffixes import meanings_of_suffixes


@pytest.mark.parametrize(
    ("labels", "label", "last", "unit"),
    [
        ("50 K|100 K|150 K", "Temperature", 150, "K"),
        ("50K|100K|150K", "T", 150, "K"),
        ("50K|100K|150K", "Revenue", 150e3, None),
        ("0|50K|100K", None, 100e3, None),
        ("$5m|$10m|$15m", None, 15e6, None),
        ("4 m|8 m|12 m", "Depth", 12, "m"),
        ("5m|10m|15m", "Time", 15, "m"),
        ("5m|10m|15m", "Passengers", 15e6, None),
        ("10 m|20 m|30 m", "Current (A)", 0.03, None),
        ("10 µ|20 µ|30 µ", "Time (s)", 30e-6, None),
        ("1 T|2 T|3 T", "Magnetic field", 3, "T"),
        ("1T|2T|3T", "GDP", 3e12, None),
        ("1 M|2 M|3 M", "NaCl concentration", 3, "M"),
        ("10 ms|20 ms|30 ms", None, 30, "ms"),
    ],
)
def test_the_label_decides_a_suffix(labels, label, last, unit):
    texts = labels.split("|")
    meaning = meanings_of_suffixes(texts, label, None)[0]
    assert (parse_number(texts[-1], ".", meaning.factors), meaning.unit, meaning.doubt) == (last, unit, None)


@pytest.mark.parametrize(("labels", "label"), [("50 K|100 K", "Value"), ("50K|100K", None), ("5m|10m", "Score")])
def test_a_suffix_that_nothing_decides_is_doubted(labels, label):
    assert meanings_of_suffixes(labels.split("|"), label, None)[0].doubt.code == "suffix"


@given(st.lists(st.text("0123456789.,kKmMTμ sHz$", max_size=7), max_size=6), st.text(max_size=8))
def test_any_labels_have_a_meaning(texts, label):
    assert meanings_of_suffixes(texts, label, None)


@pytest.mark.parametrize(
    ("labels", "words", "others", "point"),
    [
        ("0|5.000|10.000", "", [], ","),
        ("0|5,000|10,000", "", [], "."),
        ("0.000|5.000|10.000", "", [], "."),
        ("1,200|1,400|1,600", "", [], "."),
        ("1,110|1,115|1,120", "", ["0,5", "1,0"], ","),
        ("1.110|1.115|1.120", "", ["0.5", "1.0"], "."),
        ("1,110|1,115|1,120", "Woche Wechselkurs", [], ","),
        ("1,110|1,115|1,120", "Number of students by year", [], "."),
    ],
)
def test_other_text_settles_a_separator(labels, words, others, point):
    assert decimal_point(labels.split("|"), words, lambda: others) == (point, None)


@pytest.mark.parametrize("labels", ["1,110|1,115|1,120", "5.000|6.000|7.000"])
def test_a_separator_that_nothing_settles_is_doubted(labels):
    assert decimal_point(labels.split("|"), "", list)[1].code == "separator"


@pytest.mark.parametrize(
    "labels",
    [
        "2024-02-28 18:00|2024-02-29 06:00|2024-02-29 18:00",
        "2024/02/28 18.00|2024/02/2906:00|2024/02/29 18:00:00",
        "28 Feb 2024 6 pm|6 am|6:00 PM",
    ],
)
def test_dates_with_times(labels):
    days = parse_dates(labels.split("|"), ORDERS[0])
    assert [iso_date(day, 0.01) for day in days] == ["2024-02-28T18:00", "2024-02-29T06:00", "2024-02-29T18:00"]


@pytest.mark.parametrize(
    ("labels", "hours"),
    [
        ("06:00|12:30|18:00", [6, 12.5, 18]),
        ("18:00|00:00|06:00", [18, 24, 30]),
        ("9 pm|12 am|3 am", [21, 24, 27]),
        ("12:00|18:00|Mar 01|06:00", [12, 18, 24, 30]),
        ("18:00|12:00|06:00", [18, 12, 6]),
        ("02-28 18|03-01 00|03-01 06", [18, 24, 30]),
        ("1.30|2.00|2.30", [None] * 3),
    ],
)
def test_times_of_day_count_hours(labels, hours):
    assert parse_times(labels.split("|")) == hours


def labelled(label, ticks):
    def draw(axes):
        axes.plot(X, RISING, "o-")
        axes.set_yticks([20, 30, 40, 50, 60], ticks.split("|"))
        axes.set_ylabel(label)

    return read(draw)


@pytest.mark.parametrize(
    ("label", "ticks", "factor", "unit"),
    [
        ("Temperature", "20 K|30 K|40 K|50 K|60 K", 1, "K"),
        ("Revenue", "20K|30K|40K|50K|60K", 1e3, None),
        ("Current (A)", "20 m|30 m|40 m|50 m|60 m", 1e-3, "A"),
        ("Delay", "20 ms|30 ms|40 ms|50 ms|60 ms", 1, "ms"),
        ("Frequency", "800 Hz|1.2 kHz|1.6 kHz|2 kHz|2.4 kHz", 40, "Hz"),
    ],
)
def test_drawn_suffixes(label, ticks, factor, unit):
    chart = labelled(label, ticks)
    assert np.array(ys(chart.series[0])) / factor == pytest.approx(RISING, abs=0.6)
    assert (chart.y_axis.unit, chart.own_doubts) == (unit, ())


def test_a_drawn_suffix_that_nothing_decides_is_not_verified():
    chart = labelled("Value", "20 K|30 K|40 K|50 K|60 K")
    assert (chart.status, chart.doubts[0].code, chart.doubts[0].axis) == ("review", "suffix", "y")


def test_digits_with_a_letter_are_categories():
    chart = read(lambda axes: axes.plot(["0N", "1N", "2N", "3N"], RISING[:4], "o-"))
    assert [x for x, _ in chart.series[0].points] == ["0N", "1N", "2N", "3N"]


@pytest.mark.parametrize(("text", "factor", "offset"), [("$\\cdot10^4$", 1e4, 0), ("+2.459e6", 1, 2.459e6)])
def test_a_factor_or_an_offset_in_the_corner(text, factor, offset):
    chart = read(lambda axes: (axes.plot(X, RISING, "o-"), axes.text(0, 1.01, text, transform=axes.transAxes)))
    assert (np.array(ys(chart.series[0])) - offset) / factor == pytest.approx(RISING, abs=0.6)
