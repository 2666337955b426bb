from dataclasses import replace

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
    doubted,
    outcome,
    with_series,
)  # fmt: skip
from hypothesis import given, settings
from hypothesis import strategies as st

from vizextract import Table, VizExtractError, check
from vizextract.model.doubts import BY_A_PERSON, Doubt

MARKS = ["line+marker", "line", "scatter", "bar"]
MISMATCH = ("contradicted", {"value_mismatch"})
HUMP = [10.0, 30.0, 50.0, 70.0, 90.0, 85.0, 65.0, 45.0, 25.0, 12.0]
ZIGZAG = [20.0, 95.0, 90.0, 35.0, 80.0, 10.0, 50.0, 5.0, 2.0, 65.0]
VALUES = st.lists(st.integers(5, 75).map(float), min_size=10, max_size=10)


def north(values):
    return pd.DataFrame({"Year": YEARS, "North": values})


def some(values, kept, **more):
    return chart({"North": [values[at] for at in kept]}, [YEARS[at] for at in kept], **more)


@settings(max_examples=30)
@given(VALUES, st.sampled_from(MARKS), st.integers(0, 99))
def test_a_true_chart_read_to_a_pixel_is_supported(values, mark, seed):
    read = values + np.random.default_rng(seed).uniform(-0.25, 0.25, 10)
    assert outcome(check(chart({"North": read}, mark=mark), north(values))) == SUPPORTED


@settings(max_examples=30)
@given(VALUES, st.sampled_from(MARKS), st.integers(0, 9), st.integers(15, 25))
def test_a_changed_value_is_never_supported_and_a_doubted_reading_never_accuses(values, mark, at, by):
    drawn = chart({"North": altered(values, at, by)}, mark=mark)
    assert check(drawn, north(values)).verdict != "supported"
    assert outcome(check(doubted(drawn), north(values))) == INCONCLUSIVE


@pytest.mark.parametrize("mark", MARKS)
def test_a_wrong_value_is_named(mark):
    verdict = check(chart({"North": altered(NORTH, 6, 12), "South": SOUTH}, mark=mark), TABLE)
    assert outcome(verdict) == MISMATCH
    assert verdict.findings[0].series == "North"
    assert "at 2016 it is drawn at 78" in verdict.findings[0].message and "66" in verdict.findings[0].message


def test_a_wrong_relation():
    verdict = check(chart({"North": NORTH[::-1], "East": EAST}), LONG)
    assert outcome(verdict) == ("contradicted", {"value_mismatch", "relation_mismatch"})
    assert verdict.correlations[0].drawn < -0.9 < 0.9 < verdict.correlations[0].source


def test_agreement_supports_a_reading_in_review_and_confirms_its_axes():
    assert outcome(check(doubted(chart()), TABLE)) == SUPPORTED
    reason = Doubt("two_ticks", "The y axis has only two readable ticks.", axis="y")
    assert outcome(check(doubted(chart({"North": altered(NORTH, 6, 12)}), reason), TABLE)) == MISMATCH
    assert outcome(check(doubted(chart({"North": np.multiply(NORTH, 0.6)}), reason), TABLE)) == INCONCLUSIVE


def test_an_unread_series_is_not_supported():
    assert (
        outcome(check(doubted(chart(), Doubt("legend_entry_unused", "The legend lists 'East'.")), TABLE))
        == INCONCLUSIVE
    )


def test_a_person_s_correction_can_be_contradicted():
    drawn = doubted(chart({"North": altered(NORTH, 6, 12)}), BY_A_PERSON)
    assert outcome(check(replace(drawn, reader="person"), TABLE)) == MISMATCH


def test_usual_misreadings_accuse_nobody():
    stray = chart({"North": [*NORTH, 95]}, [*YEARS, 2011], "scatter")
    mixed = chart({"North": NORTH[:5] + SOUTH[5:], "South": SOUTH[:5] + NORTH[5:]}, mark="line")
    assert [outcome(check(drawn, TABLE)) for drawn in (stray, mixed)] == [INCONCLUSIVE] * 2
    assert outcome(check(chart({"North": altered(NORTH, 9, 2.5)}, mark="line"), TABLE)) == SUPPORTED


