import io
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from inputs.samples import image_of, saved
from matplotlib.figure import Figure

from benchmarks.bad_files import drawn, embedded
from vizextract import InputError, extract

BLACK = saved(np.zeros((8, 8), np.uint8))
RAIN = [10, 25, 20, 45, 60]


@pytest.fixture(autouse=True)
def no_installed_fonts(monkeypatch, tmp_path_factory):
    settings = tmp_path_factory.mktemp("fonts") / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{settings.parent}</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(settings))


def by_matplotlib():
    figure = Figure()
    figure.subplots(subplot_kw={"title": "Rain by year", "xlabel": "Year"}).plot(range(1, 6), RAIN, "o-")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(file := io.BytesIO(), format="svg")
    return file.getvalue()


def by_gnuplot():
    script = "set term svg; set title 'Rain by year'; set xlabel 'Year'; plot [0:6][0:70] '-' with lp pt 7 notitle\n"
    script += "".join(f"{year} {rain}\n" for year, rain in enumerate(RAIN, 1))
    return subprocess.run(["gnuplot"], input=f"{script}e\n".encode(), capture_output=True, check=True).stdout


def by_vega():
    return (Path(__file__).parent / "data" / "vega.svg").read_bytes()


@pytest.mark.parametrize("draw", [by_matplotlib, by_gnuplot, by_vega])
def test_charts_with_real_text_are_read_without_any_installed_font(draw):
    [chart] = extract(draw()).charts
    assert (chart.title, chart.x_axis.label) == ("Rain by year", "Year")
    assert [y for _, y in chart.series[0].points] == pytest.approx(RAIN, abs=1.5)


@pytest.mark.parametrize(
    "font",
    ["", "font-family: Nonesuch", "font-family: monospace", "font-family: cursive", "font: bold 40px 'No Such', serif"],
)
def test_text_is_drawn_whatever_font_a_style_sheet_names(font):
    assert image_of(drawn(f'<style>.a {{ {font} }}</style><text class="a" y="50">123</text>')).min() == 0


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbf<?xml version="1.0"?>\n<!--' + b"<html> " * 2000 + b"-->" + drawn(embedded(BLACK)),
        b'<!DOCTYPE svg [<!ENTITY side "100">]>' + drawn('<rect width="&side;" height="&side;"/>'),
        b'<svg viewBox="0 0 9 9" width="100%"><rect width="9" height="9"/></svg>',
    ],
    ids=["long licence and embedded image", "entities", "copied from a web page"],
)
def test_svgs_are_read_as_programs_save_them(content):
    assert not image_of(content).any()


def test_no_outside_file_or_address_is_loaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"a.png": BLACK, "#a.png": BLACK, "a.txt": b"SECRET", "a.css": b"rect {fill: red}"}.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "a.svg").write_bytes(drawn('<rect id="a" width="99" height="99"/>'))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        links = ["a.png", "#a.png", tmp_path / "a.png", (tmp_path / "a.png").as_uri(), "a.svg", f"{address}/a.png"]
        links.append(
            f"data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Cimage href='{links[2]}'/%3E%3C/svg%3E"
        )
        body = f'<style>@import "a.css"; @import url({address}/a.css);</style>'
        body += '<rect width="100" height="100" fill="white"/><use href="a.svg#a"/>'
        for number, link in enumerate(links):
            body += "".join(f'<image width="99" height="99" {key}="{link}"/>' for key in ("href", "xlink:href"))
            body += f'<filter id="f{number}"><feImage href="{link}"/></filter>'
            body += f'<rect width="9" height="9" fill="white" filter="url(#f{number})"/>'
        assert image_of(drawn(body)).min() == 255
        for link in (tmp_path / "a.txt", f"{address}/a.txt"):
            with suppress(InputError):
                entity = f'<!DOCTYPE svg SYSTEM "{address}/a.dtd" [<!ENTITY a SYSTEM "{link}">]>'.encode()
                assert image_of(entity + drawn('<text y="50">&a;</text>')).min() == 255
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
