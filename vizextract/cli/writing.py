"""`-o` and `--table`: writes results, and says what a table lacks."""

import sys
from collections.abc import Iterable
from pathlib import Path

from vizextract.cli.messages import complain
from vizextract.export.files import Location, refuse_to_overwrite, write_file
from vizextract.export.shapes.shape import Shape
from vizextract.export.sheets import write_csv
from vizextract.export.tables import Table
from vizextract.model.result import Result


def write_results(
    results: Iterable[Result], path: Path | None, shape: Shape | None, inputs: Iterable[Location | None]
) -> bool:
    """Without a path, prints the table as CSV. Returns False where there were charts and the table has none of them."""
    if path:
        refuse_to_overwrite(path, inputs)
        table = write_file(results, path, shape)
    else:
        write_csv(table := Table(results, shape), sys.stdout.buffer, for_excel=False)
    if table is None:
        return True
    for message in table.messages:
        complain(message)
    return not table.lacks_every_chart
