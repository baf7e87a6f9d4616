"""A searchable list that drops down from a button."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QPoint, QSize, QSortFilterProxyModel, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QLineEdit, QListView, QWidget

from core.data.dataset import Column
from gui.icons import icon
from gui.theme import TIGHT, scaled
from gui.widgets import layouts
from gui.widgets.plain import plain_label
from gui.widgets.shorthand import ENTER

_WIDTH = 260
_MOST_VISIBLE = 12
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def column_icons(columns: Iterable[Column]) -> dict[str, QIcon | None]:
    return {column.name: icon(f"kind-{column.kind}", "muted") for column in columns}


def drop_down(popup: QWidget, corner: QPoint, width: int) -> None:
    popup.resize(max(width, scaled(_WIDTH)), popup.sizeHint().height())
    screen = popup.screen().availableGeometry()
    left = min(corner.x(), screen.right() - popup.width())
    popup.move(left, min(corner.y(), screen.bottom() - popup.height()))
    popup.show()


class Picker(QFrame):
    """Reports the name that was picked, or None for the `nothing` line.

    Given `ticked`, it stays open, and each pick ticks a name or clears its tick.
    """

    def __init__(
        self,
        parent: QWidget,
        names: Mapping[str, QIcon | None],
        picked: Callable[[Any], None],
        *,
        current: str | None = None,
        nothing: str = "",
        ticked: Collection[str] | None = None,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("picker")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._picked = picked
        self._anchor: QWidget | None = None
        self._stays_open = ticked is not None
        self._values: list[str | None] = [*([None] if nothing else []), *names]

        self._items = QStandardItemModel(self)
        for name in self._values:
            item = QStandardItem(nothing if name is None else name)
            item.setEditable(False)
            if name is not None and (picture := names[name]):
                item.setIcon(picture)
            if ticked is not None:
                item.setCheckState(_tick(name in ticked))
            self._items.appendRow(item)
        self._matches = QSortFilterProxyModel(self)
        self._matches.setSourceModel(self._items)
        self._matches.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)

        self.search = QLineEdit(placeholderText="Search")
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(self._filter)
        self.list = QListView()
        self.list.setAccessibleName("Choices")
        self.list.setModel(self._matches)
        self.list.setUniformItemSizes(True)
        self.list.setIconSize(QSize(scaled(16), scaled(16)))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._pick)
        self._no_match = plain_label("Nothing matches." if names else "No column suits.", "muted")
        self._no_match.setVisible(not self._values)
        self._make_current(self._values.index(current) if current in self._values else 0)

        layouts.column(self, self.search, self._no_match, self.list, spacing=TIGHT, margins=TIGHT)

    def open_below(self, anchor: QWidget) -> None:
        self._anchor = anchor
        self.open_at(anchor.mapToGlobal(anchor.rect().bottomLeft() + QPoint(0, 2)), anchor.width())

    def open_at(self, corner: QPoint, width: int = 0) -> None:
        self.list.ensurePolished()
        lines = min(len(self._values), _MOST_VISIBLE)
        self.list.setFixedHeight(lines * self.list.sizeHintForRow(0) + TIGHT)
        drop_down(self, corner, width)
        self.list.scrollTo(self.list.currentIndex())
        self.search.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the button that opened the list closes it, and must not open it again."""
        if anchor := self._anchor:
            on_it = anchor.rect().contains(anchor.mapFromGlobal(event.globalPosition().toPoint()))
            self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay, on_it)
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._pick()
        elif event.key() in _LIST_KEYS:
            self.list.keyPressEvent(event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _make_current(self, row: int) -> None:
        self.list.setCurrentIndex(self._matches.index(row, 0))

    def _filter(self, text: str) -> None:
        self._matches.setFilterFixedString(text)
        self._no_match.setVisible(not self._matches.rowCount())
        first, role = self._matches.index(0, 0), Qt.ItemDataRole.DisplayRole
        exact = self._matches.match(first, role, text, 1, Qt.MatchFlag.MatchFixedString)
        self._make_current(exact[0].row() if exact else 0)

    def _pick(self) -> None:
        row = self._matches.mapToSource(self.list.currentIndex()).row()
        if row < 0:
            return
        if self._stays_open:
            item = self._items.item(row)
            item.setCheckState(_tick(item.checkState() != Qt.CheckState.Checked))
            self.search.selectAll()
        else:
            self.close()
        self._picked(self._values[row])


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
