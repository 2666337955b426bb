"""The direction of imports, and what each entry point loads."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PRODUCT = "vizextract"
# Lowest first. A module imports only from its own entry and from the rows above it, so there can be no cycle.
PRODUCT_LAYERS = """
    errors geometry threads logs
    model.doubts
    matching model.migration networks model.stored relations.__init__ model.__init__ reading.__init__
    inputs reading.axes.dates relations.trend
    reading.layout
    model.chart reading.text
    model.describing model.hints
    reading.axes
    reading.scene reading.kinds reading.vector reading.solve reading.verify relations model.soundness overlay
    reading.pointing reading.values reading.captioned model.result
    reading.pipeline export batch
    llm option_text
    api
    catalog evaluation factcheck
    web __init__
    mcp
    cli
    __main__
"""
LAYERS = [
    *([f"{PRODUCT}.{name}" for name in row.split()] for row in PRODUCT_LAYERS.strip().splitlines()),
    ["data_gen"],
    ["training"],
    ["benchmarks"],
]
UPWARDS = {
    ("model.chart", "export.replot"),  # methods such as `plot` and `save`, which import when they are called
    ("model.result", "export.files"),
    ("model.result", "export.replot"),
    ("model.result", "export.report"),
    ("model.result", "export.tables"),
}
MARKS = {f"{PRODUCT}.reading.{name}" for name in ("scene", "kinds", "vector", "solve", "verify")}
HEIGHTS = {entry: height for height, row in enumerate(LAYERS) for entry in row}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for package in {entry.split(".")[0] for entry in HEIGHTS}
    for path in (ROOT / package).rglob("*.py")
}


def entry_of(module):
    return max((entry for entry in HEIGHTS if f"{module}.".startswith(f"{entry}.")), key=len, default=None)


def imports(code):
    """The project's modules that some code imports, in functions and for type checking too."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "imports are absolute"
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                homes = (home + end for home in (name, name.rpartition(".")[0]) for end in ("", ".__init__"))
                yield from [home for home in homes if home in MODULES][:1]


def leads_upwards(module, imported):
    own, other = entry_of(module), entry_of(imported)
    return own != other and not {own, other} <= MARKS and HEIGHTS[other] >= HEIGHTS[own]


def test_every_module_has_a_layer_and_every_layer_a_module():
    assert [module for module in MODULES if not entry_of(module)] == []
    assert set(map(entry_of, MODULES)) == set(HEIGHTS)


def test_imports_run_one_way():
    upwards = {
        (module.removeprefix(f"{PRODUCT}."), imported.removeprefix(f"{PRODUCT}."))
        for module, path in MODULES.items()
        for imported in imports(path.read_text("utf-8"))
        if leads_upwards(module, imported)
    }
    assert upwards == UPWARDS


@pytest.mark.parametrize(
    "code",
    [
        "import training",
        "from vizextract import api",
        "from vizextract import extract",
        "def f(): import vizextract.cli",
    ],
)
def test_each_form_of_import_is_seen(code):
    assert [leads_upwards("vizextract.reading.axes.scales", imported) for imported in imports(code)] == [True]


_INFER = "from vizextract.cli.app import app; app(['infer', 'examples/growth.png', '--json'], standalone_mode=False)"
_HEAVY = "torch matplotlib scipy pandas pypdf pypdfium2"


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (_INFER, f"{_HEAVY} rich vizextract.export vizextract.overlay vizextract.factcheck vizextract.llm.reader"),
        ("import vizextract.cli.app", "numpy cv2 onnxruntime rich"),
        ("import data_gen", "torch onnxruntime"),
    ],
    ids=["infer", "help", "data_gen"],
)
def test_nothing_needless_is_loaded(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert not set(unwanted.split()) & set(loaded)
