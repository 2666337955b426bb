"""The best one-to-one pairing. `vizextract.matching` is greedy, and strands points that lie close together."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from vizextract.geometry import Array

ANY = 1e6  # a limit that only an infinite cost exceeds


def assigned(cost: Array, limit: float = ANY) -> dict[int, int]:
    """Columns by their rows, at the least total cost, where a row without a column costs `limit`."""
    pairs = zip(*linear_sum_assignment(np.minimum(cost, limit)), strict=True)
    return {int(row): int(column) for row, column in pairs if cost[row, column] < limit}
