"""python -m benchmarks.ablation PART FOLDER...: `vizextract infer --json` with one part of the method switched off."""

import sys
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np

from vizextract import extract
from vizextract.geometry import Array
from vizextract.inputs.files import files_under
from vizextract.reading.kinds.grouping import Groups
from vizextract.reading.scene.colors import solid

_READING = "vizextract.reading"


def _unsaturated(colors: Array, _paper: Array) -> Array:
    return solid(colors) / 2  # about the spread that saturated colours have


def _nearest_swatch(features: Array, swatches: dict[int, Array], *_: Any) -> Groups:
    """No k-selection and no k-means: a series for each swatch, or one in all."""
    return Groups(np.array(list(swatches.values()) or [features.mean(axis=0)]), [*swatches] or [None])


def _everywhere(name: str, value: Any, *modules: str) -> dict[str, Any]:
    return {f"{_READING}.{module}.{name}": value for module in modules}


PARTS = {
    "saturation": _everywhere(
        "saturated", _unsaturated, "scene.markers", "kinds.points.marker_series", "scene.strokes"
    ),
    "k-means": _everywhere(
        "group", _nearest_swatch, "kinds.points.marker_series", "kinds.lines.lines", "kinds.bars.bar_series"
    ),
    "embedding": _everywhere("EMBEDDING_WEIGHT", 0.0, "scene.markers", "scene.strokes", "kinds.bars.bars"),
    "second-looks": _everywhere("OTHER_SCALES", (), "solve.looks"),
    "cnn": {"vizextract.relations.judge.CNN_SAY_IN_CLOUD": 0.0},
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PARTS:
        sys.exit(f"{__doc__}\nPART is one of {', '.join(PARTS)}.")
    with ExitStack() as stack:
        for target, value in PARTS[sys.argv[1]].items():
            stack.enter_context(patch(target, value))
        for file in (file for folder in sys.argv[2:] for file in files_under(folder)):  # workers would not be patched
            print(extract(file).to_json())
