"""The columns that match the search, with their sketches."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QMimeData,
    QModelIndex,
    QObject,
    Qt,
    QTimer,
)

from core.data.dataset import Column, Dataset
from core.data.sketch import Sketch, sketch_within
from core.data.steps.aside import rows_aside
from core.progress import checkpoint
from core.report.formatting import counted
from gui.jobs import Jobs, Lane
from gui.widgets.column_drag import COLUMNS_TYPE, column_mime
from gui.widgets.plain import plain_tooltip
from gui.widgets.shorthand import ROOT, Index

_CHANNEL = "sketches"
_NAME_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
_TOOLTIP = Qt.ItemDataRole.ToolTipRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


class Listing(QAbstractListModel):
    def __init__(self, jobs: Jobs, data: Dataset, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.used: frozenset[str] = frozenset()
        self._jobs, self._data = jobs, data
        self._sketches = WeakKeyDictionary[Column, Sketch]()
        self._wanted: list[Column] = []

    def show(self, columns: Sequence[Column], data: Dataset) -> None:
        if data is not self._data:
            self._jobs.drop(_CHANNEL)
            self._wanted = []
            if not np.array_equal(rows_aside(data), rows_aside(self._data)):
                self._sketches.clear()  # they leave the test set out
        self._data = data
        if [column.name for column in columns] == [column.name for column in self.columns]:
            self.columns = columns
            self._redraw()
        else:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()

    def mark(self, used: frozenset[str]) -> None:
        self.used = used
        self._redraw()

    def sketch(self, column: Column) -> Sketch | None:
        """None until a worker has made it. Only the columns that are painted ever cost anything."""
        known = self._sketches.get(column)
        if known is None and column not in self._wanted:
            if not self._wanted:
                QTimer.singleShot(0, self, self._request)
            self._wanted.append(column)
        return known

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in _NAME_ROLES:
            return self.columns[index.row()].name
        return plain_tooltip(self._summary(self.columns[index.row()])) if role == _TOOLTIP else None

    def mimeTypes(self) -> list[str]:
        return [COLUMNS_TYPE]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return column_mime([self.columns[row].name for row in sorted(i.row() for i in indexes)])

    def _summary(self, column: Column) -> str:
        lines = [column.name, column.label, column.kind.capitalize()]
        if known := self.sketch(column):
            lines[-1] += f" · {known.extent}"
            if known.missing:
                lines.append(f"Missing in {known.missing:,} of {len(column.values):,} rows")
        if column.stray:
            lines.append(f"{counted(len(column.stray), 'cell')} with other text, taken as missing")
        if column.name in self.used:
            lines.append("Used by this analysis")
        return "\n".join(filter(None, lines))

    def _request(self) -> None:
        columns, data = tuple(self._wanted), self._data

        def work() -> dict[Column, Sketch]:
            made = {}
            for column in columns:
                checkpoint()
                made[column] = sketch_within(column, data)
            return made

        self._jobs.submit(_CHANNEL, "", work, self._adopt, lane=Lane.VIEWS)

    def _adopt(self, sketches: dict[Column, Sketch]) -> None:
        self._sketches.update(sketches)
        self._wanted = []  # whatever is still in view asks again as it is painted
        self._redraw()

    def _redraw(self) -> None:
        if self.columns:
            self.dataChanged.emit(self.index(0), self.index(len(self.columns) - 1))
