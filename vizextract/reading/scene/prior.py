"""What is known of a panel's series before they are looked for."""

from dataclasses import dataclass, field

from vizextract.geometry import Array
from vizextract.reading.layout.panel import LegendEntry

Key = dict[str, dict[int, Array]]  # for markers, lines and bars: the features of each legend entry that shows one


@dataclass(frozen=True)
class Prior:
    """`count`, `kind` and `guides` are the user's hints. The rest is another panel's legend, for a panel without one.

    A legend that stands `outside` its panel is taken to be the whole figure's.
    """

    count: int | None = None
    legend: tuple[LegendEntry, ...] = ()
    key: Key = field(default_factory=dict)
    outside: bool = False
    kind: str | None = None
    guides: bool = True
