"""A row of widgets that wraps when space is short."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

from gui.theme import GAP


class FlowLayout(QLayout):
    """Items keep their preferred size, bar one wider than the row, and are centred in height."""

    def __init__(
        self, parent: QWidget | None = None, spacing: int = GAP, row_spacing: int | None = None
    ) -> None:
        super().__init__(parent)
        self._items: list[QLayoutItem] = []
        self._row_spacing = spacing if row_spacing is None else row_spacing
        self.setSpacing(spacing)
        self.setContentsMargins(0, 0, 0, 0)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        places = self._places(QRect(0, 0, width, 0))
        bottom = max((place.bottom() + 1 for _, place in places), default=0)
        return bottom + self.contentsMargins().bottom()

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect):
            item.setGeometry(place)

    def sizeHint(self) -> QSize:
        hints = [item.sizeHint() for item in self._items if not item.isEmpty()]
        width = sum(hint.width() for hint in hints) + self.spacing() * max(len(hints) - 1, 0)
        height = max((hint.height() for hint in hints), default=0)
        return QSize(width, height).grownBy(self.contentsMargins())

    def minimumSize(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def _places(self, rect: QRect) -> list[tuple[QLayoutItem, QRect]]:
        area = rect.marginsRemoved(self.contentsMargins())
        rows: list[list[tuple[QLayoutItem, QRect]]] = []
        left = 0
        for item in self._items:
            if item.isEmpty():
                continue
            size = QSize(min(item.sizeHint().width(), area.width()), item.sizeHint().height())
            if not rows or left + size.width() > area.width():
                rows.append([])
                left = 0
            rows[-1].append((item, QRect(QPoint(area.left() + left, 0), size)))
            left += size.width() + self.spacing()
        top = area.top()
        for row in rows:
            height = max(place.height() for _, place in row)
            for _, place in row:
                place.moveTop(top + (height - place.height()) // 2)
            top += height + self._row_spacing
        return [entry for row in rows for entry in row]
