"""The copy that a project keeps of a file of new rows."""

from io import BytesIO
from pathlib import Path

import msgspec
import pyarrow as pa

from core.cache import remembered
from core.data.source import Source
from core.errors import UserError
from core.files import legible
from core.options.predict import NewRows
from core.project.manifest import StoredSource
from core.project.parquet import read_cells, write_cells

_MOST_BYTES = 200 * 2**20


def title_of(new: Source) -> str:
    return legible(Path(new.path).name)


def copied(new: Source) -> NewRows:
    stream = BytesIO()
    write_cells(new.data, stream)
    if stream.tell() > _MOST_BYTES:
        raise UserError(
            f"“{title_of(new)}” would add more than {_MOST_BYTES >> 20} MB to the project. Take "
            "out the columns that the model does not use, or split it."
        )
    return NewRows(msgspec.json.encode(StoredSource.of(new)).decode(), stream.getvalue())


@remembered
def restored(copy: NewRows) -> Source:
    try:
        stored = msgspec.json.decode(copy.source, type=StoredSource)
        return stored.restored(read_cells(copy.cells, stored.columns))
    except (ValueError, OSError, pa.ArrowException) as error:
        raise UserError(
            "The project’s copy of the file is damaged. Open the file again."
        ) from error
