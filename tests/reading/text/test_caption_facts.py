import pytest
from hypothesis import given
from hypothesis import strategies as st

from vizextract.reading.text.caption_facts import error_bar_meaning, figure_number, sample_size


@pytest.mark.parametrize(
    ("caption", "number"),
    [
        ("Figure 3. 20 mice", "3"), ("Fig. 4.2: Growth", "4.2"), ("FIG.12 Growth", "12"), ("FIG2", "2"),
        ("Fig3a", "3"), ("Figure S2 | Growth", "S2"), ("Figure A.1: Growth", "A.1"), ("Abbildung 2-1", "2-1"),
        ("Extended Data Fig. 7", "7"), ("", None),
    ],
)  # fmt: skip
def test_figure_numbers(caption, number):
    assert figure_number(caption) == number


@pytest.mark.parametrize(
    ("caption", "meaning"),
    [
        ("Data are mean ± SD.", "SD"),
        ("Means\u00a0±\u00a0sd", "SD"),
        ("Error bars, s.e.m.", "SEM"),
        ("Values are means ± SEs", "SEM"),
        ("Bars show the standard error of the mean (SEM).", "SEM"),
        ("Bars: std. error", "SEM"),
        ("Error bars are ±2 SE.", "2 SEM"),
        ("Whiskers show two standard deviations (SD).", "2 SD"),
        ("Error bars show 95% confidence intervals (CI).", "95% CI"),
        ("Shading is the 90% bootstrap confidence interval.", "90% CI"),
        ("Mean and CI95.", "95% CI"),
        ("Mean with CI (99%).", "99% CI"),
        ("Median and interquartile range.", "IQR"),
        ("(a) Mean ± SEM. (b) Mean ± S.D.", "SEM or SD"),
        ("SEM images of the film; scale bars, 1 µm. The mean pore size is plotted.", None),
        ("Seen by SEM. Scale bar, 1 µm.", None),
        ("Mean weight of SD rats, with bars for SEM.", "SEM"),
        ("Growth in SE Asia.", None),
    ],
)
def test_what_error_bars_are(caption, meaning):
    assert error_bar_meaning(caption) == meaning


@pytest.mark.parametrize(
    ("caption", "size"),
    [
        ("Mean (n = 6).", "6"), ("N=1,200 people", "1,200"), ("n\u2009=\u20093–5 mice", "3–5"), ("n ≥ 3", "≥ 3"),
        ("(a) n = 4; (b) n = 8; (c) n = 4", "4 or 8"), ("n = 5, 6 and 7, respectively", "5 or 6 or 7"),
        ("n = 5, 10 mg each", "5"), ("n = 6 and 20 trials", "6"), ("index n = 1.33", None), ("mean = 4", None),
    ],
)  # fmt: skip
def test_sample_sizes(caption, size):
    assert sample_size(caption) == size


@given(st.text("nN=≥ 0159,.-%±SDCIEM()"))
def test_nothing_is_stated_that_a_caption_does_not_hold(caption):
    assert all(size in caption for size in (sample_size(caption) or "").split(" or "))
    assert (figure_number(caption) or "") in caption
    assert error_bar_meaning(caption) is None or "±" in caption
