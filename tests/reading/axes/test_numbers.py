import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.axes.numbers import parse_number, rounded


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0", 0), ("−1.5", -1.5), (".25", 0.25), ("1,200.5", 1200.5), ("12 500", 12500), ("1'000", 1000),
        ("1,00,000", 100000), ("40%", 40), ("$3k", 3000), ("-$2.5M", -2.5e6), ("$-7", -7), ("2 bn", 2e9), ("30°", 30),
        ("1e6", 1e6), ("1.0E-03", 0.001), ("10⁻³", 0.001), ("10⁰", 1), ("2×10⁴", 2e4), ("×10⁶", 1e6), ("10^-2", 0.01),
        ("1O0", 100), ("2⁸", 256), ("2⁻²", 0.25), ("3 Mio.", 3e6), ("·10⁴", 1e4),
    ],
)  # fmt: skip
def test_reads_printed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "-", "Jan", "Q1", "1.2.3", "0,5", "10-19", "2019/20", "1e", "nan", "inf"])
def test_other_text_is_no_number(text):
    assert parse_number(text) is None


@given(st.integers(-(10**9), 10**9), st.sampled_from([(",", "."), (".", ","), (" ", ","), ("", ".")]))
def test_any_separators_give_the_same_value(cents, marks):
    group, point = marks
    text = f"{cents / 100:,.2f}".translate({ord(","): group, ord("."): point})
    assert parse_number(text, point) == pytest.approx(cents / 100)


@given(st.text(max_size=12))
def test_no_text_raises(text):
    assert isinstance(parse_number(text), float | None)


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e3))
def test_rounding_loses_far_less_than_a_pixel(value, precision):
    assert abs(rounded(value, precision) - value) <= precision / 8


def test_rounding_drops_meaningless_digits():
    assert rounded(12.345678, 0.2) == 12.35
