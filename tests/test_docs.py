"""The manual's examples: its Python blocks, and the `vizextract` lines of its shell blocks.

Every such line must have valid options. A page's lines are also run, in order, in a folder that holds examples/ and
STAND_INS. Left out are those that name any other input, and those that need a server or a language model.
"""

import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from benchmarks.samples import EXAMPLE, thesis
from vizextract.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STAND_INS = ("chart.png", "figures/chart.png", "paper.pdf", "papers/paper.pdf")
INPUTS = ("paths", "chart", "source", "files", "folder", "results", "calibration", "relations", "models")
OUTSIDE = {"serve", "mcp", "--scheduler", "--provider"}
VERDICTS = (0, 1, 3)  # the exit codes of a check that was made


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    """The arguments of each `vizextract` line, up to any pipe or redirection."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    split = (shlex.split(line, comments=True)[1:] for line in lines if line.startswith("vizextract "))
    return [list(takewhile(lambda word: word not in ("|", ">", "<"), words)) for words in split]


def inputs_of(name, *arguments):
    """The paths that a command reads. Raises for options that it does not take."""
    if "--help" in arguments or name.startswith("--"):
        return []
    values = get_command(app).commands[name].make_context(name, list(arguments)).params
    given = [values[key] for key in INPUTS if values.get(key)]
    return [Path(path) for value in given for path in (value if isinstance(value, list | tuple) else [value])]


def pages_with(find):
    return pytest.mark.parametrize("page", [*filter(find, PAGES)], ids=lambda page: page.relative_to(ROOT).as_posix())


@pytest.fixture
def workplace(tmp_path_factory, tmp_path, monkeypatch):
    originals = {".png": EXAMPLE, ".pdf": thesis(tmp_path_factory.mktemp("paper"), pages=8, charts=1)}
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for path in (tmp_path / name for name in STAND_INS):
        path.parent.mkdir(exist_ok=True)
        shutil.copy(originals[path.suffix], path)
    monkeypatch.chdir(tmp_path)


@pages_with(commands)
def test_the_commands_run(page, workplace):
    for arguments in commands(page):
        missing = [path for path in inputs_of(*arguments) if not path.exists()]
        assert [path for path in missing if path.parts[0] == "examples"] == []
        if not missing and not OUTSIDE & set(arguments):
            run = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert run.exit_code in (VERDICTS if arguments[0] == "check" else [0]), f"{arguments}: {run.output}"


@pages_with(lambda page: blocks(page, "python"))
def test_the_python_blocks_run_and_leave_no_file(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    before = set(ROOT.glob("[!.]*"))
    for code in blocks(page, "python"):
        exec(code, {})
    assert set(ROOT.glob("[!.]*")) == before


@pages_with(Path.exists)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
