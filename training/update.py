"""python -m training.update FOLDER: bring a models folder of an earlier version up to date."""

import argparse
import json
import shlex
import sys
from pathlib import Path

from training.export import SHIPPED, lasting, listed, write
from vizextract.errors import VizExtractError
from vizextract.networks import FORMAT, MANIFEST, VERIFIER

EARLIER = "format-1"  # the folder that keeps what is replaced


def update(folder: Path) -> list[str]:
    """Replace the networks that this version cannot run with the shipped ones, and return their names."""
    if not (networks := listed(folder, any_format=True)):
        raise VizExtractError(f"{folder} is not a models folder: it has no {MANIFEST}")
    kept, shipped = lasting(folder), listed(SHIPPED)
    replaced = [name for name in networks if name not in kept]
    if not replaced:
        return []
    (folder / EARLIER).mkdir(exist_ok=True)
    for file in [*(file for name in replaced for file in networks[name]["sha256"]), VERIFIER]:
        if (folder / file).exists() and not (folder / EARLIER / file).exists():
            write(folder / EARLIER / file, (folder / file).read_bytes())
    earlier = {"format": 1, "networks": {name: networks[name] for name in replaced}}
    write(folder / EARLIER / MANIFEST, json.dumps(earlier, indent=2).encode())
    for file in [*(file for name in replaced for file in shipped[name]["sha256"]), VERIFIER]:
        write(folder / file, (SHIPPED / file).read_bytes())
    manifest = {"format": FORMAT, "networks": kept | {name: shipped[name] for name in replaced}}
    write(folder / MANIFEST, json.dumps(manifest, indent=2, sort_keys=True).encode() + b"\n")
    return replaced


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("python -m training.update", description=__doc__.partition(": ")[2])
    parser.add_argument("models", type=Path, help="a models folder, which is changed")
    folder = parser.parse_args(arguments).models
    try:
        replaced = update(folder)
    except (VizExtractError, OSError) as error:
        parser.exit(2, f"training: {error}\n")
    if replaced:
        print(f"{' and '.join(replaced)} now come from this version; tune them on your charts again if you had.")
        print(f"The earlier weights still serve: --start {shlex.quote(str(folder / EARLIER))}")
    else:
        print(f"{folder} is up to date.")


if __name__ == "__main__":
    main(sys.argv[1:])
