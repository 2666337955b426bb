"""`--table` and `-o`, through the commands."""

import io
import resource
import subprocess
import sys
from functools import partial

import pandas as pd
import pytest
from export.built import CHARTS, result
from export.kinds import MORE_CHARTS
from typer.testing import CliRunner

from vizextract import VizExtractError
from vizextract.cli.app import app
from vizextract.option_text import parse_shape


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def printed(outcome):
    return pd.read_csv(io.StringIO(outcome.stdout))


@pytest.fixture
def saved(tmp_path):
    def save(kind):
        result((CHARTS | MORE_CHARTS)[kind], source=f"{kind}.png").save(path := tmp_path / f"{kind}.json")
        return path

    return save


def test_without_a_file_the_table_alone_is_printed(example):
    assert list(printed(run("infer", example, "--table", "Wide", "--step", "2"))["x"]) == list(range(0, 25, 2))


def test_convert_joins_several_files_and_says_which_chart_has_no_rows(saved, tmp_path):
    outcome = run("convert", saved("line"), saved("uncalibrated"), saved("box"), "-o", tmp_path / "a.csv")
    assert outcome.exit_code == 0 and list(pd.read_csv(tmp_path / "a.csv")["file"].unique()) == ["line.png", "box.png"]
    assert "uncalibrated.png: No rows." in outcome.stderr and "--y-range" in outcome.stderr


def test_a_table_without_any_of_its_charts_is_a_failure(saved, tmp_path):
    assert run("convert", saved("uncalibrated"), "-o", tmp_path / "a.csv").exit_code == 1
    outcome = run("convert", saved("line"), "--table", "patients")
    assert outcome.exit_code == 1 and "not a survival curve" in outcome.stderr


def test_no_input_of_convert_is_overwritten_and_a_bad_one_writes_nothing(saved, tmp_path):
    before = saved("box").read_bytes()
    assert run("convert", saved("line"), saved("box"), "-o", tmp_path / "box.json").exit_code == 2
    assert run("convert", saved("line"), tmp_path / "gone.json", "-o", tmp_path / "box.json").exit_code == 2
    assert (tmp_path / "box.json").read_bytes() == before


def test_the_facts_of_a_table_come_from_the_options(saved):
    groups = printed(run("convert", saved("horizontal"), "--table", "groups", "--error-bars", "sem", "--n", "4;9;16"))
    assert list(groups["sd"].fillna(0)) == [4, 15, 0]
    patients = printed(run("convert", saved("survival"), "--table", "patients", "--at-risk", "0:8, 5:4"))
    assert (len(patients), patients["event"].sum()) == (8, 4)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("8", 8),
        (" 8, 7 9", [8, 7, 9]),
        ("1,024", 1024),
        ("120,118", [120, 118]),
        ("Rossi, 1999=8; Drug A = 7", {"Rossi, 1999": 8, "Drug A": 7}),
    ],
)
def test_sizes_as_people_type_them(text, sizes):
    assert parse_shape("groups", n=text).n == sizes


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"table": "long"}, "choose from tidy"),
        ({"n": "5"}, "--n needs --table groups or patients"),
        ({"table": "wide", "step": "0"}, "above zero"),
        ({"table": "wide", "step": "nan"}, "above zero"),
        ({"table": "wide", "step": "0,5"}, "such as 0.5"),
        ({"table": "groups", "n": "5-8"}, "--n takes"),
        ({"table": "groups", "n": "1,200"}, "one size or two"),
        ({"table": "groups", "n": "0"}, "from 1"),
        ({"table": "groups", "error_bars": "CI"}, "CI95"),
        ({"table": "patients", "at_risk": ["120,85"]}, "0:120"),
        ({"table": "patients", "at_risk": ["0:5,12:9"]}, "rise from 5 to 9"),
    ],
)
def test_a_wrong_option_names_its_cause(options, cause):
    with pytest.raises(VizExtractError, match=cause):
        parse_shape(**options)


def test_a_table_needs_a_format_that_holds_one(saved, tmp_path):
    outcome = run("convert", saved("line"), "--table", "wide", "-o", tmp_path / "a.html")
    assert outcome.exit_code == 2 and ".csv" in outcome.stderr and not (tmp_path / "a.html").exists()


def _in_a_process(root, *arguments, **options):
    command = [sys.executable, "-m", "vizextract", *map(str, arguments)]
    return subprocess.run(command, cwd=root, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("options", [["--json"], [], ["--table", "tidy"]])
def test_a_full_standard_output_is_one_line_and_exit_code_2(root, example, options):
    with open("/dev/full", "w") as full:
        outcome = _in_a_process(root, "infer", example, *options, stdout=full)
    assert (outcome.returncode, outcome.stderr) == (2, "vizextract: cannot write the output: No space left on device\n")


@pytest.mark.parametrize("kind", ["line", "spectra"])
@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.html"])
def test_a_limit_on_file_size_is_one_line_and_exit_code_2(root, saved, tmp_path, name, kind):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1024, 1024))
    outcome = _in_a_process(root, "convert", saved(kind), "-o", tmp_path / name, preexec_fn=limit)
    assert outcome.returncode == 2 and "File too large" in outcome.stderr and "Traceback" not in outcome.stderr
    assert [path.suffix for path in tmp_path.iterdir()] == [".json"]
