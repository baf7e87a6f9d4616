"""What a drag of columns carries."""

from collections.abc import Sequence

import msgspec
from PySide6.QtCore import QMimeData

COLUMNS_TYPE = "application/x-fitbench-columns"


def column_mime(names: Sequence[str]) -> QMimeData:
    mime = QMimeData()
    mime.setData(COLUMNS_TYPE, msgspec.json.encode(list(names)))
    return mime


def dragged_columns(mime: QMimeData) -> tuple[str, ...]:
    """The names that a drag carries: none if it is a drag of something else."""
    if not mime.hasFormat(COLUMNS_TYPE):
        return ()
    return msgspec.json.decode(mime.data(COLUMNS_TYPE).data(), type=tuple[str, ...])
