import base64
import io
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
from export.built import CHARTS, PIXELS, chart, result, series
from PIL import Image

from vizextract import Result, save
from vizextract.export import report
from vizextract.geometry import Box
from vizextract.model.doubts import Doubt
from vizextract.overlay import LONGEST_SIDE, SERIES_COLORS, draw_overlay

HOSTILE = '<script>alert("x")</script>\udcff\n'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.badges, self.text = set(), [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [link for key, link in attributes if key in ("src", "href")]
        self.badges += [words[6:] for key, words in attributes if key == "class" and words.startswith("badge")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_self_contained_and_puts_doubts_first(tmp_path):
    doubted = replace(
        chart(series(name=HOSTILE)),
        status="review",
        own_doubts=(Doubt("other", HOSTILE),),
        title=HOSTILE,
        caption=HOSTILE,
    )
    results = [result(), result(CHARTS["errors"], CHARTS["uncalibrated"], doubted), Result(HOSTILE, (), HOSTILE)]
    save(results, tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert page.badges == ["review", "uncalibrated", "failed", "verified", "no chart"] * 2  # the key, and the charts
    assert "script" not in page.tags and page.text.count('<script>alert("x")') == 9 and "error bars: SD" in page.text
    images = [Image.open(io.BytesIO(base64.b64decode(link.partition("base64,")[2]))) for link in page.links]
    assert [image.format for image in images] == ["JPEG", "JPEG", "PNG", "JPEG", "JPEG", "JPEG", "JPEG", "PNG"]


def test_the_report_holds_the_values_and_explains_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_VALUES", 2)
    result(CHARTS["box"]).save(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "".join(f"<td>{cell}</td>" for cell in ("A", "Oak", 10.0, 2.0, 18.0, 5.0, 12.0)) in html
    assert "3 points, of which the first 2" in html and "redrawn and agree" in html and "the plot area" in html


def test_a_small_panel_is_cut_out_and_enlarged():
    picture = np.full((2000, 3000, 3), 255, np.uint8)
    picture[1240:1260, 2250:2270] = 0
    panel = chart(series(pixels=np.array(PIXELS) + (2000, 1000), mark="scatter"))
    panel = replace(
        panel, box=Box(2000, 1000, 2600, 1400), layout=replace(panel.layout, area=Box(2100, 1050, 2500, 1350))
    )
    image, overlay = report.as_found(picture, panel).values()
    spot = (round((260 + 24) * 900 / 648), round((250 + 24) * 900 / 648))
    assert image.width == 900 and image.getpixel(spot) == (0, 0, 0)
    assert "#" + bytes(overlay.getpixel(spot)).hex() == SERIES_COLORS[0]


def test_a_notebook_shows_the_numbers_when_the_image_is_gone(tmp_path):
    page = Page(Result(str(tmp_path / "gone.png"), (CHARTS["line"],))._repr_html_())
    assert len(page.links) == 1 and "The image cannot be shown: No such file" in page.text


def test_an_overlay_marks_the_points_of_every_kind_of_chart():
    for name, drawn in CHARTS.items():
        sheet = draw_overlay(np.full((400, 600, 3), 255, np.uint8), [drawn])
        for x, y in drawn.series[-1].pixels * 1.5 if drawn.series and name != "line" else ():
            near = sheet.crop((x - 2, y - 2, x + 2, y + 2)).getcolors()
            assert {"#" + bytes(color).hex() for _, color in near} & set(SERIES_COLORS), name


def test_the_overlay_of_a_large_image_is_shrunk_so_that_its_marks_show():
    assert draw_overlay(np.zeros((100, 4000, 3), np.uint8), [CHARTS["line"]]).width == LONGEST_SIDE
