import json
import shutil

import pytest
from PIL import Image
from typer.testing import CliRunner

from vizextract import Result
from vizextract.cli.app import app
from vizextract.export.formats import WRITERS

LLM = ("--reader", "llm", "--provider", "openai", "--model", "m")


def infer(*arguments):
    return CliRunner().invoke(app, ["infer", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def blank(tmp_path):
    Image.new("RGB", (96, 64), "white").save(tmp_path / "blank.png")
    return tmp_path / "blank.png"


def test_the_command_says_who_read_and_what_it_cost(server, example, tmp_path):
    result = infer(example, "--json", "--reader", "llm", "--provider", "anthropic", "--model", "m")
    (chart,) = json.loads(result.stdout)["charts"]
    assert (result.exit_code, chart["reader"], chart["status"]) == (0, "llm", "verified")
    assert "3 requests sent, 300 tokens in and 21 out" in result.stderr
    assert len(list((tmp_path / "cache" / "vizextract" / "llm").iterdir())) == 3


def test_nothing_is_sent_unless_a_reader_is_chosen(server, blank, tmp_path):
    result = infer(blank, *LLM[2:])
    assert result.exit_code == 0 and "do nothing without --reader" in result.stderr
    assert not server.requests and not (tmp_path / "cache").exists()


def test_files_share_one_cap_and_faults_reach_standard_error(server, blank, tmp_path):
    server.answers["extract"] = [{"extractable": False, "reason": "\x1b[2Jblank"}]
    files = [shutil.copy(blank, tmp_path / f"{number}.png") for number in range(3)]
    result = infer(*files, *LLM, "--json", "--max-requests", 2, "--no-cache")
    assert [json.loads(line)["charts"] for line in result.stdout.splitlines()] == [[]] * 3
    assert (len(server.requests), result.stderr.count("declined"), result.stderr.count("cap of 2")) == (2, 2, 1)
    assert all(f"{file}: " in result.stderr for file in files) and "\x1b" not in result.stderr
    assert not (tmp_path / "cache").exists()


def test_a_chart_that_only_the_model_sees_can_be_shown_and_saved(server, blank, tmp_path):
    result = infer(blank, *LLM, "--overlay", tmp_path / "overlay.png", "-o", tmp_path / "out.json")
    assert result.exit_code == 0 and "model's word alone" in result.stdout
    saved = Result.from_dict(json.loads((tmp_path / "out.json").read_text())[0])
    (chart,) = saved.charts
    assert (chart.status, chart.reader, chart.series[0].points[1]) == ("review", "llm", (4.6, 8.0))
    assert [(one.relation, len(one.pixels)) for one in chart.series] == [("increasing", 0)] * 2 + [("decreasing", 0)]
    for suffix in set(WRITERS) - {".tar"}:
        saved.save(tmp_path / f"again{suffix}")
        assert (tmp_path / f"again{suffix}").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "key", "message"),
    [
        (LLM[:4], "key", "needs --provider (anthropic or openai) and --model"),
        ((*LLM, "--provider", "anthropic"), "", "set ANTHROPIC_API_KEY"),
        ((*LLM, "--provider", "anthropic"), "sk-secret-1234\n5678", "ANTHROPIC_API_KEY holds a space, a line break"),
        ((*LLM, "--cache", __file__), "key", "as a cache"),
    ],
)
def test_a_bad_setting_gets_one_line(server, blank, monkeypatch, tmp_path, arguments, key, message):
    for name, value in {"ANTHROPIC_API_KEY": key, "HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))
    result = infer(blank, *arguments)
    assert (result.exit_code, result.stderr.count("\n"), server.requests) == (2, 1, [])
    assert message in result.stderr and "secret" not in result.stderr


def test_a_server_of_your_own_needs_no_key(server, blank, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.answers["extract"] = [{"extractable": False}]
    assert "declined" in infer(blank, *LLM).stderr


def test_a_missing_extra_is_named(server, blank, monkeypatch):
    monkeypatch.setattr("vizextract.llm.reader.find_spec", lambda _: None)
    result = infer(blank, *LLM)
    assert result.exit_code == 2 and ".[llm]" in result.stderr
