import numpy as np
import pandas as pd
import pytest
from factcheck.built import (
    EAST,
    INCONCLUSIVE,
    LONG,
    NORTH,
    SOUTH,
    SUPPORTED,
    TABLE,
    YEARS,
    altered,
    axis,
    chart,
    outcome,
)
from hypothesis import given
from hypothesis import strategies as st

from vizextract import Links, VizExtractError, check
from vizextract.factcheck.names import EXACT, NEAR, SLIP, likeness

RAW = pd.concat([LONG.assign(shop=shop, Sales=LONG.Sales + shift) for shop, shift in (("Mall", 4), ("Web", -4))])


@pytest.mark.parametrize(
    "drawn, stored, least",
    [
        ("Life expectancy (years)", "life_expectancy", EXACT),
        ("São Paulo", "SAO PAULO", 1),
        ("Q1", "Q1 (millions)", EXACT),
        ("Ql", "Q1", SLIP),
        ("Manufacturlng", "manufacturing", SLIP),
        ("January", "Jan", NEAR),
        ("United States", "US", NEAR),
    ],
)
def test_like_names(drawn, stored, least):
    assert likeness(drawn, stored) >= least


@pytest.mark.parametrize(
    "pair",
    [
        ("Diet 2", "diet_3"),
        ("Rural Male", "Rural Female"),
        ("Iran", "Iraq"),
        ("Sales (North)", "Sales (South)"),
        ("Group A", "Group B"),
    ],
)
def test_siblings_are_unlike(pair):
    assert likeness(*pair) == 0


@given(*[st.text("aAbé 1.-_(%)ж", max_size=12)] * 2)
def test_likeness_is_a_share(a, b):
    assert 0 <= likeness(a, b) <= 1


def test_links_are_shown():
    link = check(chart({"Norlh": NORTH, "SOUTH": SOUTH}), LONG.assign(id=range(30))).to_dict()["links"][1]
    assert (
        link.items()
        >= {"series": "SOUTH", "x": "Year", "y": "Sales", "where": {"region": "South"}, "by": "name"}.items()
    )
    assert (link["drawn_relation"], link["source_spearman"]) == ("decreasing", pytest.approx(-0.976))


def test_unnamed_series_are_linked_by_their_values():
    verdict = check(chart({1: SOUTH, 2: EAST}), LONG)
    assert outcome(verdict) == SUPPORTED
    assert [(link.where["region"], link.by) for link in verdict.links] == [("South", "values"), ("East", "values")]


def test_two_equal_fits_are_not_guessed_between():
    drawn, table = chart({1: NORTH}), TABLE.assign(Copy=NORTH)
    assert "'North' and 'Copy' fit 'series 1' equally" in check(drawn, table).reasons[0]
    verdict = check(drawn, table, links=Links(series={"1": "copy"}))
    assert (outcome(verdict), verdict.links[0].y, verdict.links[0].by) == (SUPPORTED, "Copy", "option")


def test_values_alone_do_not_support_another_name():
    drawn = chart({"West": NORTH})
    assert "--link 'West=North'" in check(drawn, TABLE).reasons[0]
    assert outcome(check(drawn, TABLE, links=Links(series={"West": "North"}))) == SUPPORTED


def test_the_title_picks_a_group_and_is_held_to_it():
    assert check(chart({1: SOUTH}, title="Sales in the South"), LONG).links[0].where == {"region": "South"}
    assert check(chart({1: NORTH}, title="Sales in the South"), LONG).verdict != "supported"