def test_one_bar_is_no_better_than_the_doubted_bar_beside_it():
    drawn = chart({"North": altered(NORTH, 2, 9), "South": altered(SOUTH, 2, -9)}, mark="bar")
    drawn = with_series(
        replace(drawn, status="review"), 1, status="review", doubts=(Doubt("missing_mark", "a bar is not visible"),)
    )
    assert outcome(check(drawn, TABLE)) == INCONCLUSIVE


def test_a_bare_line_need_not_bend_at_the_source_s_x():
    straight = np.linspace(10, 90, 10)
    verdict = check(some(straight, [0, 9], mark="line"), north(straight))
    assert (outcome(verdict), verdict.links[0].compared) == (SUPPORTED, 10)
    assert outcome(check(some(NORTH, [0, 9], mark="line"), north(NORTH))) == INCONCLUSIVE


def test_a_dense_source():
    x = np.linspace(2010, 2019, 30_000)
    assert (
        outcome(
            check(chart({"North": NORTH}, mark="line"), pd.DataFrame({"Year": x, "North": np.interp(x, YEARS, NORTH)}))
        )
        == SUPPORTED
    )
    cloud = pd.DataFrame({"Year": x, "North": np.random.default_rng(0).uniform(0, 100, len(x))})
    assert outcome(check(chart({"North": HUMP}, mark="scatter"), cloud)) == INCONCLUSIVE


def test_swapped_names():
    drawn = chart({"North": SOUTH, "South": NORTH, "East": EAST})
    assert outcome(check(drawn, LONG)) == ("contradicted", {"names_swapped"})
    assert outcome(check(doubted(drawn), LONG)) == INCONCLUSIVE


def test_a_series_that_the_source_lacks():
    assert outcome(check(chart({"North": NORTH, "West": HUMP}), TABLE)) == ("contradicted", {"series_not_in_source"})
    for name in ("Average", "Eost", 2):
        assert outcome(check(chart({"North": NORTH, name: HUMP}), TABLE)) == INCONCLUSIVE
    assert outcome(check(with_series(chart({"North": NORTH, "West": HUMP}), 1, guide=True), TABLE)) == SUPPORTED


def test_points_beyond_the_source_are_not_supported():
    assert "no value for 'North' at 2018" in check(chart(), TABLE[:8]).reasons[0]


@pytest.mark.parametrize("mark", MARKS)
def test_a_window_is_honest_unless_it_changes_the_relation(mark):
    assert outcome(check(some(NORTH, range(5, 10), mark=mark), north(NORTH))) == SUPPORTED
    assert outcome(check(some(HUMP, range(5), mark=mark), north(HUMP))) == ("misleading", {"cherry_picked_range"})


def test_a_window_of_categories():
    drawn = chart({"North": HUMP[:5]}, list(map(str, YEARS[:5])), "bar")
    assert outcome(check(drawn, north(HUMP))) == ("misleading", {"cherry_picked_range"})


def test_a_line_that_was_read_short_is_no_window():
    wide = axis("Year", [2009.0, 2020.0])
    assert outcome(check(doubted(some(HUMP, range(5), x_axis=wide)), north(HUMP))) == INCONCLUSIVE
    assert check(doubted(some(HUMP, range(5))), north(HUMP)).verdict == "misleading"


@pytest.mark.parametrize("mark", MARKS)
def test_gaps_are_honest_unless_they_change_the_relation(mark):
    assert outcome(check(some(NORTH, [0, 1, 3, 5, 7, 9], mark=mark), north(NORTH))) == SUPPORTED
    drawn = chart({"North": [20, 39, 50, 65]}, [2010, 2013, 2016, 2019], mark)
    assert outcome(check(drawn, north(altered(ZIGZAG, 3, 4)))) == ("misleading", {"points_omitted"})
    assert outcome(check(doubted(drawn), north(altered(ZIGZAG, 3, 4)))) == INCONCLUSIVE


def test_claims():
    assert outcome(check(chart(), TABLE, expect=["north=Increasing", "South = decreasing"])) == SUPPORTED
    assert outcome(check(chart({1: NORTH}), expect={"Sales": "decreasing"})) == ("contradicted", {"claim_mismatch"})
    assert outcome(check(doubted(chart()), expect="North=decreasing")) == INCONCLUSIVE
    assert outcome(check(chart(), TABLE, expect="West=increasing")) == INCONCLUSIVE
    with pytest.raises(VizExtractError, match="not 'North=up'"):
        check(chart(), expect="North=up")


