import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from relations.built import chart_of, series_of
from typer.testing import CliRunner

from benchmarks.bad_files import pdf, stream
from vizextract import Hints, Range, Result, VizExtractError
from vizextract.cli.app import app
from vizextract.cli.terminal import print_result
from vizextract.inputs.documents import MOST_PAGES
from vizextract.option_text import parse_hints, parse_pages

SAVED = Path(__file__).parent / "export" / "schema-1.json"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)


def infer(*arguments, stdin=None):
    return run("infer", *arguments, stdin=stdin)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_table_names_each_series_and_its_relation(example):
    result = infer(example)
    rows = {line.split()[0]: line for line in reversed(result.stdout.splitlines()) if line.strip()}
    assert result.exit_code == 0
    assert "Seedling growth" in rows["title:"]
    assert "increasing" in rows["Sunlight"] and "decreasing" in rows["Dark"]


def test_an_unnamed_series_goes_by_its_number(capsys):
    print_result(Result("a.png", (chart_of(series_of([1, 2], [1, 2], "up"), series_of([1, 2], [2, 1], None)),)))
    assert re.search(r"Series 2 .* decreasing", capsys.readouterr().out)


def test_an_engine_is_named_in_any_letter_case(tmp_path):
    assert "no images" in infer(tmp_path, "--ocr", "PPOCR").stderr


def test_json_has_the_documented_keys(example):
    (record,) = records(infer(example, "--json"))
    (chart,) = record["charts"]
    assert (record["source"], record["error"]) == (str(example), None)
    assert set(chart) >= {"page", "box", "status", "reasons", "title", "x_axis", "y_axis", "series"}
    assert set(chart["series"][0]) >= {
        "name",
        "mark",
        "color",
        "relation",
        "spearman",
        "confidence",
        "points",
        "status",
    }


def test_bad_files_get_a_line_each_and_the_rest_are_done(tmp_path, example):
    (tmp_path / "empty.png").touch()
    (tmp_path / "cut.png").write_bytes(example.read_bytes()[:2000])
    result = infer(tmp_path / "missing.png", tmp_path / "empty.png", example, tmp_path / "cut.png", "--json")
    assert result.exit_code == 1
    assert [(bool(record["error"]), len(record["charts"])) for record in records(result)] == [
        (1, 0),
        (1, 0),
        (0, 1),
        (1, 0),
    ]
    assert len(result.stderr.splitlines()) == 3 + 1  # and the summary


def test_folders_are_searched_by_content_and_skip_other_files(tmp_path):
    (tmp_path / "deeper").mkdir()
    (tmp_path / "notes.txt").write_text("not an image")
    for name in ("B.PNG", "deeper/no-suffix", "B.overlay.png"):
        Image.new("RGB", (40, 30), "white").save(tmp_path / name, "PNG")
    result = infer(tmp_path, "--json")
    assert result.exit_code == 0
    assert [record["source"] for record in records(result)] == [
        str(tmp_path / "B.PNG"),
        str(tmp_path / "deeper/no-suffix"),
    ]


@pytest.mark.parametrize("options", [[], ["--overlay", "one.png"]])
def test_a_folder_without_images_is_an_error(tmp_path, options):
    result = infer(tmp_path, *options)
    assert (result.exit_code, "no images" in result.stderr) == (1, True)


def test_names_are_shown_as_text(tmp_path):
    Image.new("RGB", (40, 30), "white").save(tmp_path / "[red]\x1b[2J.png")
    output = infer(tmp_path).stdout
    assert "[red]\\x1b[2J.png: no chart found" in output


def test_overlays_of_files_with_one_name_are_all_kept(tmp_path, example):
    shutil.copy(example, tmp_path / "growth.png")
    assert infer(example, tmp_path / "growth.png", "--overlay", tmp_path / "out").exit_code == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"growth.overlay.png", "growth-2.overlay.png"}


def test_an_overlay_never_replaces_its_input(tmp_path, example):
    copy = shutil.copy(example, tmp_path / "chart.png")
    result = infer(copy, "--overlay", copy)
    assert (result.exit_code, copy.read_bytes()) == (2, example.read_bytes())


@pytest.mark.parametrize("others", [1, 2])
def test_an_overlay_never_replaces_the_first_file_of_a_glob(tmp_path, example, others):
    first, *rest = (shutil.copy(example, tmp_path / f"{name}.png") for name in range(1 + others))
    result = infer("--overlay", first, *rest)
    assert (result.exit_code, first.read_bytes()) == (2, example.read_bytes())
    assert "not an overlay" in result.stderr


