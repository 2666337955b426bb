"""python -m data_gen FOLDER: write generated charts with their truth files."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
from PIL import Image

from data_gen.figure import Figure, generate
from data_gen.spec import Spec


def truth(figure: Figure, seed: int) -> dict[str, Any]:
    """The first panel's truth at the top level, as scorers expect it; then everything else that is known."""
    labels = asdict(figure.labels)
    labels["texts"] = [text | {"role": text["role"].name.lower()} for text in labels["texts"]]
    charts = labels.pop("charts")
    first = charts[0] if charts else {"series": [], "tags": []}
    head = {"origin": f"python -m data_gen, seed {seed}", "extractable": bool(charts)}
    return {**head, **first, "other_panels": charts[1:], "spec": asdict(figure.spec), "labels": labels}


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    kind = get_type_hints(Spec).get(name, str)
    return name, bool(["false", "true"].index(value.lower())) if kind is bool else kind(value)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m data_gen", description="Write generated charts with their truth files.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the first chart; the others count on from it")
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    parser.add_argument("--set", type=_setting, nargs="+", default=[], metavar="NAME=VALUE", help="fix attributes")
    options = parser.parse_args(arguments)
    try:
        for seed in range(options.seed, options.seed + options.count):
            figure, path = generate(seed, options.fonts, **dict(options.set)), options.folder / f"chart-{seed:06}.png"
            options.folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(figure.image).save(path)
            record = json.dumps(truth(figure, seed), default=lambda array: np.round(array, 2).tolist())
            path.with_suffix(".json").write_text(record + "\n", encoding="utf-8")
    except (ValueError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main(sys.argv[1:])