def test_a_claim_that_only_the_window_bears_out():
    verdict = check(some(HUMP, range(5)), north(HUMP), expect="increasing")
    assert outcome(verdict) == ("contradicted", {"claim_mismatch", "cherry_picked_range"})
    assert "is false in the source" in verdict.findings[-1].message


def test_a_stepped_line():
    x, y = np.repeat(YEARS, 2)[1:] + np.tile([0, -0.01], 10)[:-1], np.repeat(NORTH, 2)[:-1]
    assert outcome(check(chart({"North": y}, x.tolist(), "line"), north(NORTH))) == SUPPORTED


def test_values_worked_out_from_the_source_accuse_nobody():
    assert outcome(check(chart({"North": HUMP}, label="Change in sales (%)"), north(NORTH))) == INCONCLUSIVE


def test_a_rounded_source_accuses_nobody():
    drawn = chart({"North": np.divide(NORTH, 10)}, y_axis=axis("Sales", [0.0, 10.0], upright=True))
    assert "may be rounded" in check(drawn, north(np.divide(NORTH, 10).round())).reasons[0]


def test_a_fragment_with_a_misread_name_is_not_a_missing_series():
    fragment = chart({"on 31st March": HUMP[:3]}, YEARS[:3], x_axis=chart().x_axis).series
    assert outcome(check(doubted(replace(chart(), series=chart().series + fragment)), TABLE)) == INCONCLUSIVE


def test_the_tip_of_a_sharp_peak_that_is_read_short_accuses_nobody():
    x, true = np.arange(120.0), np.where(np.arange(120) == 60, 90.0, 20 + np.arange(120) / 10)
    table = pd.DataFrame({"Year": x, "North": true})
    drawn = [chart({"North": np.where(x == 60, tip, true).tolist()}, x.tolist(), "line") for tip in (86.5, 70, 110)]
    assert [check(one, table).verdict for one in drawn] == ["supported", "inconclusive", "contradicted"]


def test_a_value_changed_on_the_flank_of_a_steep_line_is_not_supported():
    x = np.arange(140.0)
    true = 50 + 40 * np.sin(x / 2.2)
    drawn = chart({"North": true}, x.tolist(), "line")
    assert outcome(check(drawn, pd.DataFrame({"Year": x, "North": true}))) == SUPPORTED
    for at in range(60, 72):
        assert check(drawn, pd.DataFrame({"Year": x, "North": altered(true, at, 8)})).verdict != "supported"


def flat_and(other, kept, mark):
    """A level series with only the `kept` points, drawn with a whole other one."""
    whole = chart({"South": other}, mark=mark)
    return replace(whole, series=some([20.0] * 10, kept, mark=mark, x_axis=whole.x_axis).series + whole.series)


def test_another_line_does_not_vouch_for_a_value_that_a_line_passes_by():
    table = pd.DataFrame({"Year": YEARS, "North": altered([20.0] * 10, 5, SOUTH[5] - 20), "South": SOUTH})
    assert outcome(check(flat_and(SOUTH, [0, 4, 6, 9], "line"), table)) == INCONCLUSIVE


def test_a_hidden_marker_is_noted_and_vouches_for_no_other_value():
    other = altered(SOUTH, 5, 20 - SOUTH[5])
    drawn = flat_and(other, [0, 1, 2, 3, 4, 6, 7, 8, 9], "line+marker")
    table = pd.DataFrame({"Year": YEARS, "North": 20.0, "South": other})
    verdict = check(drawn, table)
    assert outcome(verdict) == SUPPORTED and "hidden at 1 of" in verdict.notes[0]
    assert outcome(check(drawn, table.assign(North=altered([20.0] * 10, 5, 10)))) == INCONCLUSIVE


def test_a_scatter_s_point_that_may_be_drawn_under_another_is_not_supported():
    table = pd.DataFrame({"Year": [*YEARS, 2015], "North": [*NORTH, NORTH[5] + 10]})
    assert outcome(check(chart({"North": NORTH}, mark="scatter"), table)) == INCONCLUSIVE


