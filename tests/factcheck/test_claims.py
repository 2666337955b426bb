import numpy as np
import pandas as pd
import pytest
from factcheck.built import INCONCLUSIVE, LONG, SUPPORTED, axis, chart, doubted, outcome

from vizextract import Links, VizExtractError, check
from vizextract.factcheck.claims import parse_claims

FALSE = ("contradicted", {"claim_mismatch"})
YEARS = list(range(2008, 2021))
WIND = [60.0, 55.0, 50.0, 44.0, 38.0, 31.0, 25.0, 20.0, 26.0, 33.0, 41.0, 48.0, 53.0]
COAL = [30.0, 36.0, 43.0, 52.0, 60.0, 66.0, 71.0, 75.0, 64.0, 50.0, 35.0, 22.0, 10.0]
TABLE = pd.DataFrame({"Year": YEARS, "Wind": WIND, "Coal": COAL})
SERIES = {"Wind": WIND, "Coal": COAL}
DATES = [f"{year}-01-01" for year in YEARS]
CHARTS = {
    "markers": chart(SERIES, YEARS),
    "line": chart(SERIES, YEARS, "line"),
    "bars": chart(SERIES, list(map(str, YEARS)), "bar"),
    "dates": chart(SERIES, DATES, x_axis=axis("Year", ["2007-06-01", "2020-06-01"], scale="date")),
}


@pytest.mark.parametrize(
    "text, parts",
    [
        ("increasing", [("trend", "", "increasing", "", None)]),
        ("Oil and gas = Decreasing", [("trend", "Oil and gas", "decreasing", "", None)]),
        ("Made in China rose", [("trend", "Made in China", "increasing", "", None)]),
        (">65=increasing", [("trend", ">65", "increasing", "", None)]),
        ("Wind>Oil and gas", [("comparison", "Wind", ">", "Oil and gas", None)]),
        ("Wind is below 40 in 2015", [("comparison", "Wind", "<", "40", ("2015", "2015"))]),
        ("Wind~Coal=negative between 2010 and 2015", [("correlation", "Wind", "decreasing", "Coal", ("2010", "2015"))]),
        (
            "wind rose while coal fell after 2015",
            [("trend", "wind", "increasing", "", ("2015", None)), ("trend", "coal", "decreasing", "", ("2015", None))],
        ),
    ],
)
def test_the_wording_of_claims(text, parts):
    claims = parse_claims(text)
    assert [(c.kind, c.name, c.relation, c.other, c.period and (c.period.start, c.period.end)) for c in claims] == parts


@pytest.mark.parametrize("text", ["", "Wind", "Wind=up", "Wind rose after", "Wind~Coal", "Wind rose and"])
def test_what_is_no_claim_is_refused(text):
    with pytest.raises(VizExtractError, match="a claim is"):
        parse_claims(text)


@pytest.mark.parametrize("table", [TABLE, None], ids=["source", "no source"])
@pytest.mark.parametrize("drawn", CHARTS.values(), ids=CHARTS)
@pytest.mark.parametrize(
    "claim, expected",
    [
        ("wind rose while coal fell after 2015", SUPPORTED),
        ("Wind=decreasing until 2015", SUPPORTED),
        ("Wind=increasing from 2010 to 2014", FALSE),
        ("Wind>Coal since 2018", SUPPORTED),
        ("Wind>Coal since 2017", FALSE),
        ("Wind>Coal before 2010", SUPPORTED),
        ("Coal > 70 in 2015", SUPPORTED),
        ("Coal<70", FALSE),
        ("Wind~Coal=negative", SUPPORTED),
        ("Wind~Coal=positive after 2015", FALSE),
        ("Wind rose after 2030", INCONCLUSIVE),
        ("Wind>Solar", INCONCLUSIVE),
    ],
)
def test_periods_comparisons_and_correlations(claim, expected, drawn, table):
    assert outcome(check(drawn, table, expect=claim)) == expected


def test_a_comparison_of_categories():
    drawn = chart({1: [30, 55, 55.2]}, ["Oslo", "Rome", "Bern"], "bar")
    outcomes = [outcome(check(drawn, expect=claim)) for claim in ("Rome>Oslo", "Oslo>Rome", "Bern>Rome", "Oslo<40")]
    assert outcomes == [SUPPORTED, FALSE, INCONCLUSIVE, SUPPORTED]
    table = pd.DataFrame({"town": ["Bern", "Oslo", "Rome"], "Sales": [55.2, 30, 55]})
    assert outcome(check(drawn, table, expect="Bern>Rome")) == SUPPORTED


def test_a_doubted_reading_settles_no_claim_by_itself():
    for claim in ("Wind>Coal since 2018", "Wind>Coal"):
        assert outcome(check(doubted(CHARTS["markers"]), expect=claim)) == INCONCLUSIVE


@pytest.mark.parametrize("drawn", CHARTS.values(), ids=CHARTS)
@pytest.mark.parametrize(
    "table",
    [TABLE, TABLE[TABLE.Year >= 2015], TABLE.assign(Year=DATES), TABLE.set_index("Year").T.rename_axis("fuel")],
    ids=["whole", "period", "dates", "years along the header"],
)
def test_a_condition_narrows_the_chart_too(drawn, table):
    verdict = check(drawn, table, links=Links(where="Year>=2015"), expect=["Wind=increasing", "Coal=decreasing"])
    assert outcome(verdict) == SUPPORTED
    assert [link.compared for link in verdict.links] == [6, 6]
    assert "Only the part of the chart where Year>=2015 was compared." in verdict.notes


@pytest.mark.parametrize("drawn", CHARTS.values(), ids=CHARTS)
def test_a_condition_hides_nothing_that_meets_it(drawn):
    links = Links(where="Year>=2015")
    assert (
        check(drawn, TABLE.assign(Wind=np.where(TABLE.Year == 2018, 55, WIND)), links=links).verdict == "contradicted"
    )
    assert outcome(check(drawn, TABLE[TABLE.Year >= 2017], links=links)) == INCONCLUSIVE


def test_a_condition_on_the_groups_leaves_their_series():
    verdict = check(chart(), LONG, links=Links(where="region=North"))
    assert (outcome(verdict), [link.series for link in verdict.links]) == (SUPPORTED, ["North"])
