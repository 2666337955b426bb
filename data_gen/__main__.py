"""python -m data_gen FOLDER: write generated charts with their truth files."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from data_gen import settings
from data_gen.figure import Figure
from data_gen.labels import FORMAT
from vizextract.errors import VizExtractError


def _tags(figure: Figure) -> list[str]:
    spec, (first, *others) = figure.spec, figure.labels.charts
    holding = {
        "multi-series": len(first["series"]) > 1,
        "multi-panel": others,
        "horizontal": spec.horizontal,
        "stacked": spec.stacked and spec.kind == "bar" and len(first["series"]) > 1,
        "log-x": first["x_scale"] == "log",
        "log-y": first["y_scale"] == "log",
        "date-x": first["x_scale"] == "date",
        "monochrome": spec.palette in ("black", "grey") or spec.scan,
        "dark": spec.dark,
        "error-bars": not spec.boxes and any(ink.kind == "error" for ink in figure.labels.inks),
        "jpeg": spec.jpeg,
        "scan": spec.scan,
    }
    return [*first["tags"], *(tag for tag, holds in holding.items() if holds)]


def truth(figure: Figure, seed: int) -> dict[str, Any]:
    """The first panel's truth at the top level, as scorers expect it; then everything else that is known."""
    labels: dict[str, Any] = {"format": FORMAT} | asdict(figure.labels)
    labels["texts"] = [text | {"role": text["role"].name.lower()} for text in labels["texts"]]
    charts = labels.pop("charts")
    first = charts[0] | {"tags": _tags(figure)} if charts else {"series": [], "tags": []}
    head = {"origin": f"python -m data_gen, seed {seed}", "extractable": bool(charts)}
    return {**head, **first, "other_panels": charts[1:], "spec": asdict(figure.spec), "labels": labels}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m data_gen", description="Write generated charts with their truth files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first chart; the others count on from it")
    settings.add_options(parser)
    options = parser.parse_args(arguments)
    try:
        chosen = settings.from_options(options)
        for seed in range(options.seed, options.seed + options.count):
            figure, path = chosen.figure(seed, options.fonts), options.folder / f"chart-{seed:06}.png"
            options.folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(figure.image).save(path)
            record = json.dumps(truth(figure, seed), default=lambda array: np.round(array, 2).tolist())
            path.with_suffix(".json").write_text(record + "\n", encoding="utf-8")
    except (VizExtractError, OSError) as error:
        parser.exit(2, f"data_gen: {error}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
