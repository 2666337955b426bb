"""The speed benchmark runs, at tiny sizes. No time is asserted."""

import re
import shutil
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import goals, interfaces, measure, samples, speed


def shape(tables):
    """The headings of some Markdown tables."""
    return re.findall(r"^(\|.*)\n\| ---", tables, re.MULTILINE)


def test_it_prints_its_tables(example, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(measure, "REPEATS", 1)
    monkeypatch.setattr(interfaces, "FORMATS", ["csv"])
    monkeypatch.setattr(samples, "FILES", 1)
    monkeypatch.setattr(samples, "ALL", {"PDF": partial(samples.thesis, pages=2, charts=1)})
    monkeypatch.setattr(samples, "SMALL_AND_LARGE", {"series": samples.eight_series})
    monkeypatch.setattr(samples, "TENFOLD", {"pixels": (samples.thumbnail, partial(samples.scan, width=400))})
    shutil.copy(example, tmp_path)
    speed.main([str(tmp_path), "--skip", "deplot"])
    printed = capsys.readouterr().out
    assert [heading.split(" | ")[0] for heading in shape(printed)] == [
        "| Measure",
        "| Reading",
        "| Export",
        "| Evaluating",
    ]
    assert len(re.findall(r"\| (?:yes|no) \|$", printed, re.MULTILINE)) == 5
    assert "| PDF | 1 |" in printed and "| series | csv |" in printed


def test_a_command_that_fails_is_not_timed():
    with pytest.raises(SystemExit, match="No such command"):
        measure.command("nothing")


@given(st.integers(1, 400))
def test_the_sample_is_spread_evenly_and_repeats_no_chart(count):
    sample = goals.spread(list(range(count)), goals.SAMPLE)
    assert len(set(sample)) == min(count, goals.SAMPLE)
    assert max(b - a for a, b in zip([0, *sample], [*sample, count], strict=True)) <= count / len(sample) + 1