@pytest.mark.parametrize("code", ["unexplained_ink", "unexplained_stroke", "unexplained_markers"])
def test_ink_that_was_not_read_is_never_vouched_for(code):
    drawn = with_series(doubted(chart()), doubts=(Doubt(code, "something belongs to no series"),))
    assert outcome(check(drawn, TABLE)) == outcome(check(drawn)) == INCONCLUSIVE


def test_a_person_s_numbers_do_not_vouch_for_the_picture():
    verdict = check(replace(doubted(chart(), BY_A_PERSON), reader="person"), TABLE)
    assert outcome(verdict) == INCONCLUSIVE and "A person edited" in verdict.reasons[0]
    assert "A person edited" in verdict.to_html()


def test_the_largest_bar_left_out():
    towns = pd.DataFrame({"town": ["Oslo", "Rome", "Bern", "Riga", "Both"], "Sales": [20, 95, 30, 40, 185]})

    def without(*rows):
        kept = towns.drop([*rows, 4])
        return outcome(check(chart({1: kept.Sales.tolist()}, kept.town.tolist(), "bar"), towns))

    assert (without(), without(0), without(1)) == (SUPPORTED, SUPPORTED, ("misleading", {"points_omitted"}))
    spike = altered(np.divide(NORTH, 2), 6, 60)
    assert outcome(check(some(spike, [0, 1, 2, 3, 4, 5, 7, 8, 9], mark="bar"), north(spike))) == (
        "misleading",
        {"points_omitted"},
    )
    assert outcome(check(some(NORTH, range(8), mark="bar"), north(NORTH))) == ("misleading", {"cherry_picked_range"})


@pytest.mark.parametrize("mark", ["line+marker", "line", "area"])
@pytest.mark.parametrize("values", [NORTH, SOUTH], ids=["fall", "rise"])
def test_a_sharp_final_turn_left_out(values, mark):
    drawn = some(values, range(9), mark=mark)
    verdict = check(drawn, north([*values[:9], 45]) if values is NORTH else north([*values[:9], 55]))
    assert outcome(verdict) == ("misleading", {"cherry_picked_range"}) and "sharp final" in verdict.findings[0].message
    assert (
        outcome(check(drawn, north([*values[:9], values[8] - 4]))) == outcome(check(drawn, north(values))) == SUPPORTED
    )


def test_the_unread_end_of_a_doubted_series_is_not_vouched_for():
    drawn = some(NORTH, range(7), x_axis=axis("Year", [2009.0, 2020.0]))
    assert outcome(check(drawn, north(NORTH))) == SUPPORTED
    assert outcome(check(doubted(drawn), north(NORTH))) == INCONCLUSIVE


def test_where_nothing_agrees_it_may_be_the_wrong_table():
    verdict = check(chart(), TABLE.assign(North=TABLE.North + 7, South=TABLE.South + 7))
    assert "wrong table" in verdict.summary and "wrong table" in verdict.reasons[-1]
    assert "wrong table" not in check(chart(), TABLE.assign(North=TABLE.North + 7)).to_json()


def test_a_file_that_ends_within_its_last_number_accuses_nobody():
    text = north(NORTH).to_csv(index=False).removesuffix("1.0\n")
    assert outcome(check(chart({"North": NORTH}), Table(text.encode()))) == INCONCLUSIVE
    assert check(chart({"North": NORTH}), Table(f"{text}\n".encode())).verdict == "contradicted"


@pytest.mark.parametrize("mark", [*MARKS, "area"])
def test_every_value_that_differs_is_listed_with_its_place(mark):
    drawn = chart({"North": altered(altered(NORTH, 2, 12), 6, -10)}, mark=mark)
    listed = check(drawn, north(NORTH)).to_dict()["differences"]
    assert [(one["x"], one["drawn"], one["source"]) for one in listed] == [(2012, 36.25, 24.25), (2016, 56, 66)]
    for key, pictured in (("pixel", drawn), ("source_pixel", chart({"North": NORTH}))):
        np.testing.assert_allclose([one[key] for one in listed], pictured.series[0].pixels[[2, 6]], atol=0.1)
