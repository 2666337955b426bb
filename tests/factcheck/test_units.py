from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from factcheck.built import INCONCLUSIVE, LONG, NORTH, SOUTH, SUPPORTED, TABLE, YEARS, axis, chart, doubted, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

from vizextract import Links, check
from vizextract.factcheck.units import magnitude
from vizextract.model.doubts import Doubt

MISMATCH = ("contradicted", {"value_mismatch"})
DAYS = list(range(1, 11))


def checked(label, column, times=1.0, plus=0.0, title=None, **links):
    table = pd.DataFrame({"Year": YEARS, column: np.multiply(NORTH, times) + plus})
    return check(chart({1: NORTH}, label=label, title=title), table, links=Links(**links))


def timed(label, column, times, **links):
    drawn = chart({"North": NORTH}, DAYS, x_axis=axis(label, [0.0, 11.0]))
    return check(drawn, pd.DataFrame({column: np.multiply(DAYS, times), "North": NORTH}), links=Links(**links))


@pytest.mark.parametrize(
    "label, size",
    [
        ("People (10,000s)", 1e4),
        ("sales_thousands", 1e3),
        ("Price ($1000)", 1e3),
        ("GDP, $bn", 1e9),
        ("Deaths per 1000", 1e-3),
        ("Cases per million", 1e-6),
        ("Temperature (K)", None),
    ],
)
def test_magnitudes(label, size):
    assert magnitude(label) == size


@pytest.mark.parametrize(
    "label, column, times, plus",
    [
        ("Sales (millions)", "Sales (thousands)", 1e3, 0),
        ("Sales (millions)", "Sales", 1, 0),
        ("Sales (millions)", "Sales", 1e6, 0),
        ("Sales ($ billions)", "Sales ($)", 1e9, 0),
        ("Sales (M)", "sales_usd", 1e6, 0),
        ("Sales (€ bn)", "Sales (EUR m)", 1e3, 0),
        ("Price ($ per tonne)", "Price ($/kg)", 1e-3, 0),
        ("Emissions (Mt CO2)", "Emissions (kt CO2)", 1e3, 0),
        ("Share (%)", "share", 0.01, 0),
        ("Mass (kg)", "Mass (g)", 1e3, 0),
        ("Mass (kg)", "mass_lb", 2.2046, 0),
        ("Mass [kg]", "Mass", 1, 0),
        ("Power (MW)", "power_mw", 1, 0),
        ("Output (GWh)", "Output (thousand kWh)", 1e3, 0),
        ("Nitrate (mg L-1)", "Nitrate (µg/L)", 1e3, 0),
        ("Temperature (°C)", "Temperature (°F)", 1.8, 32),
        ("Temperature (°C)", "Temperature (K)", 1, 273.15),
        ("Deaths per 1,000", "Deaths per 100,000", 100, 0),
        ("Height (mean ± SD)", "Height (cm)", 1, 0),
    ],
)
def test_an_honest_conversion_is_supported(label, column, times, plus):
    assert outcome(checked(label, column, times, plus)) == SUPPORTED


@pytest.mark.parametrize(
    "label, column, times",
    [
        ("Mass (kg)", "Mass (g)", 1),
        ("Mass (kg)", "mass_lb", 1),
        ("Mass (Kg) ± SD", "Mass g", 1),
        ("Mass (kg, mean ± SD)", "Mass (g)", 1),
        ("Price ($/MWh)", "Price ($/kWh)", 1),
        ("Sales (millions)", "Sales (thousands)", 1),
        ("Sales ($ billions)", "Sales ($ millions)", 1),
        ("Sales ($ billions)", "Sales ($)", 1e6),
        ("Temperature (°F)", "Temperature (°C)", 1),
        ("Deaths per 1,000", "Deaths per 100,000", 1),
    ],
)
def test_units_that_conflict_are_contradicted(label, column, times):
    verdict = checked(label, column, times)
    assert outcome(verdict) == MISMATCH
    assert "units conflict" in verdict.findings[0].message and "wrong table" not in verdict.summary
    assert len(verdict.differences) == len(NORTH)


