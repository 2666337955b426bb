import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb

from data_gen import generate
from data_gen.__main__ import main
from data_gen.styles import STYLES
from vizextract.geometry import sample
from vizextract.reading.layout.maps import Role


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_a_seed_gives_one_figure_with_a_truth_for_each_plot_area(seed):
    first, second = generate(seed), generate(seed)
    assert np.array_equal(first.image, second.image)
    assert first.labels.charts == second.labels.charts
    pies = sum(region.kind == "pie" for region in first.labels.regions)
    assert len(first.labels.charts) == len(first.labels.areas) + pies


@pytest.mark.parametrize("style", STYLES)
def test_fixed_attributes_are_kept(style):
    (truth,) = generate(
        1, style=style, content="chart", kind="scatter", series=8, y_scale="log", mixed=False
    ).labels.charts
    assert [series["mark"] for series in truth["series"]] == ["scatter"] * 8
    assert truth["y_scale"] == "log"


def test_labels_say_where_things_are_drawn():
    clean = dict(content="chart", jpeg=0, blur=0.0, scan=False, zoom=0.8, opacity=1.0, hollow="none", notes=0)
    figure = generate(2, kind="scatter", series=1, points=6, shapes="o", marker_size=12.0, legend="none", **clean)
    (series,), (ink,) = figure.labels.charts[0]["series"], [i for i in figure.labels.inks if i.kind == "marker"]
    assert np.abs(sample(figure.image, ink.points) / 255 - to_rgb(series["color"])).max() < 0.02
    assert len(figure.labels.y_ticks) == sum(text.role == Role.Y_TICK for text in figure.labels.texts) > 1


def test_the_multiplier_of_horizontal_bars_stands_at_its_own_axis():
    fixed = dict(content="chart", kind="bar", horizontal=True, x_scale="linear", value_axis=False)
    labels = [generate(seed, **fixed).labels for seed in range(40, 140)]
    places = [(t.quad[0, 1], one.areas[0][0, 1]) for one in labels for t in one.texts if t.role == Role.MULTIPLIER]
    assert places and all(text < top for text, top in places)


def test_panels_and_non_charts():
    assert len(generate(0, content="panels", shared=True).labels.areas) >= 2
    assert generate(0, content="other").labels.areas == []


@pytest.mark.parametrize("fixed", [{"colour": "red"}, {"kind": "pie"}, {"style": "crayon"}, {"series": 0}])
def test_a_wrong_attribute_is_named(fixed):
    with pytest.raises(ValueError, match=next(iter(fixed))):
        generate(0, **fixed)


def test_the_command_writes_images_with_their_truth(tmp_path):
    main([str(tmp_path), "--count", "2", "--set", "content=chart", "kind=bar", "series=3", "stacked=true"])
    truths = [json.loads(path.with_suffix(".json").read_text()) for path in tmp_path.glob("*.png")]
    assert [(len(truth["series"]), truth["spec"]["stacked"]) for truth in truths] == [(3, True)] * 2
