"""Moving and typing in the grid, as in a spreadsheet."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from gui.panes.data.editor import CellEditor
from gui.panes.data.edits import Edits
from gui.panes.data.grid import Grid
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import HEADING, Place, Sheet
from gui.widgets.shorthand import ARROWS, ENTER

Key, Modifier = Qt.Key, Qt.KeyboardModifier


class Keys(QObject):
    def __init__(self, grid: Grid, sheet: Sheet, selection: Selection, edits: Edits) -> None:
        super().__init__(grid)
        self._grid, self._sheet, self._selection, self._edits = grid, sheet, selection, edits
        self.editor = CellEditor(grid.viewport())
        self._editing: Place | None = None
        self._editing_row = 0  # a sort may arrive, and give the line to another row
        self._text_before = ""
        self._tabbed: tuple[int, Place] | None = None  # from which column, and to where
        self.editor.finished.connect(self._finish)
        self.editor.abandoned.connect(self.abandon)
        grid.edit_requested.connect(self.edit)
        grid.installEventFilter(self)
        grid.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        for bar in (grid.horizontalScrollBar(), grid.verticalScrollBar()):
            bar.valueChanged.connect(self._place_editor)
        sheet.changed.connect(self._place_editor)

    def edit(self, place: Place, typed: str | None = None) -> None:
        self._finish(None)
        self._grid.reveal(place)
        self._editing = place
        self._editing_row = self._sheet.row(max(place.line, 0))
        self._place_editor()
        self._text_before = self._sheet.text(place)
        self.editor.begin(
            self._text_before if typed is None else typed, overtyping=typed is not None
        )
        if place.line == HEADING:
            self.editor.selectAll()

    def abandon(self) -> None:
        self._editing = None
        if self.editor.hasFocus():
            self._grid.setFocus()
        self.editor.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._editing is not None:
            return False
        if isinstance(event, QInputMethodEvent) and (event.commitString() or event.preeditString()):
            self.edit(self._selection.cursor, "")  # accents, and scripts that are composed
            return QApplication.sendEvent(self.editor, event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._move(event) or self._type(event)
        return False

    def _type(self, event: QKeyEvent) -> bool:
        held = event.modifiers() & (Modifier.ControlModifier | Modifier.AltModifier)
        command = held in (Modifier.ControlModifier, Modifier.AltModifier)  # both make AltGr
        if command or not (event.text().strip() and event.text().isprintable()):
            return False
        self.edit(self._selection.cursor, event.text())
        return True

    def _move(self, event: QKeyEvent) -> bool:
        key, selection = event.key(), self._selection
        shift = bool(event.modifiers() & Modifier.ShiftModifier)
        far = bool(event.modifiers() & Modifier.ControlModifier)
        if key in (Key.Key_Tab, Key.Key_Backtab):
            backwards = shift or key == Key.Key_Backtab
            if far:
                return self._grid.focusNextPrevChild(not backwards)
            return self._tab(backwards=backwards)
        if key in ENTER:
            line, column = selection.cursor
            column = column if shift else self._row_start(selection.cursor)
            selection.start(Place(line + (-1 if shift else 1), column))
        elif target := self._target(key, selection.reach if shift else selection.cursor, far):
            (selection.extend if shift else selection.start)(target)
        else:
            return False
        self._tabbed = None
        return True

    def _target(self, key: int, origin: Place, far: bool) -> Place | None:
        line, column = origin
        end = Place(self._sheet.line_count - 1, len(self._sheet.names) - 1)
        if key in ARROWS:
            down, right = ARROWS[key]
            if far:
                return Place((line, end.line, 0)[down], (column, end.column, 0)[right])
            return Place(line + down, column + right)
        page = self._grid.places.page
        targets: dict[int, Place] = {
            Key.Key_PageUp: Place(line - page, column),
            Key.Key_PageDown: Place(line + page, column),
            Key.Key_Home: Place(0 if far else line, 0),
            Key.Key_End: Place(end.line if far else line, end.column),
        }
        return targets.get(key)

    def _row_start(self, place: Place) -> int:
        """Enter goes back to the column where a run of Tabs began."""
        return self._tabbed[0] if self._tabbed and self._tabbed[1] == place else place.column

    def _tab(self, *, backwards: bool) -> bool:
        cursor = self._selection.cursor
        if backwards and cursor.column == 0:
            return False  # the way out of the grid
        start = self._row_start(cursor)
        self._selection.start(Place(cursor.line, cursor.column + (-1 if backwards else 1)))
        self._tabbed = (start, self._selection.cursor)
        return True

    def _finish(self, key: QKeyEvent | None) -> None:
        if (place := self._editing) is None:
            return
        text = self.editor.text().strip()
        self.abandon()
        if place.line == HEADING:
            self._edits.name_column(place.column, text)
            if key:
                self._leave_heading(place, key.key())
            return
        if text != self._text_before.strip():
            self._edits.type_cell(self._editing_row, place.column, text)
        if key:
            self._selection.place_cursor(place)
            self._move(key)

    def _leave_heading(self, place: Place, key: int) -> None:
        start = self._row_start(place)
        column = place.column + (1 if key == Key.Key_Tab else -1)
        if key in (Key.Key_Tab, Key.Key_Backtab) and 0 <= column <= self._sheet.last.column:
            self._tabbed = (start, Place(HEADING, column))
            self.edit(Place(HEADING, column))
        else:
            self._selection.start(Place(self._grid.places.top, start))

    def _place_editor(self) -> None:
        if self._editing is not None:
            rect = self._grid.places.rect(self._editing)
            hidden = self._editing.line != HEADING and self._editing.line < self._grid.places.top
            self.editor.setGeometry(rect.translated(0, -9999) if hidden else rect)
