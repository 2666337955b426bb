"""What a PDF or an SVG can do to a chart: hide marks, turn the page, or misstate a letter."""

import io

import numpy as np
import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject
from reading.vector.drawn import charts_of, heights

from benchmarks.bad_files import drawn, pdf, stream, text
from vizextract import InputError, extract

VALUES = [12, 31, 26, 44]


def axes(left=100, bottom=400):
    """x and y both run from 0 to 50, over 200 points."""
    ink = b"0 G 0 g 1 w %d %d 200 200 re S " % (left, bottom)
    for step in range(6):
        x, y = left + 40 * step, bottom + 40 * step
        ink += b"%d %d m %d %d l S %d %d m %d %d l S " % (x, bottom, x, bottom - 4, left, y, left - 4, y)
        ink += text(f"{10 * step:02}", x - 6, bottom - 15) + text(f"{10 * step:02}", left - 19, y - 3)
    return ink


def squares(values, left=100, paint=b"1 0 0 rg "):
    return paint + b"".join(b"%d %d 6 6 re f " % (left + 37 + 40 * n, 397 + 4 * y) for n, y in enumerate(values))


CHART = axes() + squares(VALUES)
EXTRA = squares([40, 8])


def changed(content, change):
    writer = PdfWriter(clone_from=io.BytesIO(content))
    change(writer, writer.pages[0])
    writer.write(file := io.BytesIO())
    return file.getvalue()


def entries(**values):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})


def only_series(content):
    (chart,) = charts_of(content)
    assert chart.status == "verified"
    (series,) = chart.series
    return heights(series)


@pytest.mark.parametrize(
    "hidden",
    [
        b"q 200 420 m 290 420 l 290 590 l h W n " + EXTRA + b"Q ",
        b"q 105 405 m 295 595 l 295 540 l h W n " + EXTRA + b"Q ",
        EXTRA + b"1 g 130 550 20 20 re f 170 420 20 20 re f ",
    ],
    ids=["beside a clip", "within a clip's box", "painted over"],
)
def test_markers_that_nobody_can_see_are_no_data(hidden):
    assert only_series(pdf([stream(CHART + hidden)])) == VALUES


def test_markers_in_a_hidden_layer_are_no_data_even_under_others():
    def add_layer(writer, page):
        layer = writer._add_object(entries(Type=NameObject("/OCG"), Name=TextStringObject("Draft")))
        layers = ArrayObject([layer])
        writer.root_object[NameObject("/OCProperties")] = entries(OCGs=layers, D=entries(OFF=layers))
        page["/Resources"][NameObject("/Properties")] = entries(L=layer)

    page = CHART + b"/OC /L BDC " + EXTRA + squares([12.5]) + b"EMC "
    assert only_series(changed(pdf([stream(page)]), add_layer)) == VALUES


def test_tick_labels_that_were_patched_over_are_the_new_ones():
    patch = b"1 g 70 390 25 220 re f 0 g " + b"".join(text(f"{n}", 85, 397 + 40 * n) for n in range(6))
    assert only_series(pdf([stream(CHART + patch)])) == [value / 10 for value in VALUES]


@pytest.mark.parametrize(("turn", "undo"), [(180, b"-1 0 0 -1 612 792 cm "), (90, b"0 1 -1 0 700 0 cm ")])
def test_a_page_that_is_stored_turned(turn, undo):
    assert only_series(changed(pdf([stream(undo + CHART)]), lambda _, page: page.rotate(turn))) == VALUES


@pytest.mark.parametrize("turning", [b"-1 0 0 -1 612 792 cm ", b"0 1 -1 0 700 0 cm ", b"0 -1 1 0 -200 700 cm "])
def test_a_chart_that_is_shown_turned(turning):
    assert only_series(pdf([stream(turning + CHART)])) == VALUES


@pytest.mark.parametrize("unit", [10, 0.2])
def test_a_page_with_a_unit_of_its_own(unit):
    def rescale(_, page):
        page[NameObject("/UserUnit")] = FloatObject(unit)
        page[NameObject("/MediaBox")] = ArrayObject(FloatObject(side / unit) for side in (0, 0, 612, 792))

    content = changed(pdf([stream(b"%f 0 0 %f 0 0 cm " % (1 / unit, 1 / unit) + CHART)]), rescale)
    assert only_series(content) == VALUES
    assert charts_of(content)[0].box.right == pytest.approx(306, abs=3)


def test_a_chart_in_a_stamp():
    def stamp(_, page):
        place = ArrayObject(map(FloatObject, (0, 0, 612, 792)))
        look = entries(N=page["/Resources"]["/XObject"].raw_get("/X0"))
        page[NameObject("/Annots")] = ArrayObject([entries(Subtype=NameObject("/Stamp"), Rect=place, AP=look)])

    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    form = stream(CHART, b"/Subtype/Form/BBox[0 0 612 792]" + font)
    assert only_series(changed(pdf([stream(b"")], [form]), stamp)) == VALUES


