"""A generator configuration: for some attributes of `Spec`, the values that they may take."""

import argparse
import math
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, get_type_hints

from data_gen.figure import Figure, generate
from data_gen.spec import Spec, random_spec
from vizextract.errors import VizExtractError

_KINDS = get_type_hints(Spec)
_TAKES = {
    bool: "true or false",
    int: "a whole number or a range such as 2..5",
    float: "a number or a range such as 2..5",
}


def _choice(name: str, given: object) -> Any:
    """A value, or a range as a pair."""
    kind, text = _KINDS[name], str(given).strip()
    try:
        ends = [text] if kind is str else text.lower().split("..", 1)
        values = sorted(bool(["false", "true"].index(end)) if kind is bool else kind(end) for end in ends)
        if kind is float and not all(map(math.isfinite, values)):
            raise ValueError
    except ValueError:
        raise VizExtractError(f"{name} takes {_TAKES[kind]}, not {text!r}") from None
    try:
        for value in values:
            random_spec(Random(0), {name: value})
    except (ValueError, ArithmeticError) as error:
        raise VizExtractError(f"{name} = {text}: {error}") from None
    return values[0] if len(values) == 1 else tuple(values)


def _drawn(rng: Random, choice: Any) -> Any:
    if not isinstance(choice, tuple):
        return choice
    return rng.uniform(*choice) if isinstance(choice[0], float) else type(choice[0])(rng.randint(*choice))


@dataclass(frozen=True)
class Settings:
    choices: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def parse(cls, file: Path | None, assignments: list[str]) -> "Settings":
        """From a TOML file, and texts such as `kind=line,scatter` that override it."""
        try:
            given = tomllib.loads(file.read_text("utf-8-sig")) if file else {}
        except (OSError, ValueError) as error:
            raise VizExtractError(f"{file}: {getattr(error, 'strerror', None) or f'not TOML: {error}'}") from None
        given |= {name: text.split(",") for name, _, text in (one.partition("=") for one in assignments)}
        if unknown := sorted(set(given) - set(_KINDS)):
            raise VizExtractError(f"no such attribute: {', '.join(unknown)}; they are listed in data_gen/spec.py")
        lists = {name: one if isinstance(one, list) and one else [one] for name, one in sorted(given.items())}
        return cls({name: [_choice(name, one) for one in options] for name, options in lists.items()})

    def fixed(self, seed: int) -> dict[str, Any]:
        rng = Random(f"settings/{seed}")
        return {name: _drawn(rng, rng.choice(options)) for name, options in self.choices.items()}

    def figure(self, seed: int, fonts: Path | None) -> Figure:
        try:
            return generate(seed, fonts, **self.fixed(seed))
        except (ValueError, ArithmeticError, LookupError) as error:
            raise VizExtractError(f"chart {seed} cannot be drawn with these settings: {error}") from error


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fonts", type=Path, help="a folder of fonts to use beside matplotlib's")
    parser.add_argument("--config", type=Path, help="a TOML file of attributes: each a value, a list, or '2..5'")
    parser.add_argument(
        "--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", help="such as kind=line,bar series=2..5"
    )


def from_options(options: argparse.Namespace) -> Settings:
    if options.fonts and not options.fonts.is_dir():
        raise VizExtractError(f"{options.fonts} is not a folder")
    return Settings.parse(options.config, options.set)
