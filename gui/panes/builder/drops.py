"""Lets a widget take columns that are dragged onto it."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from gui.theme import set_role
from gui.widgets.column_drag import dragged_columns


class ColumnDrop(QObject):
    """`lit` stands out while columns are held over `target`."""

    def __init__(
        self, target: QWidget, lit: QWidget, dropped: Callable[[tuple[str, ...]], None]
    ) -> None:
        super().__init__(target)
        self._lit, self._dropped = lit, dropped
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            set_role(self._lit, "")
        if not isinstance(event, QDropEvent) or not (names := dragged_columns(event.mimeData())):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.DragEnter:
            set_role(self._lit, "drop")
        elif event.type() == QEvent.Type.Drop:
            set_role(self._lit, "")
            self._dropped(names)
        return True