def test_the_symbol_font_is_greek_whatever_its_text_layer_says():
    def add_font(_, page):
        kind = {
            "Type": NameObject("/Font"),
            "Subtype": NameObject("/Type1"),
            "Encoding": NameObject("/WinAnsiEncoding"),
        }
        page["/Resources"]["/Font"][NameObject("/S")] = entries(BaseFont=NameObject("/Symbol"), **kind)

    label = b"0 g BT /F 10 Tf 170 365 Td (Dose \\() Tj /S 10 Tf (m) Tj /F 10 Tf (mol/L\\)) Tj ET "
    (chart,) = charts_of(changed(pdf([stream(CHART + label)]), add_font))
    assert chart.x_axis.label == "Dose (µmol/L)"


def test_a_title_with_its_letters_spaced_out():
    (chart,) = charts_of(pdf([stream(CHART + b"0 g BT /F 10 Tf 3 Tc 130 608 Td (TYPICAL GAIN) Tj ET ")]))
    assert chart.title == "TYPICAL GAIN"


def test_neighbours_on_a_dense_grid_keep_their_own_labels():
    page = b""
    for left, name in ((80, b"Gain"), (322, b"Noise")):
        page += axes(left) + b"0.3 w " + b"".join(b"%d 400 m %d 600 l S " % (x, x) for x in range(left, left + 200, 5))
        page += b"2 w %d 420 m %d 500 l %d 580 l S " % (left, left + 80, left + 200)
        page += b"BT /F 10 Tf 0 1 -1 0 %d 490 Tm (%s) Tj ET " % (left - 26, name) + text(
            f"Figure {left}.", left + 70, 360
        )
    charts = charts_of(pdf([stream(page)]))
    assert [(chart.y_axis.label, chart.status) for chart in charts] == [("Gain", "verified"), ("Noise", "verified")]
    assert [[heights(series) for series in chart.series] for chart in charts] == [[[5, 25, 45]]] * 2


def test_a_key_and_sizes_in_the_caption_go_to_their_series():
    hollow = b"0 G " + squares([40, 8, 15, 20], paint=b"").replace(b"re f", b"re S")
    caption = text("Figure 1. Smokers (open squares, n = 12) and controls (filled squares, n = 9).", 60, 360)
    (chart,) = charts_of(pdf([stream(axes() + squares(VALUES, paint=b"0 g ") + hollow + caption)]))
    assert {(one.name, one.sample_size, heights(one)[0]) for one in chart.series} == {
        ("Smokers", "12", 40),
        ("controls", "9", 12),
    }


def svg(marks, sheet=""):
    body = f'<style>{sheet}</style><path d="M20 10V80H90" fill="none" stroke="black" stroke-width=".3"/>'
    for n in range(3):
        body += f'<path d="M{20 + 35 * n} 80v1M20 {80 - 35 * n}h-1" stroke="black" stroke-width=".3"/>'
        body += f'<text font-size="3" x="{20 + 35 * n}" y="85" text-anchor="middle">{5 * n}</text>'
        body += f'<text font-size="3" x="18" y="{81 - 35 * n}" text-anchor="end">{5 * n}</text>'
    return drawn(body + marks)


@pytest.mark.parametrize(
    ("paint", "sheet", "color"),
    [
        ('stroke="var(--c, #d62728)"', "", "#d62728"),
        ('style="stroke: var(--c, red)"', ":root {--c: var(--d); --d: #1f77b4}", "#1f77b4"),
        ('class="a"', ".a {--c: rgb(0 128 0); stroke: var(--c)} .b {--c: red}", "#008000"),
        ('stroke="rgb(255 0 0 / 1)"', "", "#ff0000"),
        ('class="a"', ".a {stroke: oklch(62.8% 0.2577 29.23)}", "#ff0000"),
    ],
)
def test_colours_as_browsers_know_them(paint, sheet, color):
    (chart,) = charts_of(svg(f'<path d="M27 73L55 31L83 52" fill="none" stroke-width=".5" {paint}/>', sheet))
    assert [(series.color, heights(series)) for series in chart.series] == [(color, [1, 7, 4])]


def test_a_stroke_that_does_not_scale():
    line = '<polyline points="1,.001 5,.007 9,.004" fill="none" stroke="red" vector-effect="non-scaling-stroke"/>'
    (chart,) = charts_of(svg(f'<g transform="translate(20 80) scale(7 -7000)">{line}</g>'))
    assert np.array(chart.series[0].points) == pytest.approx(np.array([(1, 1), (5, 7), (9, 4)]), abs=0.01)


def test_a_small_svg_that_is_costly_to_draw_is_refused(monkeypatch):
    monkeypatch.setattr("vizextract.inputs.svg.document.LEAST_SECONDS", 1)
    noise = '<filter id="f">' + '<feTurbulence baseFrequency=".1" numOctaves="99"/>' * 50 + "</filter>"
    with pytest.raises(InputError, match="seconds to draw"):
        extract(drawn(noise + '<rect width="100" height="100" filter="url(#f)"/>'))
