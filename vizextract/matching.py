"""One-to-one matching. `scipy.optimize` has it too, but takes longer to import than a chart takes to read."""

import numpy as np

from vizextract.geometry import Array


def swap_costs(table: Array) -> Array:
    """How much the total of a square table's diagonal grows when two rows trade columns."""
    return np.asarray(-(table.diagonal()[:, None] + table.diagonal() - table - table.T))


def match(cost: Array, limit: float) -> dict[int, int]:
    """Pair rows with columns at a low total cost, each pair costing under `limit`: cheapest first, then by swaps."""
    pairs: dict[int, int] = {}
    rows, columns = np.nonzero(cost < limit)
    taken = set()
    for index in np.argsort(cost[rows, columns], kind="stable"):
        if rows[index] not in pairs and columns[index] not in taken:
            pairs[int(rows[index])] = int(columns[index])
            taken.add(columns[index])
    paired = list(pairs)
    for _ in paired:
        table = np.where(cost < limit, cost, np.inf)[np.ix_(paired, [pairs[row] for row in paired])]
        gain = -swap_costs(table)
        a, b = (paired[index] for index in np.unravel_index(gain.argmax(), gain.shape))
        if gain.max() <= 1e-9:
            break
        pairs[a], pairs[b] = pairs[b], pairs[a]
    return pairs
