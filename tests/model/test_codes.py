import re
from dataclasses import replace

from charts import read

from vizextract.model.migration import _CODES


def test_every_code_is_documented(root):
    source = "".join(path.read_text("utf-8") for path in (root / "vizextract").rglob("*.py"))
    codes = {*re.findall(r'Doubt\(\s*"(\w+)"', source), *_CODES.values()}
    assert codes - set(re.findall(r"`(\w+)`", (root / "docs" / "doubts.md").read_text("utf-8"))) == set()


def test_each_missing_bar_has_a_doubt_at_its_place_that_follows_its_series():
    chart = read(lambda axes: axes.bar(["Oak", "Ash", "Elm", "Fir", "Yew"], [3, float("nan"), 5, float("nan"), 4]))
    missing, [series] = [doubt for doubt in chart.doubts if doubt.code == "missing_mark"], chart.series
    assert [bool(doubt.box.contains(series.pixels[at])) for doubt, at in zip(missing, (1, 3), strict=True)] == [
        True
    ] * 2
    moved = replace(chart, series=(replace(series, doubts=()), replace(series, name="Trees")))
    assert (moved.doubts[-1].series, moved.reasons[-1].startswith("Series 'Trees'")) == (1, True)