@pytest.mark.parametrize(
    "label, column",
    [
        ("Sales ($)", "Sales (€)"),
        ("Mass (kq)", "Mass (g)"),
        ("Output (kg)", "Output (L)"),
        ("Size (pm)", "Size (µm)"),
        ("Sales ($)", "Sales ($m)"),
    ],
)
def test_units_that_cannot_be_settled_accuse_nobody(label, column):
    assert outcome(checked(label, column)) == INCONCLUSIVE
    assert outcome(checked(label, column, factor=1, y=column)) == SUPPORTED


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.sampled_from([10, 100, 1e3, 1e6, 0.1, 0.01, 1e-3, 1e-9]), st.sampled_from(["Sales", "Mass (kg)", "Heat (K)"]))
def test_a_factor_that_no_unit_explains_needs_the_option(times, name):
    assert f"add --factor {1 / times:g}" in (verdict := checked(name, name, times)).reasons[0]
    assert outcome(verdict) == INCONCLUSIVE
    assert outcome(checked(name, name, times, factor=1 / times)) == SUPPORTED


def test_a_factor_in_one_series_alone():
    verdict = check(chart(), TABLE.assign(South=TABLE.South / 100))
    assert outcome(verdict) == INCONCLUSIVE and "'South' are 100 times" in verdict.reasons[0]


def test_the_units_of_x():
    assert outcome(timed("Time (weeks)", "Time (days)", 7)) == SUPPORTED
    assert outcome(timed("Week", "Day", 7)) == SUPPORTED
    assert outcome(timed("Time (weeks)", "Time (days)", 1)) == MISMATCH
    assert outcome(timed("Week", "Day", 1)) == outcome(timed("Time", "Time", 0.001)) == INCONCLUSIVE
    assert outcome(timed("Time", "Time", 0.001, x_factor=1000)) == SUPPORTED


def test_a_title_or_the_ticks_may_state_the_unit():
    assert outcome(checked("Sales", "Sales", 1e6, title="Sales by year, in millions")) == SUPPORTED
    assert outcome(checked("Sales", "Sales", 1e6, title="Sales pass 50 million")) == INCONCLUSIVE
    assert outcome(checked("Sales", "Sales (millions)", title="Sales (billions)")) == MISMATCH
    drawn = chart({1: NORTH})
    ticks = tuple((pixel, f"{value:g}%") for pixel, value in drawn.y_axis.ticks)
    drawn = replace(drawn, y_axis=replace(drawn.y_axis, tick_labels=ticks))
    assert outcome(check(drawn, pd.DataFrame({"Year": YEARS, "Sales": np.divide(NORTH, 100)}))) == SUPPORTED


def test_an_unread_multiplier_excuses_a_conflict():
    drawn = doubted(chart({1: NORTH}, label="Mass (kg)"), Doubt("multiplier", "The y axis has a multiplier.", axis="y"))
    assert outcome(check(drawn, pd.DataFrame({"Year": YEARS, "Mass (g)": NORTH}))) == INCONCLUSIVE


@pytest.mark.parametrize(
    "drawn, table",
    [
        (chart({1: NORTH}, label="Profit"), pd.DataFrame({"Year": YEARS, "Revenue": NORTH})),
        (chart({1: NORTH}, label="Profit"), pd.DataFrame({"Year": YEARS, "Revenue": NORTH, "Costs": SOUTH})),
        (chart({"Profit": NORTH}, label=None), pd.DataFrame({"Year": YEARS, "Revenue": NORTH})),
        (chart({1: NORTH}, label="Net profit ($)"), pd.DataFrame({"Year": YEARS, "Net revenue ($)": NORTH})),
        (chart({1: NORTH}, label=None, title="Profit by year"), pd.DataFrame({"Year": YEARS, "Revenue": NORTH})),
        (chart(label="Profit"), LONG.rename(columns={"Sales": "Revenue"})),
    ],
    ids=range(6),
)
def test_another_quantity_with_the_same_numbers_is_not_supported(drawn, table):
    verdict = check(drawn, table)
    assert outcome(verdict) == INCONCLUSIVE and "--y" in verdict.reasons[0]
    assert outcome(check(drawn, table, links=Links(y=verdict.links[0].y))) == SUPPORTED


@pytest.mark.parametrize(
    "label, column",
    [
        ("Life expectancy (years)", "lifeExp"),
        ("Miles per gallon", "mpg"),
        ("Count", "Orders"),
        ("USD", "Revenue"),
        ("Profit", "value"),
    ],
)
def test_the_same_quantity_by_another_name(label, column):
    assert outcome(checked(label, column)) == SUPPORTED
