import json
import runpy
import shutil

import pytest
from relations.built import chart_of, series_of
from typer.testing import CliRunner

from data_gen.__main__ import main as generate_into
from vizextract import Result, VizExtractError, save
from vizextract.cli.app import app
from vizextract.evaluation.folder import images_in, saved_results

HOSTILE = "<script>\x1b[31m"


def evaluate(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)])


@pytest.fixture
def folder(tmp_path, example):
    """The example twice: with its truth, and with one that it does not show."""
    facts = runpy.run_path(example.with_name("draw_growth.py"))
    series = [
        {"name": name, "points": list(zip(facts["DAYS"], y, strict=True))} for name, y in facts["HEIGHTS"].items()
    ]
    truths = {
        "good": {"tags": ["line"], "x_label": "Time (days)", "y_label": "Height (cm)", "series": series},
        "bad": {"tags": ["line", HOSTILE], "series": [{"name": HOSTILE, "points": [[100, 1], [200, 2]]}]},
    }
    (folder := tmp_path / "charts").mkdir()
    for name, truth in truths.items():
        shutil.copy(example, folder / f"{name}.png")
        (folder / f"{name}.json").write_text(json.dumps(truth), "utf-8-sig")
    return folder


def test_a_folder_is_read_and_scored_and_a_damaged_image_counts_as_wrong(folder, example):
    (folder / "bad.png").write_bytes(b"half a file")
    shutil.copy(example, folder / "untold.png")
    run = evaluate(folder, "--json", "--jobs", 1, "--gallery", folder / "worst.html")
    report = json.loads(run.stdout)
    assert run.exit_code == 1 and "bad.png" in run.stderr and "1 file(s) without a truth" in run.stderr
    assert (report["charts"], report["metrics"]["axis"], report["metrics"]["series"]) == (2, 1, 0.5)
    assert report["tags"][HOSTILE]["metrics"]["point_f1"] == 0 < 0.9 < report["files"][1]["metrics"]["point_f1"]
    assert report["worst"][0] == str(folder / "bad.png") and "failed" in (folder / "worst.html").read_text("utf-8")


def test_saved_results_are_scored_by_tag_with_a_gallery(folder, tmp_path):
    chart = chart_of(series_of([0, 24], [6, 30], "Sunlight"))
    save([Result(f"elsewhere/{name}.png", (chart,)) for name in ("good", "bad")], saved := tmp_path / "saved.jsonl")
    run = evaluate(folder, "--results", saved, "--by-tag", "--gallery", tmp_path / "worst.html", "--worst", 1)
    rows = [line.split() for line in run.stdout.splitlines()]
    assert run.exit_code == 0 and ["Series", "16.7%", "2"] in rows and "\x1b" not in run.stdout
    assert ["line", "2", "0.0%", "16.7%"] in [row[:4] for row in rows]
    page = (tmp_path / "worst.html").read_text("utf-8")
    assert page.count("<section>") == 1 and page.count("<img") == 3 and "bad.png" in page and "<script>" not in page


def test_saved_results_of_one_name_are_told_apart_by_their_folders():
    saved = [Result(source, (), source) for source in ("old/b/1.png", "old\\a\\1.png", "old/c/1.png")]
    results = saved_results(["a/1.png", "b/1.png", "a/2.png"], saved)
    assert [result.error for result in results] == ["old\\a\\1.png", "old/b/1.png", "it has no saved result"]
    for images, message in ((["d/1.png"], "do not tell them apart"), (["2.png"], "none of the saved")):
        with pytest.raises(VizExtractError, match=message):
            saved_results(images, saved)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "not a folder"),
        (["empty"], "no image with a truth"),
        (["charts", "--gallery", "charts/good.png"], ".html"),
        (["charts", "--results", "x.jsonl", "--models", "runs"], "would do nothing"),
        (["charts", "--models", "empty"], "incomplete"),
        (["charts"], "bad.json: not JSON"),
    ],
)
def test_bad_input_gets_one_line(folder, monkeypatch, arguments, message):
    monkeypatch.chdir(folder.parent)
    (folder.parent / "empty").mkdir()
    (folder / "bad.json").write_text("{")
    run = evaluate(*arguments)
    assert run.exit_code == 2 and message in run.stderr and run.stderr.count("\n") == 1


def test_the_generator_writes_truths_that_can_be_scored(tmp_path):
    generate_into([str(tmp_path), "--count", "6", "--set", "x_scale=date,category,log"])
    assert len(images_in(tmp_path)[0]) == 6
