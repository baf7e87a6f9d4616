"""Finding columns, and handing them to the current analysis."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

from core.data.dataset import Column
from core.data.steps import ChangeKind
from core.data.steps.entries import KIND_WORDS
from core.project.stored_names import named_columns
from gui.icons import icon
from gui.panes.variables.listing import Listing
from gui.panes.variables.row import VariableRow, kind_button
from gui.state import State
from gui.theme import GAP
from gui.widgets import layouts
from gui.widgets.menus import passing_menu
from gui.widgets.plain import plain_label
from gui.widgets.shorthand import ENTER


class VariableList(QListView):
    chosen = Signal()
    chosen_as_outcome = Signal()
    kind_clicked = Signal(QPoint)
    typed = Signal(str)

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.setObjectName("variables")
        self.setAccessibleName("Variables")
        self.setModel(listing)
        self.setItemDelegate(VariableRow(listing))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.doubleClicked.connect(self.chosen)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.chosen_as_outcome.emit()
        else:
            self.chosen.emit()

    def keyboardSearch(self, search: str) -> None:
        if search.isprintable() and search.strip():
            self.typed.emit(search)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(
            shapes.PointingHandCursor if self._button_under(event) else shapes.ArrowCursor
        )
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and (corner := self._button_under(event)):
            self.kind_clicked.emit(self.viewport().mapToGlobal(corner))

    def _button_under(self, event: QMouseEvent) -> QPoint | None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        button = kind_button(self.visualRect(index))
        return button.bottomLeft() if index.isValid() and button.contains(point) else None


class VariablesPane(QWidget):
    def __init__(self, state: State, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._state = state
        self.listing = Listing(state.jobs, state.data, self)
        self.list = VariableList(self.listing)
        self.search = QLineEdit(placeholderText="Search variables", clearButtonEnabled=True)
        self.search.setAccessibleName("Search variables")
        self.search.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.installEventFilter(self)
        self.hint = plain_label(role="muted", wrap=True)
        parts = (self.search, self.hint, self.list)
        layouts.column(self, *parts, spacing=GAP, margins=(GAP, GAP, GAP, 0)).setStretch(2, 1)

        self.search.textChanged.connect(self._find)
        self.list.chosen.connect(self._add)
        self.list.chosen_as_outcome.connect(self._make_outcome)
        self.list.kind_clicked.connect(self._offer_kinds)
        self.list.typed.connect(self._begin_search)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        state.loaded.connect(self.search.clear)
        state.data_changed.connect(self._refresh)
        state.changed.connect(self._mark)
        self._refresh()
        self._mark()

    @property
    def selected(self) -> tuple[Column, ...]:
        rows = sorted(index.row() for index in self.list.selectionModel().selectedIndexes())
        return tuple(self.listing.columns[row] for row in rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows and Enter work on the list while the typing stays in the search field."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (*ENTER, Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.list.keyPressEvent(event)
                if event.key() in ENTER and self.selected:
                    self.search.clear()  # ready for the next name
                return True
            if event.key() == Qt.Key.Key_Escape:
                self.search.clear()
        return False

    def _refresh(self) -> None:
        chosen = {column.name for column in self.selected}
        scrolled = self.list.verticalScrollBar().value()
        words = self.search.text().casefold().split()
        found = [
            column
            for column in self._state.data.columns
            if all(word in f"{column.name} {column.label}".casefold() for word in words)
        ]
        self.listing.show(found, self._state.data)
        if not self.selected:
            self._select([row for row, column in enumerate(found) if column.name in chosen])
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self.hint.setText(
            "No name or label matches." if words else "Type or paste a table into the grid below."
        )
        self.hint.setVisible(not found)

    def _select(self, rows: list[int]) -> None:
        selection = QItemSelection()
        for row in rows:
            selection.select(self.listing.index(row), self.listing.index(row))
        flags, model = QItemSelectionModel.SelectionFlag, self.list.selectionModel()
        model.select(selection, flags.ClearAndSelect)
        if rows:
            model.setCurrentIndex(self.listing.index(rows[0]), flags.NoUpdate)

    def _find(self, text: str) -> None:
        self._refresh()
        names = [column.name.casefold() for column in self.listing.columns]
        if (wanted := text.strip().casefold()) and names:
            self._select([names.index(wanted) if wanted in names else 0])
        self.list.scrollTo(self.list.currentIndex())

    def _begin_search(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)

    def _mark(self) -> None:
        self.listing.mark(frozenset(named_columns(self._state.current)))

    def _add(self) -> None:
        if self.selected:
            self._state.predictors_requested.emit(tuple(column.name for column in self.selected))

    def _make_outcome(self) -> None:
        if len(self.selected) == 1:
            self._state.outcome_requested.emit(self.selected[0].name)

    def _offer_kinds(self, place: QPoint) -> None:
        if not self.selected:
            return
        menu, column = passing_menu(self), self.selected[0]
        for kind, words in KIND_WORDS.items():
            action = menu.addAction(icon(f"kind-{kind}"), words.capitalize())
            step, label = ChangeKind(column.name, kind), f"Treat as {words}"
            action.setEnabled(kind is not column.kind)
            action.triggered.connect(lambda _, s=step, t=label: self._state.perform(t, s))
        menu.popup(place)

    def _offer_menu(self, point: QPoint) -> None:
        from gui.dialogs.prepare import column_actions

        if not (names := [column.name for column in self.selected]):
            return
        menu = passing_menu(self)
        menu.addAction("Add to Analysis", QKeySequence("Return"), self._add)
        outcome: QAction = menu.addAction(
            "Use as Outcome", QKeySequence("Shift+Return"), self._make_outcome
        )
        outcome.setEnabled(len(names) == 1)
        menu.addSeparator()
        menu.addActions(column_actions(self._state, names, self))
        menu.popup(self.list.viewport().mapToGlobal(point))
