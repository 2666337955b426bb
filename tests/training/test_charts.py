import json
import runpy
from itertools import islice
from random import Random

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from data_gen.__main__ import main as generate_into
from data_gen.settings import Settings
from training.labelled import labelled_in, load
from training.stream import Charts
from training.tasks import TASKS
from vizextract import InputError
from vizextract.evaluation.truth import Truth
from vizextract.geometry import sample


@pytest.fixture(scope="module")
def labeller(root):
    return runpy.run_path(root / "examples" / "label_charts.py")


def test_validation_charts_are_never_trained_on(monkeypatch):
    monkeypatch.setattr("training.stream.load", lambda path: path)
    monkeypatch.setattr(Settings, "figure", lambda self, seed, fonts: seed)
    for charts in (Charts(files=tuple(range(25))), Charts(settings=Settings({"dark": [True]}))):
        kept, learned = (set(islice(charts.figures(TASKS["marks"], Random(0), held), 200)) for held in (True, False))
        assert kept and len(learned) > 20 and not kept & learned


def test_a_configuration_gives_values_lists_and_ranges(tmp_path):
    (file := tmp_path / "style.toml").write_text('dark = true\nkind = ["bar", "line"]\nseries = "2..3"\nzoom = 2')
    drawn = [Settings.parse(file, ["zoom=0.5..0.6"]).fixed(seed) for seed in range(30)]
    assert [{one[name] for one in drawn} for name in ("dark", "kind", "series")] == [{True}, {"bar", "line"}, {2, 3}]
    assert all(0.5 <= one["zoom"] <= 0.6 for one in drawn)


def test_the_generator_s_files_are_labelled_charts(tmp_path):
    generate_into([str(tmp_path), "--count", "3", "--set", "content=chart", "area=250000"])
    for seed, path in enumerate(labelled_in(tmp_path, TASKS["facets"].needs)):
        figure = Settings.parse(None, ["content=chart", "area=250000"]).figure(seed, None)
        loaded, drawn = load(path).labels, [ink for ink in figure.labels.inks if len(ink.points)]
        assert [text.role for text in loaded.texts] == [text.role for text in figure.labels.texts]
        assert [(ink.kind, ink.style) for ink in loaded.inks] == [(ink.kind, ink.style) for ink in drawn]
        assert np.allclose(loaded.inks[0].points, drawn[0].points, atol=0.01)


def test_the_example_script_labels_marks_where_they_are(labeller, tmp_path):
    axes = Figure(layout="tight", dpi=200).subplots()
    axes.bar([1, 2], [3, -1], color="C0", label="bars")
    axes.scatter([3, 4], [2, 1], 90, color="C1", label="dots")
    axes.plot([5, 6], [0, 2], "C2", linewidth=4, label="line")
    axes.legend()
    labeller["save"](axes, tmp_path / "a.png")
    figure = load(tmp_path / "a.png", TASKS["facets"].needs)
    for ink in (ink for ink in figure.labels.inks if ink.kind != "cover"):
        places = {"marker": ink.points, "line": ink.points.mean(axis=0)[None]}.get(ink.kind, ink.points.mean(axis=1))
        color = to_rgb({"marker": "C1", "line": "C2"}.get(ink.kind, "C0"))
        assert abs(sample(figure.image, places) / 255 - color).max() < 0.05
    assert len({ink.look for ink in figure.labels.inks}) == 4 and len(figure.labels.swatches) == 3
    assert {series.mark for series in Truth.read(tmp_path / "a.json").series} == {"line", "scatter", "bar"}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"format": 2}, "format 2"),
        ({}, "needs the labels inks"),
        ({"inks": [{"kind": "blob"}]}, "kind cannot be"),
        ({"inks": [{"kind": "marker", "points": [[1, 2]]}]}, "needs its size"),
        ({"inks": [{"kind": "marker", "size": 9, "points": [1, 2]}]}, "must be pixels"),
        ({"inks": [{"kind": "line", "size": 2, "points": [[1, 2], [1e9, 2]]}]}, "must be pixels"),
        ({"inks": [], "texts": [{"quad": [0, 0, 9, 9], "role": "name"}]}, "role cannot be"),
        ({"inks": [{"kind": "bar"}]}, "'points' is missing"),
    ],
)
def test_faulty_labels_are_named(tmp_path, example, labels, message):
    (tmp_path / "a.png").write_bytes(example.read_bytes())
    (tmp_path / "a.json").write_text(json.dumps({"labels": labels}))
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        load(tmp_path / "a.png", ("inks",))
