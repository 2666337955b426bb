import json
import shutil

import pytest
from PIL import Image
from typer.testing import CliRunner

from vizextract.cli.app import app


def infer(*arguments):
    return CliRunner().invoke(app, ["infer", *map(str, arguments)], catch_exceptions=False)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_table_names_each_series_and_its_relation(example):
    result = infer(example)
    rows = {line.split()[0]: line for line in result.stdout.splitlines() if line.strip()}
    assert result.exit_code == 0
    assert "Seedling growth" in rows["title:"]
    assert "increasing" in rows["Sunlight"] and "decreasing" in rows["Dark"]


def test_json_has_the_documented_keys(example):
    (record,) = records(infer(example, "--json"))
    (chart,) = record["charts"]
    assert (record["source"], record["error"]) == (str(example), None)
    assert set(chart) == {"page", "box", "status", "reasons", "title", "x_axis", "y_axis", "series"}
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
    assert len(result.stderr.splitlines()) == 3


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


def test_a_folder_without_images_is_an_error(tmp_path):
    result = infer(tmp_path)
    assert (result.exit_code, "no images" in result.stderr) == (1, True)


def test_names_are_shown_as_text(tmp_path):
    Image.new("RGB", (40, 30), "white").save(tmp_path / "[red]\x1b[2J.png")
    output = infer(tmp_path).stdout
    assert "[red]\\x1b[2J.png: no line, scatter or bar chart found" in output


def test_overlays_of_files_with_one_name_are_all_kept(tmp_path, example):
    shutil.copy(example, tmp_path / "growth.png")
    assert infer(example, tmp_path / "growth.png", "--overlay", tmp_path / "out").exit_code == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"growth.overlay.png", "growth-2.overlay.png"}


def test_an_overlay_never_replaces_its_input(tmp_path, example):
    copy = shutil.copy(example, tmp_path / "chart.png")
    result = infer(copy, "--overlay", copy)
    assert (result.exit_code, copy.read_bytes()) == (2, example.read_bytes())


@pytest.mark.parametrize(
    ("option", "value", "cause"), [("--models", "nowhere", "facets.onnx"), ("--language", "deu", "tesseract")]
)
def test_bad_options_stop_with_one_line(example, option, value, cause):
    result = infer(example, option, value)
    assert result.exit_code == 2
    assert cause in result.stderr and len(result.stderr.splitlines()) == 1
