"""Each kind of chart against a true source and a doctored one."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from factcheck.built import (
    AREA,
    EAST,
    INCONCLUSIVE,
    LONG,
    NO_FINDINGS,
    NORTH,
    SOUTH,
    SUPPORTED,
    TABLE,
    YEARS,
    altered,
    axis,
    chart,
    doubted,
    outcome,
    with_series,
)  # fmt: skip

from vizextract import Axis, Links, check
from vizextract.model.doubts import Doubt

MISMATCH = ("contradicted", {"value_mismatch"})
GROUPS = ["Control", "Low", "High"]
RAW = {name: np.random.default_rng(at).normal(30 + 15 * at, 9, 12).round(1) for at, name in enumerate(GROUPS)}
ROWS = pd.DataFrame(RAW).melt(var_name="dose", value_name="Mass")
MEANS, SDS = (np.array([how(values) for values in RAW.values()]) for how in (np.mean, lambda v: v.std(ddof=1)))
SUMMARY = pd.DataFrame({"dose": GROUPS, "Mass": MEANS, "SD": SDS, "n": 12})


def with_bars(lengths, label="Mass", mark="bar", **more):
    drawn = chart({1: MEANS}, GROUPS, mark, label, **more)
    return with_series(drawn, y_errors=tuple(zip(MEANS - lengths, MEANS + lengths, strict=True)))


@pytest.mark.parametrize("table", [SUMMARY, ROWS, SUMMARY.assign(SD=SDS / 12**0.5).rename(columns={"SD": "s.e.m."})])
@pytest.mark.parametrize("mark", ["bar", "scatter", "line+marker"])
def test_error_bars_are_held_to_what_the_chart_says(table, mark):
    assert outcome(check(with_bars(SDS, "Mass (mean ± SD)", mark), table)) == SUPPORTED
    assert outcome(check(with_bars(SDS / 12**0.5, mark=mark, error_bars="SEM"), table)) == SUPPORTED
    assert outcome(check(with_bars(2.2 * SDS / 12**0.5, mark=mark, error_bars="95% CI"), table)) == SUPPORTED
    verdict = check(with_bars(SDS / 12**0.5, "Mass (mean ± SD)", mark), table)
    assert outcome(verdict) == MISMATCH and "match its SEM" in verdict.findings[0].message
    assert {one.part for one in verdict.differences} == {"error bar's low end", "error bar's high end"}


def test_error_bars_that_the_chart_does_not_explain():
    assert outcome(check(with_bars(SDS / 12**0.5), SUMMARY)) == SUPPORTED
    assert outcome(check(with_bars(SDS / 3), SUMMARY.drop(columns="n"))) == INCONCLUSIVE
    verdict = check(with_bars(SDS), SUMMARY[["dose", "Mass"]])
    assert outcome(verdict) == SUPPORTED and "were not checked" in verdict.notes[0]


def test_tangled_error_bars_accuse_nobody():
    drawn = doubted(with_bars(SDS / 4, "Mass ± SD"))
    assert (
        outcome(check(with_series(drawn, doubts=(Doubt("tangled_error_bars", "they overlap"),)), SUMMARY))
        == INCONCLUSIVE
    )


@pytest.mark.parametrize("names", [["North SD", "South SD"], ["sd_north", "sd_south"], ["SD", "SD"]])
def test_each_series_has_its_own_spread(names):
    table = pd.DataFrame(
        np.column_stack([YEARS, NORTH, [8] * 10, SOUTH, [3] * 10]),
        columns=["Year", "North", names[0], "South", names[1]],
    )
    for lengths, expected in (((8, 3), SUPPORTED), ((3, 3), MISMATCH)):
        drawn = chart(mark="line", error_bars="SD")
        for index, (values, length) in enumerate(zip((NORTH, SOUTH), lengths, strict=True)):
            drawn = with_series(drawn, index, y_errors=tuple((value - length, value + length) for value in values))
        assert outcome(check(drawn, table)) == expected


def test_a_forest_plot():
    studies, ratios = ["Rossi 1999", "Abbott 2003", "Silva 2001", "Overall"], np.array([0.57, 0.44, 1.54, 0.8])
    drawn = chart({1: ratios}, studies, "scatter", y_axis=axis("Odds ratio", [0.1, 1.0, 10.0], True, "log"))
    drawn = with_series(drawn, y_errors=tuple(zip(ratios / 2, ratios * 2, strict=True)), pooled=(3,))
    table = pd.DataFrame({"study": studies, "OR": ratios, "ci_lower": ratios / 2, "ci_upper": ratios * 2})
    assert outcome(check(drawn, table)) == SUPPORTED
    assert outcome(check(drawn, table.assign(OR=altered(ratios, 3, 0.4)))) == MISMATCH
    assert outcome(check(drawn, table.assign(ci_upper=altered(ratios * 2, 1, 2)))) == INCONCLUSIVE
    assert outcome(check(drawn, table.assign(ci_upper=ratios * [5, 5, 2, 2]))) == MISMATCH
    assert outcome(check(drawn, table[:3])) == INCONCLUSIVE


def boxed(levels):
    boxes = np.array([np.quantile(values, levels) for values in RAW.values()])
    return with_series(chart({1: boxes[:, 2]}, GROUPS, "box", "Mass"), boxes=tuple(map(tuple, boxes))), boxes


def test_boxes():
    drawn, boxes = boxed([0, 0.25, 0.5, 0.75, 1])
    five = pd.DataFrame(boxes, pd.Index(GROUPS, name="dose"), ["min", "Q1", "median", "Q3", "max"])
    assert outcome(check(drawn, ROWS)) == outcome(check(drawn, five)) == SUPPORTED
    assert outcome(check(boxed([0.1, 0.25, 0.5, 0.75, 0.9])[0], ROWS)) == SUPPORTED
    assert outcome(check(drawn, five.assign(Q3=altered(five.Q3, 1, 8)))) == MISMATCH
    assert outcome(check(drawn, ROWS.assign(Mass=ROWS.Mass + 9 * (ROWS.dose == "Low")))) == MISMATCH
    assert outcome(check(boxed([0, 0.48, 0.5, 0.52, 1])[0], ROWS)) == MISMATCH


@pytest.mark.parametrize("mark", ["bar", "scatter"])
def test_single_observations(mark):
    def drawn(low):
        samples = tuple(map(tuple, (RAW | {"Low": low}).values()))
        return with_series(chart({1: MEANS}, GROUPS, mark, "Mass"), samples=samples)

    assert outcome(check(drawn(RAW["Low"]), ROWS)) == SUPPORTED
    verdict = check(drawn([*RAW["Low"], 90.0]), ROWS)
    assert outcome(verdict) == MISMATCH and [(one.x, one.drawn) for one in verdict.differences] == [("Low", 90)]
    assert outcome(check(drawn(np.sort(RAW["Low"])[1:]), ROWS)) == INCONCLUSIVE


def test_observations_against_their_means_accuse_nobody():
    drawn = with_series(chart({1: MEANS}, GROUPS, "scatter", "Mass"), pixels=np.empty((0, 2)))
    drawn = with_series(drawn, points=tuple(ROWS.itertuples(index=False, name=None)))
    assert outcome(check(drawn, ROWS)) == SUPPORTED
    assert outcome(check(drawn, SUMMARY)) == INCONCLUSIVE


@pytest.mark.parametrize("x", [YEARS, list(map(str, YEARS))], ids=["numbers", "categories"])
def test_areas(x):
    assert outcome(check(chart(x=x, mark="area"), LONG)) == SUPPORTED
    assert outcome(check(chart({"North": altered(NORTH, 4, 12), "South": SOUTH}, x, "area"), LONG)) == MISMATCH


def test_a_line_over_bars():
    bars, line = (
        chart({name: y}, list(map(str, YEARS)), mark)
        for name, y, mark in (("North", NORTH, "bar"), ("East", EAST, "line"))
    )
    drawn = replace(bars, series=bars.series + line.series)
    assert outcome(check(drawn, TABLE)) == SUPPORTED
    for false in (drawn, with_series(drawn, 1, guide=True)):
        assert outcome(check(false, TABLE.assign(East=TABLE.East / 3))) == MISMATCH


def pie(shares, labels=("Rent", "Food", "Travel", "Fun"), **more):
    drawn = chart({1: shares}, list(labels), "pie")
    return replace(with_series(drawn, **more), x_axis=Axis(None, "category"), y_axis=Axis(None, "linear"))


SPENDING = pd.DataFrame({"item": ["Food", "Fun", "Rent", "Travel", "Total"], "euros": [600, 200, 800, 400, 2000]})


def test_a_pie_shows_shares():
    assert outcome(check(pie([40, 30, 20, 10]), SPENDING)) == SUPPORTED
    assert outcome(check(pie([40, 30, 30], ["Rent", "Food", "Other"]), SPENDING)) == SUPPORTED
    assert outcome(check(pie([30, 40, 20, 10]), SPENDING)) == outcome(check(pie([25] * 4), SPENDING)) == MISMATCH
    verdict = check(pie([50, 33.3, 16.7], ["Food", "Travel", "Fun"]), SPENDING)
    assert outcome(verdict) == ("misleading", {"points_omitted"}) and "largest slice" in verdict.findings[0].message


def test_a_pie_s_labels():
    for printed in ((40, 30, 20, 10), (800, 600, 400, 200)):
        assert outcome(check(pie([40, 30, 20, 10], printed=printed))) == NO_FINDINGS
        assert outcome(check(pie([40, 30, 20, 10], printed=printed), SPENDING)) == SUPPORTED
    assert outcome(check(pie([40, 30, 20, 10], printed=(25, 25, 25, 25)))) == ("misleading", {"label_mismatch"})
    assert outcome(check(pie([40, 30, 20, 10], printed=(8000, 6000, 4000, 2000)), SPENDING)) == INCONCLUSIVE


def heat_map(columns, rows, z):
    """`z` has a row for each of `rows`."""
    axes = [
        axis(label, own, upright, "category") if isinstance(own[0], str) else axis(label, [own[0], own[-1]], upright)
        for label, own, upright in (("Month", columns, False), ("Depth", rows, True))
    ]
    points = tuple((x, y) for y in rows for x in columns)
    pixels = np.random.default_rng(0).uniform(AREA[:2], AREA[2:], (len(points), 2))
    drawn = with_series(chart({1: NORTH}), mark="cell", points=points, pixels=pixels, z=tuple(np.ravel(z).tolist()))
    return replace(drawn, x_axis=axes[0], y_axis=axes[1], z_axis=Axis("Heat (°C)", "linear"))


@pytest.mark.parametrize("rows", [["Top", "Middle", "Bottom"], [10.0, 20.0, 30.0]], ids=["categories", "numbers"])
@pytest.mark.parametrize("form", ["long", "matrix", "turned matrix"])
def test_a_heat_map(rows, form):
    months, z = ["Jan", "Feb", "Mar", "Apr"], np.random.default_rng(1).uniform(0, 30, (3, 4)).round(1)

    def table(values):
        matrix = pd.DataFrame(values, pd.Index(rows, name="Depth"), pd.Index(months, name="Month"))
        return {"matrix": matrix, "turned matrix": matrix.T, "long": matrix.stack().rename("Heat (°C)").reset_index()}[
            form
        ]

    drawn = heat_map(months, rows, z)
    assert outcome(check(drawn)) == NO_FINDINGS
    assert outcome(check(drawn, table(z))) == SUPPORTED
    verdict = check(drawn, table(z + 4 * (z == z[1, 2])))
    assert outcome(verdict) == MISMATCH and [one.x[:3] for one in verdict.differences] == ["Mar"]
    assert outcome(check(drawn, table(z / 1000))) == outcome(check(drawn, table(z)[:-1])) == INCONCLUSIVE
    assert "<img" in verdict.to_html()


def test_a_smooth_map_against_samples_of_it():
    def heat(x, y):
        return 15 + 10 * np.sin(x / 3) * np.cos(y / 40)

    x, y = np.linspace(0, 12, 60), np.linspace(0, 100, 50)
    drawn = heat_map(x.tolist(), y.tolist(), heat(*np.meshgrid(x, y)))
    table = pd.DataFrame(
        [(a, b) for a in np.linspace(0.5, 11.5, 9) for b in np.linspace(5, 95, 9)], columns=["Month", "Depth"]
    )
    table["Heat"] = heat(table.Month, table.Depth)
    assert outcome(check(drawn, table)) == SUPPORTED
    assert outcome(check(drawn, table.assign(Heat=altered(table.Heat, 40, 2)))) == MISMATCH
    assert outcome(check(drawn, table[table.Month < 6])) == INCONCLUSIVE


def test_markers_coloured_by_value():
    drawn = replace(
        with_series(chart({"North": NORTH}, mark="scatter"), z=tuple(SOUTH)), z_axis=Axis("South", "linear")
    )
    assert outcome(check(drawn, TABLE)) == SUPPORTED
    assert outcome(check(drawn, TABLE.assign(South=altered(SOUTH, 4, 15)))) == MISMATCH
    assert outcome(check(drawn, TABLE[["Year", "North"]])) == INCONCLUSIVE


PATIENTS = pd.DataFrame({"months": [3, 6, 6, 9, 12, 15, 18, 24], "died": [1, 1, 0, 1, 0, 1, 0, 0], "arm": "Drug"})
TIMES, ALIVE = [0, 3, 3, 6, 6, 9, 9, 15, 15, 24], np.repeat([100, 87.5, 75, 60, 40], 2)


def survival(alive=ALIVE, **more):
    return with_series(
        chart({"Drug": alive}, TIMES, "line", "Survival (%)", x_axis=axis("Months", [0.0, 25.0])), **more
    )


@pytest.mark.parametrize(
    "table",
    [
        PATIENTS,
        pd.DataFrame({"months": TIMES, "Drug": ALIVE / 100}),
        pd.DataFrame({"months": [0, 3, 6, 9, 15, 24], "Drug": [100, 87.5, 75, 60, 40, 40]}),
    ],
    ids=["patients", "corners", "steps"],
)
def test_a_survival_curve(table):
    assert outcome(check(survival(), table)) == SUPPORTED
    assert outcome(check(survival(np.maximum(ALIVE, 52)), table)) == MISMATCH


@pytest.mark.parametrize("rows", [slice(None), [0, 2, 4, 6, 8, 9]], ids=["corners", "steps"])
def test_a_band_round_a_survival_curve(rows):
    low = ALIVE - np.repeat([0, 8, 12, 16, 20], 2)
    table = pd.DataFrame({"months": TIMES, "Drug": ALIVE, "lower": low, "upper": ALIVE}).iloc[rows]
    assert outcome(check(survival(y_errors=tuple(zip(low, ALIVE, strict=True))), table)) == SUPPORTED
    assert check(survival(y_errors=tuple(zip(ALIVE - 1, ALIVE, strict=True))), table).verdict != "supported"


def test_numbers_at_risk_and_cumulative_incidence():
    assert outcome(check(survival(100 - ALIVE, at_risk=((0, 8), (10, 4), (20, 1))), PATIENTS)) == SUPPORTED
    assert outcome(check(survival(at_risk=((0, 80), (10, 40), (20, 10))), PATIENTS)) == MISMATCH


def test_a_spectrum_without_y_values_is_compared_by_its_shape():
    x = np.linspace(500, 4000, 300)

    def peaks(*heights):
        return sum(
            height * np.exp(-(((x - at) / 120) ** 2)) for at, height in zip((1000, 2000, 3300), heights, strict=True)
        )

    backwards = axis("Wavenumber (1/cm)", [4000.0, 500.0])
    drawn = chart(
        {1: 0.3 + peaks(0.5, 0.2, 0.35)}, x.tolist(), "line", x_axis=backwards, y_axis=axis("", [0.0, 1.0], True)
    )
    drawn = replace(drawn, y_axis=Axis("Intensity (a.u.)", "relative"))
    true, false = (
        pd.DataFrame({"wavenumber": x, "intensity": 90 + peaks(5000, middle, 3500)}) for middle in (2000, 800)
    )
    assert outcome(check(drawn)) == NO_FINDINGS
    assert outcome(verdict := check(drawn, true)) == SUPPORTED and "only their shape" in verdict.notes[0]
    assert outcome(check(drawn, false)) == MISMATCH
    short = with_series(drawn, points=drawn.series[0].points[40:], pixels=drawn.series[0].pixels[40:])
    assert outcome(check(short, true)) == INCONCLUSIVE
    beyond = pd.DataFrame({"wavenumber": np.linspace(4100, 9000, 400), "intensity": np.linspace(6000, 9000, 400)})
    assert outcome(check(drawn, pd.concat([true, beyond]))) == SUPPORTED


def test_categories_in_two_levels():
    table = pd.DataFrame(
        {"type": ["Wild", "Wild", "Mutant", "Mutant"], "site": ["Leaf", "Root"] * 2, "Sales": NORTH[:4]}
    )
    drawn = chart({1: NORTH[:4]}, (table.type + " / " + table.site).tolist(), "bar")
    assert outcome(check(drawn, table)) == SUPPORTED
    assert outcome(check(drawn, table.assign(Sales=altered(NORTH[:4], 2, 10)))) == MISMATCH
    assert outcome(check(drawn, table.assign(type=table.type + " / " + table.site).drop(columns="site"))) == SUPPORTED


def test_a_series_on_a_second_x_axis():
    hours = [10.0 * n for n in range(10)]
    top = chart({"South": SOUTH}, hours, x_axis=axis("Hours", [-5.0, 95.0]))
    drawn = chart({"North": NORTH})
    drawn = replace(drawn, x2_axis=top.x_axis, series=(*drawn.series, replace(top.series[0], x_axis="x2")))
    table = TABLE.assign(Hours=hours)
    assert outcome(check(drawn, table, links=Links(x="Year"))) == SUPPORTED
    assert outcome(check(drawn, table.assign(South=altered(SOUTH, 3, 12)))) == MISMATCH
