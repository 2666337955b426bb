"""Keys, panels and groups in a caption."""

import pytest

from vizextract.reading.text.caption_facts import error_bar_meaning, group_sizes, panel_fact, sample_size
from vizextract.reading.text.caption_keys import Look, keys_of

FILLED, OPEN = Look("marker", "circle", False), Look("marker", "circle", True)


@pytest.mark.parametrize(
    "caption",
    [
        "Figure 1. Plasma caffeine. ●, smokers; ○, controls.",
        "Figure 1. Plasma caffeine (●, smokers; ○, controls).",
        "Figure 1. Plasma caffeine in smokers (●) and controls (○).",
        "Figure 1. Plasma caffeine in smokers (●, n = 12) and controls (○, n = 9).",
        "Figure 1. Plasma caffeine in smokers (n = 12) (●) and in controls (n = 9) (○).",
        "Figure 1. Plasma caffeine. (●) smokers; (○) controls.",
        "Figure 1. Plasma caffeine: ● = smokers, ○ = controls.",
        "Figure 1. Plasma caffeine. ● smokers ○ controls",
        "Figure 1. Plasma caffeine of smokers (filled circles) versus controls (open circles).",
        "Figure 1. Plasma caffeine. Closed circles represent smokers and open circles represent controls.",
    ],
)
def test_the_ways_to_write_a_key(caption):
    assert keys_of(caption) == [(FILLED, "smokers"), (OPEN, "controls")]


def test_lines_bars_and_colours():
    assert keys_of("Rates in men (solid line) and women (dashed line).") == [
        (Look("line", dashed=False), "men"),
        (Look("line", dashed=True), "women"),
    ]
    assert keys_of("Open bars, saline; black bars, drug.") == [
        (Look("bar", hollow=True), "saline"),
        (Look("bar", hollow=False, color="black"), "drug"),
    ]
    assert [look.color for look, _ in keys_of("Yield of oats (red) and rye (blue).")] == ["red", "blue"]


@pytest.mark.parametrize("caption", ["", "Red blood cells in an open field.", "Least squares (n = 3).", "●"])
def test_prose_is_no_key(caption):
    assert keys_of(caption) == []


@pytest.mark.parametrize(
    "caption",
    [
        "Smokers (n = 12) and controls (n = 9).",
        "●, smokers (n = 12); ○, controls (n = 9).",
        "Smokers (●, n = 12) and controls (○, n = 9).",
        "Means of n = 12 smokers and n = 9 controls.",
        "Means ± SD (n = 12 for smokers, n = 9 for controls).",
        "Smokers and controls (n = 12 and 9, respectively).",
        "The smokers group (n = 12) against the controls (n = 9).",
    ],
)
def test_each_group_gets_its_own_size(caption):
    assert group_sizes(caption, ["controls", "smokers"]) == {"smokers": "12", "controls": "9"}


def test_one_size_after_the_last_group_is_not_only_its_own():
    assert group_sizes("Smokers and controls (n = 6).", ["controls", "smokers"]) == {}


@pytest.mark.parametrize(
    ("caption", "facts"),
    [
        ("Fig. 2. Growth. (A) Height, mean ± SD (n = 6). (B) Mass, mean ± SEM (n = 8).", ["SD", "6", "SEM", "8"]),
        ("Fig. 2. Growth. a, Height (n = 6). b, Mass (n = 8). Error bars are SD.", ["SD", "6", "SD", "8"]),
        ("Fig. 2. (A) Height, mean ± SD, n = 6. (B) Mass of one plant.", ["SD", "6", None, None]),
        ("Fig. 2. Growth. Bars show SD (A) or mean ± SEM (B). In all, n = 5.", ["SD", "5", "SEM", "5"]),
        ("Fig. 2. Height (A) and mass (B) of plants. Mean ± SD, n = 5.", ["SD", "5", "SD", "5"]),
        ("Fig. 2. Mean ± SD of height (A) and mass (B), n = 5.", ["SD", "5", "SD", "5"]),
    ],
)
def test_each_panel_gets_its_own_facts(caption, facts):
    assert [panel_fact(read, caption, letter) for letter in "AB" for read in (error_bar_meaning, sample_size)] == facts
