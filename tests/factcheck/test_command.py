import html
import json
import re
from dataclasses import replace

import charts
import numpy as np
import pandas as pd
import pytest
from factcheck.built import NORTH, SOUTH, TABLE, axis, chart, outcome, with_series
from typer.testing import CliRunner

from vizextract import Result, VizExtractError, check, check_all
from vizextract.cli.app import app
from vizextract.factcheck.findings import Difference
from vizextract.factcheck.marking import marked
from vizextract.factcheck.replot import honest_replot
from vizextract.geometry import Box


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Result("gone.png", (chart(),)).save("chart.json")
    Result("gone.pdf", (chart(page=1), chart(page=2, panel="a"), chart({"North": SOUTH}, page=2, panel="b"))).save(
        "many.json"
    )
    TABLE.to_csv("true.csv", index=False)
    TABLE.assign(North=TABLE.North + 7).to_csv("other.csv", index=False)
    TABLE[["Year", "East"]].to_csv("east.csv", index=False)
    return lambda line: CliRunner().invoke(app, ["check", *line.split()], catch_exceptions=False)


@pytest.mark.parametrize(
    "line, code, verdict",
    [
        ("chart.json true.csv", 0, "supported"),
        ("chart.json", 0, "no_findings"),
        ("chart.json other.csv", 1, "contradicted"),
        ("chart.json true.csv --expect South=increasing", 1, "contradicted"),
        ("chart.json true.csv --x year --link North=East --where Year>2000", 1, "contradicted"),
        ("chart.json east.csv", 3, "inconclusive"),
        ("many.json true.csv --page 1", 0, "supported"),
        ("many.json true.csv --page 2 --panel B", 1, "contradicted"),
    ],
)
def test_exit_codes(run, line, code, verdict):
    result = run(f"{line} --json")
    assert (result.exit_code, json.loads(result.stdout)["verdict"]) == (code, verdict)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("gone.png true.csv", "gone.png: No such file"),
        ("chart.json gone.csv", "gone.csv: No such file"),
        ("many.json true.csv --panel z", "choose one chart"),
        ("chart.json true.csv --link North", "--link takes"),
        ("chart.json --sheet 2", "needs a source"),
        ("chart.json --aggregate sum", "need a source"),
        ("chart.json true.csv --report true.csv", "must end in .html"),
    ],
)
def test_errors_are_one_line(run, line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_a_fault_of_ours_is_not_a_verdict(run, monkeypatch):
    monkeypatch.setattr("vizextract.cli.check_run.check_all", lambda *_, **__: 1 / 0)
    assert run("chart.json").exit_code == 2


def test_the_terminal_and_the_report_show_names_as_text(run, tmp_path):
    name = "<b>[red]\x1b[2J$x$"
    Result("gone.png", (chart({name: NORTH}),)).save("odd.json")
    TABLE.assign(**{name: SOUTH}).to_csv("odd.csv", index=False)
    printed, page = run("odd.json odd.csv --report out.html").stdout, (tmp_path / "out.html").read_text("utf-8")
    assert "Wrong values" in printed and "[red]" in printed and "\x1b" not in printed
    assert "&lt;b&gt;" in page and "<b>" not in page and page.count("<img") == 1


def test_the_replot_is_honest_and_shows_all_of_the_source():
    cut = axis("Sales", [10.0, 100.0], upright=True)
    drawn = chart({"North": NORTH[:4], "South": SOUTH[:4]}, ["2010", "2011", "2012", "2013"], "bar", y_axis=cut)
    verdict = check(with_series(replace(drawn, y2_axis=cut), 1, axis="y2"), TABLE)
    left, right = honest_replot(verdict, verdict.chart).axes
    assert left.get_ylim()[0] == 0
    assert (left.lines[-1].get_ydata().tolist(), right.lines[-1].get_ydata().tolist()) == (NORTH, SOUTH)
    assert left.lines[-1].get_xdata().tolist() == pytest.approx(range(10))


def test_the_example_from_its_image(example):
    verdict = check(example, example.with_suffix(".csv"), expect="Dark=decreasing")
    assert (verdict.verdict, [link.y for link in verdict.links]) == ("supported", ["Sunlight", "Shade", "Dark"])
    assert verdict.to_html().count("<img") == 2


def test_truncated_bars_from_an_image():
    def draw(axes):
        axes.bar(["Oslo", "Rome", "Bern", "Riga"], [84, 88, 93, 97])
        axes.set(ylim=(80, 100), yticks=range(80, 101, 5), ylabel="Score")

    table = pd.DataFrame({"city": ["Oslo", "Rome", "Bern", "Riga"], "score": [84, 88, 93, 97]})
    assert outcome(check(charts.picture(draw), table)) == ("misleading", {"truncated_axis"})


def test_each_chart_of_a_file_gets_a_verdict(run, tmp_path):
    result = run("many.json true.csv --json --report out.html")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["number"], line["page"], line["panel"], line["verdict"]) for line in lines] == [
        (1, 1, None, "supported"),
        (2, 2, "a", "supported"),
        (3, 2, "b", "contradicted"),
    ]
    assert result.exit_code == 1 and "2 supported, 1 contradicted" in (tmp_path / "out.html").read_text("utf-8")
    assert run("many.json true.csv --link South=South --json").stdout.count('"verdict": "inconclusive"') == 1
    with pytest.raises(VizExtractError, match="choose one chart"):
        check("many.json")


def test_pages_that_could_not_be_read_are_not_passed_over():
    verdicts = check_all(Result("gone.pdf", (chart(page=1),), "page 2: it is damaged"), TABLE)
    assert [verdict.verdict for verdict in verdicts] == ["supported", "inconclusive"]


@pytest.mark.parametrize("table", [None, TABLE, TABLE.assign(North=SOUTH), TABLE[:3]], ids=range(4))
def test_the_report_opens_with_a_sentence_and_shows_no_codes(table):
    verdict = check(chart(y_axis=axis("Sales", [0.0, 100.0] if table is None else [100.0, 0.0], upright=True)), table)
    text = re.sub(r"<style>.*</style>|<title>.*</title>|<[^>]*>", " ", verdict.to_html(), flags=re.DOTALL)
    assert html.unescape(" ".join(text.split())).startswith(f"Fact check {verdict.summary}")
    assert verdict.reliability in text and not re.search(r"[a-z]_[a-z]|\brho\b", text)


def test_a_difference_is_marked_on_the_picture():
    difference = Difference("North", "value", 2012, 30, 20, 1, (300, 200), (300, 400))
    image = np.asarray(marked(np.full((600, 900, 3), 255, np.uint8), Box(0, 0, 900, 600), [difference])).astype(int)
    red, green = (np.argwhere(image[..., own] - image[..., 1 - own] > 80) for own in (0, 1))
    assert abs(green.mean(axis=0) - (400, 300)).max() < 2 and abs(red[:, 1] - 300).max() < 40
    assert (abs(red - (200, 300)).max(axis=1) < 15).sum() > 100