def test_the_axis_label_is_held_to_its_column():
    table = LONG.assign(Profit=LONG.Sales, Sales=LONG.Sales * 0.7)
    assert outcome(check(chart(), table)) == ("contradicted", {"value_mismatch"})


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame({"city": ["Oslo", "Rome"], "people": [7, 28]}),
        pd.DataFrame({"Year": YEARS, "Rainfall": EAST}),
        TABLE.assign(North=TABLE.North * 37, South=TABLE.South * 37),
        LONG.rename(columns={"Sales": "Staff"}).assign(Staff=EAST * 3),
        TABLE[:2],
    ],
    ids=range(5),
)
def test_another_table_is_inconclusive(table):
    assert outcome(check(chart(), table)) == INCONCLUSIVE


def test_one_value_supports_nothing():
    drawn = chart({1: [40]}, ["Oslo"], "bar")
    assert "Only 1 value" in check(drawn, pd.DataFrame({"city": ["Oslo"], "Sales": [40]})).reasons[0]


def test_raw_rows_need_a_filter_or_an_aggregate():
    assert "differ in 'shop'; their mean matches the chart, so add --aggregate mean" in check(chart(), RAW).reasons[0]
    assert outcome(check(chart(), RAW, links=Links(aggregate="mean"))) == SUPPORTED
    assert check(chart(), RAW, links=Links(where="shop=web")).verdict == "contradicted"
    links = Links(where=["shop != mall", "Year>=2010", "region=North|South"])
    assert outcome(check(chart(), RAW.assign(Sales=RAW.Sales + 4), links=links)) == SUPPORTED


def test_rows_are_counted():
    table = pd.DataFrame({"pet": ["cat"] * 30 + ["dog"] * 55 + ["eel"] * 8})
    assert (
        outcome(check(chart({1: [30, 55, 8]}, ["Cat", "Dog", "Eel"], "bar"), table, links=Links(aggregate="count")))
        == SUPPORTED
    )


@pytest.mark.parametrize("x", [YEARS, list(map(str, YEARS))], ids=["numbers", "categories"])
def test_yearly_sums_of_monthly_rows(x):
    table = pd.DataFrame({"day": pd.date_range("2010", periods=120, freq="MS"), "North": np.repeat(NORTH, 12) / 12})
    table["North"] *= np.tile(np.linspace(0.5, 1.5, 12), 10)
    assert outcome(check(chart({"North": NORTH}, x), table)) == INCONCLUSIVE
    assert outcome(check(chart({"North": NORTH}, x), table, links=Links(aggregate="sum", period="year"))) == SUPPORTED


def test_categories_with_slips_gaps_and_a_total():
    table = pd.DataFrame({"town": ["Bergen", "Oslo", "Trondheim", "Umeå", "Total"], "Sales": [*NORTH[:4], 93.75]})
    labels = ["Bergen", "0slo", "Trondhelm", None]
    drawn = chart({1: NORTH[:4]}, labels, "bar", x_axis=axis("Town", labels, scale="category"))
    verdict = check(drawn, table)
    assert (outcome(verdict), verdict.links[0].source_points) == (SUPPORTED, 4)
    assert outcome(check(drawn, table.assign(Sales=altered(table.Sales, 3, 20)))) == INCONCLUSIVE


def test_a_series_is_found_among_very_many():
    others = pd.DataFrame({"Year": 2010, "region": [f"shop {n}" for n in range(25_000)], "Sales": 1.0})
    assert outcome(check(chart(), pd.concat([others, LONG]))) == SUPPORTED


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"x": "Month"}, "no column 'Month'; it has 'Year', 'region', 'Sales'"),
        ({"series": {"West": "North"}}, "no series 'West'"),
        ({"series": {"North": "West"}}, "no group called 'West'"),
        ({"where": ["region"]}, "a condition looks like"),
        ({"where": ["region>3"]}, "numbers or dates"),
        ({"where": ["Year=1999"]}, "no row is left"),
        ({"aggregate": "mode"}, "unknown aggregate"),
        ({"period": "year"}, "needs an aggregate"),
    ],
)
def test_options_that_cannot_work(settings, cause):
    with pytest.raises(VizExtractError, match=cause):
        check(chart(), LONG, links=Links(**settings))
