from dataclasses import replace

import numpy as np
import pytest
from export.built import chart, result
from export.kinds import MORE_CHARTS, SHARE, STEPS, drawn
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.survival import Arm, error_of, exact_chart, exact_error, hazard_ratio, simulated
from vizextract.export.shapes.guyot import reconstruct

SURVIVAL = MORE_CHARTS["survival"]
FATES = [[2, 1], [4, 0], [6, 1], [9, 0]]


def changed(axis=SHARE, **changes):
    return chart(replace(SURVIVAL.series[0], **changes), y=axis)


def fates(frame):
    return frame[["time", "event"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("height", "axis"),
    [
        (lambda y: y, SHARE),
        (lambda y: 100 * y, SHARE),
        (lambda y: 1 - y, SHARE),
        (lambda y: 100 - 100 * y, replace(SHARE, ticks=((50.0, 80.0), (350.0, 0.0)))),
    ],
    ids=["share", "percent", "incidence", "incidence in percent"],
)
def test_a_small_trial_comes_back_exactly(table, height, axis):
    frame, said = table("patients", changed(axis, points=tuple((x, height(y)) for x, y in STEPS)))
    assert fates(frame) == FATES and set(frame["arm"]) == {"A"} and not said


def test_what_is_not_known_is_asked_for_and_what_is_assumed_is_said(table):
    frame, said = table("patients", replace(changed(at_risk=None), sample_size="8"))
    assert frame.empty and "give --at-risk, or --n" in said
    frame, said = table("patients", changed(at_risk=None), n=4)
    assert fates(frame) == FATES and "each censor mark counts as one" in said
    frame, said = table("patients", changed(at_risk=None, censored=None), n={"A": 8})
    assert (
        frame["event"].sum() == 5 and set(frame["method"]) == {"Guyot, no censoring"} and "nobody is censored" in said
    )


def test_numbers_at_risk_that_cannot_be_right_are_named(table):
    assert "rise from 4 to 7" in table("patients", changed(at_risk=((0.0, 4), (5.0, 7))))[1]
    assert "fewer than its numbers at risk" in table("patients", SURVIVAL, at_risk=[[(0, 100), (5, 99)]])[1]
    assert "given for 2 arms" in table("patients", SURVIVAL, at_risk=[[(0, 9)], [(0, 9)]])[1]


def test_a_smooth_decay_is_a_survival_curve_only_by_its_label(table):
    decay = drawn([(x, 0.8**x) for x in range(10)], 1.0, mark="line")
    assert table("patients", chart(decay, y=replace(SHARE, label="Signal")), n=50)[0].empty
    assert table("patients", chart(decay, y=SHARE), n=50)[0]["event"].sum() == round(50 * (1 - 0.8**9))


def test_the_benchmark_s_hazard_ratio_is_right():
    chance, everybody = np.random.default_rng(0), np.ones(2000, bool)
    arms = [Arm(chance.exponential(scale, 2000).round(1), everybody) for scale in (1, 2)]
    assert hazard_ratio(*arms) == pytest.approx(0.5, rel=0.08)


def test_hazard_ratios_come_back_from_exact_curves():
    trials = [simulated(seed) for seed in range(8)]
    assert max(map(exact_error, trials)) < 0.001
    assert np.median([exact_error(trial, censored=None) for trial in trials]) < 0.01


def test_hazard_ratios_survive_a_curve_that_was_smoothed_and_jittered():
    chance, errors = np.random.default_rng(0), []
    for trial in map(simulated, range(8)):
        exact, rough = exact_chart(trial), []
        for one in exact.series:
            x = np.linspace(0, one.points[-1][0], 60)
            y = np.interp(x, *np.transpose(one.points)) + chance.normal(0, 0.002, 60)
            rough.append(
                replace(one, points=tuple(zip(x.tolist(), y.tolist(), strict=True)), censored=one.censored[::3])
            )
        errors.append(error_of(trial, result(replace(exact, series=tuple(rough)))))
    assert np.median(errors) < 0.02


_TIMES = st.lists(st.integers(0, 40).map(float), max_size=12).map(sorted)


@given(_TIMES.filter(len), st.data(), _TIMES, _TIMES, st.integers(1, 300))
def test_any_curve_gives_each_patient_one_fate_within_it(times, data, marks, table_times, size):
    heights = data.draw(st.lists(st.floats(0, 1), min_size=len(times), max_size=len(times)))
    later = sorted(set(table_times) - {0})
    counts = data.draw(st.lists(st.integers(0, size), min_size=len(later), max_size=len(later)))
    at_risk = [(0.0, size), *zip(later, sorted(counts, reverse=True), strict=True)]
    patients = reconstruct(np.array(times), np.array(sorted(heights, reverse=True)), at_risk, np.array(marks))
    assert len(patients.events) + len(patients.censored) == size
    assert all(0 <= time <= max(times + marks) for time in patients.events + patients.censored)


def test_an_arm_whose_start_is_hidden_under_another_starts_with_it(table):
    hidden = drawn([(4, 0.8), (6, 0.8), (6, 0.5), (9, 0.5)], 1.0, mark="line", name="B")
    frame, said = table("patients", chart(SURVIVAL.series[0], hidden, y=SHARE), n={"B": 10})
    events = frame.query("arm == 'B' and event == 1")["time"]
    assert len(events) == 5 and 0 < events.min() < 2 and "first seen at time 4" in said
    assert table("patients", chart(hidden, y=SHARE), n=10)[0].empty


def test_a_spike_at_a_censor_mark_makes_no_events(table):
    spiked = (*STEPS[:3], (3.99, 0.75), (4.0, 0.7), (4.0, 0.8), (4.01, 0.75), *STEPS[3:])
    frame, _ = table("patients", chart(drawn(spiked, 1.0, mark="line"), y=SHARE), n=200)
    assert frame.query("event == 1 and 3 < time < 5").empty
