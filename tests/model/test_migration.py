"""`result-0.1.0.json` is what version 0.1.0 wrote for two doubtful charts."""

import json
from pathlib import Path

import pytest

from vizextract import InputError, Result
from vizextract.model.migration import code_of

OLD = json.loads((Path(__file__).parent / "result-0.1.0.json").read_text("utf-8"))


def with_chart(**changes):
    return OLD | {"charts": [OLD["charts"][0] | changes]}


def test_old_reasons_become_doubts_with_their_axis_or_series():
    bars, line = Result.from_dict(OLD).charts
    assert [(doubt.code, doubt.axis, doubt.series) for doubt in bars.doubts[:2]] == [
        ("two_ticks", "y", None),
        ("missing_mark", None, 0),
    ]
    assert [(doubt.code, doubt.axis) for doubt in line.doubts] == [("axis_unread", "y")]


def test_nothing_that_was_stored_is_lost():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    assert holds(Result.from_dict(OLD).to_dict()["charts"], OLD["charts"])


def test_a_migrated_result_is_stored_and_opened_unchanged():
    once = Result.from_dict(OLD).to_dict()
    assert Result.from_json(json.dumps(once)).to_dict() == once


def test_a_reason_in_other_words_is_kept():
    [chart] = Result.from_dict(with_chart(reasons=["Ask Ann."])).charts
    assert (chart.doubts[0].code, chart.doubts[0].message) == ("other", "Ask Ann.")


@pytest.mark.parametrize(
    ("reason", "code"),
    [
        ("The legend lists 'model of the inset', but no such series was found.", "legend_entry_unused"),
        ("The x axis has the label 'no such mark', which does not fit the others.", "odd_tick_label"),
        ("The y axis has ticks that rest on the model's word alone.", "model_only"),
        ("the model does not list it", "model_disagrees"),
        ("A person has gone over it; only the reader's own check makes a chart verified.", "edited"),
    ],
)
def test_quoted_text_does_not_change_a_code(reason, code):
    assert code_of(reason) == code


@pytest.mark.parametrize("changes", [{"reasons": 3}, {"reasons": [3]}, {"doubts": "none"}, {"doubts": [{"code": 1}]}])
def test_malformed_doubts_are_refused(changes):
    with pytest.raises(InputError, match="not a valid result"):
        Result.from_dict(with_chart(**changes))
