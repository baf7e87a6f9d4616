"""What the import dialog shows: the file's first cells, and the table that some options make."""

from dataclasses import dataclass

from core.data.reading import Origin
from core.data.reading.formats import read_grid
from core.data.reading.limits import naming
from core.data.reading.table import source_of
from core.data.source import ImportOptions, Source
from core.errors import UserError

PREVIEW_ROWS = 200


@dataclass(frozen=True, eq=False)
class Preview:
    cells: list[list[str | None]]  # column by column
    outcome: Source | UserError


def preview(origin: Origin, options: ImportOptions) -> Preview:
    """Reads all of the file, because its last row can change how a column is read."""
    cells = []
    try:
        with naming(origin):
            grid = read_grid(origin, options)
            cells = [column[:PREVIEW_ROWS].as_texts().to_pylist() for column in grid.columns]
            return Preview(cells, source_of(grid, origin, options))
    except UserError as error:
        return Preview(cells, error)
