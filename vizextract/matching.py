"""One-to-one matching, by `lap`: `scipy.optimize` takes longer to import than a chart takes to read."""

import numpy as np

from vizextract.geometry import Array


def swap_costs(table: Array) -> Array:
    """How much the total of a square table's diagonal grows when two rows trade columns."""
    return np.asarray(-(table.diagonal()[:, None] + table.diagonal() - table - table.T))


def match(cost: Array, limit: float = np.inf) -> dict[int, int]:
    """Columns by their rows, at the least total cost, where a row without a column costs `limit`.

    So every pair costs under `limit`. Without one, as many rows are paired as the finite costs allow.
    """
    import lap  # which training does not need

    allowed = cost < limit
    rows, columns = np.flatnonzero(allowed.any(axis=1)), np.flatnonzero(allowed.any(axis=0))
    if not len(rows):
        return {}
    allowed, table = allowed[np.ix_(rows, columns)], cost[np.ix_(rows, columns)].astype(float)
    least, spread = table[allowed].min(), np.ptp(table[allowed]) or 1.0
    unpaired = min((limit - least) / spread, min(table.shape) + 1.0)  # dearer than that changes nothing
    _, chosen, _ = lap.lapjv(np.where(allowed, (table - least) / spread, unpaired), extend_cost=True)
    pairs = ((row, column) for row, column in enumerate(chosen) if column >= 0 and allowed[row, column])
    return {int(rows[row]): int(columns[column]) for row, column in pairs}