def test_an_overlay_replaces_an_earlier_one_but_no_other_file_of_its_name(tmp_path, example):
    assert [infer(example, "--overlay", tmp_path).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "growth.overlay.png").write_text("mine")
    assert infer(example, "--overlay", tmp_path).exit_code == 2
    assert (tmp_path / "growth.overlay.png").read_text() == "mine"


def test_hints_take_plain_pairs_and_known_kinds():
    hints = Hints(x=("2020-01-01", "2021-01-01"), y=(0, 1), kind="bars")
    assert (hints.x.scale, hints.y, Hints(y=[1, 10, "log"]).y) == ("date", Range(0, 1), Range(1, 10, "log"))
    for wrong in ({"y": (1,)}, {"y": 5}, {"x": "01"}, {"y": (1, 1)}, {"kind": "polar"}):
        with pytest.raises(VizExtractError):
            Hints(**wrong)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--models", "nowhere", "nowhere"),
        ("--language", "deu", "tesseract"),
        ("--kind", "polar", "heatmap"),
        ("--pages", "3-2", "--pages"),
        ("--pages", "0", "--pages"),
        ("--pages", "", "--pages"),
        ("--region", "1,2,3", "four numbers"),
        ("--x-range", "0,5,1,5", "two values"),
        ("--y-range", "0,10,log", "above zero"),
        ("--calibration", "nowhere.json", "No such file"),
        ("-o", "table.txt", ".csv"),
        ("--overlay", "found.jpg", ".png"),
    ],
)
def test_bad_options_stop_with_one_line(example, option, value, cause):
    result = infer(example, option, value)
    assert result.exit_code == 2
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("text", ["2,5-7", " 2, 5 – 7,", "2 5 6 7", "5-7;2;6"])
def test_pages_are_taken_as_people_type_them(text):
    assert parse_pages(text) == {2, 5, 6, 7}


@given(st.lists(st.tuples(st.integers(1, 2 * MOST_PAGES), st.integers(0, 9)), min_size=1))
def test_pages_are_all_those_of_the_ranges_that_a_document_can_have(ranges):
    text = ",".join(f"{first}-{first + more}" for first, more in ranges)
    meant = {first + step for first, more in ranges for step in range(more + 1)}
    assert parse_pages(text) == {page for page in meant if page <= MOST_PAGES}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("−5, 1e2", Range(-5, 100)),
        ("[1 1000] LOG", Range(1, 1000, "log")),
        ("2020/01,2021/06/30", Range("2020-01-01", "2021-06-30", "date")),
        ("2020-01-01 06:00, 2020-01-02", Range("2020-01-01T06:00", "2020-01-02", "date")),
    ],
)
def test_ranges_are_taken_as_people_type_them(text, meant):
    given = parse_hints(None, None, text, None, None, None).x
    assert (given.scale, given.levels) == (meant.scale, meant.levels)


def test_pages_selects_and_a_bad_page_fails_alone(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf([stream(b""), b"7", stream(b"")]))
    assert infer(path, "--pages", "1,3-").exit_code == 0
    result = infer(path)
    assert (result.exit_code, "a.pdf: page 2: " in result.stderr) == (1, True)


def test_standard_input_goes_to_a_project_and_on_to_a_table(tmp_path, example):
    [record] = records(infer("-", "--json", "-o", tmp_path / "a.tar", stdin=example.read_bytes()))
    assert run("convert", tmp_path / "a.tar", "-o", tmp_path / "a.csv").exit_code == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8").splitlines()))
    read = [y for series in record["charts"][0]["series"] for _, y in series["points"]]
    assert record["source"] == "-" and read and [float(row["y"]) for row in rows] == pytest.approx(read)


def test_nothing_read_leaves_an_earlier_output_alone(tmp_path):
    (path := tmp_path / "a.xlsx").write_text("earlier")
    assert (infer("-", "-o", path, stdin=b"").exit_code, path.read_text()) == (1, "earlier")


def test_convert_prints_json_and_never_replaces_its_input(tmp_path):
    copy = shutil.copy(SAVED, tmp_path / "a.json")
    assert len(records(run("convert", copy))[0]["charts"]) == 4
    result = run("convert", copy, "-o", tmp_path / "." / "a.json")
    assert (result.exit_code, "overwrite an input" in result.stderr) == (2, True)
    assert copy.read_bytes() == SAVED.read_bytes()


def test_verbose_logs_each_stage_beside_clean_json(root, example):
    command = [sys.executable, "-m", "vizextract", "infer", example, example, "--json", "--verbose"]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    assert {"layout", "marks", "axes", "series", "status"} <= {line.split(":")[0] for line in run.stderr.splitlines()}
    assert all(json.loads(line)["charts"] for line in run.stdout.splitlines())
