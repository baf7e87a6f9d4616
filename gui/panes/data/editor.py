"""The field that opens over a cell or a column's name."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

Key = Qt.Key
_ALWAYS_LEAVE = (
    Key.Key_Return,
    Key.Key_Enter,
    Key.Key_Tab,
    Key.Key_Backtab,
    Key.Key_Up,
    Key.Key_Down,
)
_SIDEWAYS = (Key.Key_Left, Key.Key_Right)
_LONGEST = 2**31 - 1  # Qt's default would cut a long cell short without a word


class CellEditor(QLineEdit):
    finished = Signal(object)  # the key that says where to go next, or None
    abandoned = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("cell")
        self.setAccessibleName("Cell")
        self.setMaxLength(_LONGEST)
        self._overtyping = False
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.hide()

    def begin(self, text: str, *, overtyping: bool) -> None:
        """As in a spreadsheet, left and right leave a cell that is being typed afresh."""
        self._overtyping = overtyping
        self.setText(text)
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            key = event.key()
            if key in _ALWAYS_LEAVE or (self._overtyping and key in _SIDEWAYS):
                self.finished.emit(event)
                return True
            if key == Key.Key_Escape:
                self.abandoned.emit()
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finished.emit(None)
