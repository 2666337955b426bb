import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.axes.fitting import fit_scale
from vizextract.reading.axes.ticks import Tick
from vizextract.reading.text.reader import Reading


def ticks(labels, pixels=None):
    labels = labels.split("|")
    pixels = pixels or range(100, 100 * len(labels) + 1, 100)
    return [Tick(pixel, (Reading(label, 1.0),)) for pixel, label in zip(pixels, labels, strict=True)]


def value_at(scale, pixel):
    return scale.values(np.array([pixel]))[0]


@pytest.mark.parametrize(
    ("labels", "kind", "value"),
    [
        ("0|10|20|30", "linear", 15),
        ("30|20|10|0", "linear", 15),
        ("0,0|0,5|1,0|1,5", "linear", 0.75),
        ("0|500|1.000|1.500", "linear", 750),
        ("0|500|1,000|1,500", "linear", 750),
        ("1|100|10000", "log", 1000),
        ("10⁻⁶|10⁻⁴|10⁻²", "log", 1e-3),
        ("10⁻⁸|10⁻⁶", "log", 1e-5),
        ("1990|1992|1994|1996", "linear", 1993),
    ],
)
def test_scales(labels, kind, value):
    scale = fit_scale(ticks(labels))
    assert scale.kind == kind
    assert value_at(scale, 250) == pytest.approx(value)


@given(st.integers(0, 999))
def test_three_decimals_are_never_taken_for_thousands(seed):
    pixels = np.arange(100, 501, 100) + np.random.default_rng(seed).normal(0, 0.3, 5)
    assert value_at(fit_scale(ticks("2.600|2.625|2.650|2.675|2.700", list(pixels))), 300) == pytest.approx(
        2.65, abs=0.01
    )


def test_bare_digits_between_decades_are_mantissas():
    pixels = [200 * np.log10(value) for value in (500, 1000, 2000, 5000, 10000, 20000)]
    scale = fit_scale(ticks("5|1000|2|5|10k|2", pixels))
    assert value_at(scale, 700) == pytest.approx(10**3.5)


@pytest.mark.parametrize(
    "labels",
    ["2020-01|2020-07|2021-01|2021-07", "Jan 2020|Jul 2020|Jan 2021|Jul 2021", "2020|July|2021|July",
     "01/01/2020|01/07/2020|01/01/2021|01/07/2021", "01/01/2020|07/01/2020|01/01/2021|07/01/2021"],
)  # fmt: skip
def test_dates(labels):
    scale = fit_scale(ticks(labels, [0, 182, 366, 547]))
    assert scale.written(value_at(scale, 400)) == "2021-02-04"


@given(st.integers(0, 6), st.integers(-50, 50), st.sampled_from([1, 2, 5, 25]), st.integers(2000, 9000))
def test_one_misread_label_is_outvoted(place, first, step, wrong):
    labels = [str(wrong if index == place else (first + index) * step) for index in range(7)]
    scale = fit_scale(ticks("|".join(labels)))
    assert value_at(scale, 150) == pytest.approx((first + 0.5) * step)
    assert all(str(wrong) in doubt.message for doubt in scale.doubts)


def test_a_broken_axis_is_read_piece_by_piece_and_flagged():
    scale = fit_scale(ticks("0|10|20|30|500|510"))
    assert [value_at(scale, pixel) for pixel in (150, 550)] == pytest.approx([5, 505])
    assert "broken" in scale.doubts[0].message


@pytest.mark.parametrize("labels", ["5", "A|B|C", "3|3|3", "0|30|10|50|20|40", "0|10|40|30|20|50|60|70"])
def test_no_scale_from_too_few_or_disordered_labels(labels):
    assert fit_scale(ticks(labels)) is None


def test_a_lone_label_beyond_a_break_is_doubted_but_one_out_of_order_is_not():
    assert "'0'" in fit_scale(ticks("0|500|510|520|530|540")).doubts[0].message
    assert fit_scale(ticks("900|500|510|520|530|540")).doubts == ()


def test_a_decimal_point_that_most_labels_lost_is_restored_and_doubted():
    scale = fit_scale(ticks("-45|-50|-5.5|-60|-6.5|-70|-75|-80|-85"))
    assert (value_at(scale, 100), "decimal point" in scale.doubts[0].message) == (pytest.approx(-4.5), True)
    assert fit_scale(ticks("95|10.0|10.5|11.0|11.5")).doubts == ()


def test_a_raised_point_is_a_decimal_point():
    assert value_at(fit_scale(ticks("0·5|1·0|1·5|2·0")), 250) == pytest.approx(1.25)


def test_a_narrow_range_is_linear_however_its_ticks_stray():
    assert fit_scale(ticks("2.600|2.625|2.650|2.675|2.700", [98, 200.5, 301.5, 400.5, 498])).kind == "linear"


def test_labels_that_all_have_a_point_have_lost_none():
    assert value_at(fit_scale(ticks("100.0|200.0|300.0|400.0|500.0|60.0|70.0")), 100) == pytest.approx(100)


def test_two_unsure_labels_count_where_both_readers_agree():
    unsure = [Tick(pixel, (Reading(text, 0.6),) * 2) for pixel, text in ((100, "10⁻⁷"), (500, "10⁻⁸"))]
    assert fit_scale(unsure).kind == "log"
    assert fit_scale([Tick(tick.pixel, tick.readings[:1]) for tick in unsure]) is None


def test_a_suffix_that_only_one_label_was_read_with_is_a_doubt():
    assert "suffix" in fit_scale(ticks("0.0|5.0M|10.0|15.0|20.0|25.0")).doubts[0].message
