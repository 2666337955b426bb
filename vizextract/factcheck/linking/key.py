"""A column that stands for a chart's x axis."""

from dataclasses import dataclass, field

import numpy as np

from vizextract.factcheck.conversions import Conversion
from vizextract.factcheck.drawn import Drawn
from vizextract.factcheck.tables.columns import Column
from vizextract.geometry import Array


@dataclass(frozen=True, eq=False)
class Key:
    """`values` holds each row's x. On a category axis `slots` holds each category's, or NaN where it was not found.

    `guessed` slots were placed by their neighbours or a loose name. The x of an axis that is not `ordered` only
    tells categories apart. `coverage` is the share of the drawn x values or categories that the column holds.
    `conversion` led from the column's numbers to `values`.
    """

    column: Column
    values: Array
    coverage: float
    slots: Array | None = None
    guessed: Array = field(default_factory=lambda: np.zeros(0, int))
    ordered: bool = True
    conversion: Conversion = Conversion()

    def places(self, drawn: Drawn) -> Array:
        return drawn.x if self.slots is None else self.slots[drawn.x.astype(int)]
