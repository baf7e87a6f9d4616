"""Puts the grid's parts together."""

from PySide6.QtWidgets import QWidget

from gui.panes.data.bar import Bar
from gui.panes.data.commands import Commands
from gui.panes.data.edits import Edits
from gui.panes.data.finder import Finder
from gui.panes.data.grid import Grid
from gui.panes.data.keys import Keys
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Sheet
from gui.state import State
from gui.theme import theme
from gui.widgets.fold_button import FoldButton
from gui.widgets.layouts import column

_UNLIMITED = 16_777_215  # Qt's QWIDGETSIZE_MAX


class DataPane(QWidget):
    def __init__(self, state: State, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sheet = Sheet(state, self)
        self.selection = Selection(state, self.sheet)
        self.grid = Grid(self.sheet, self.selection)
        edits = Edits(state, self.sheet, self.selection)
        self.keys = Keys(self.grid, self.sheet, self.selection, edits)
        commands = Commands(state, self.grid, self.sheet, self.selection, edits)
        self.fold = FoldButton("Data")
        self.fold.setChecked(True)
        self.bar = Bar(self.fold, self.sheet, self.selection, commands)
        self._body = QWidget()
        self.finder = Finder(state, self.grid, self.sheet, self.selection)
        self._rows = column(self._body, self.finder, self.grid)
        self._rows.setStretchFactor(self.grid, 1)
        column(self, self.bar, self._body)
        self.setFocusProxy(self.grid)
        state.loaded.connect(self.keys.abandon)
        state.loaded.connect(self.grid.reset)
        state.rows_pointed_out.connect(lambda: self.fold.setChecked(True))
        self.grid.find_requested.connect(self.begin_finding)
        theme.text_resized.connect(self._fit_bar)

    def begin_finding(self) -> None:
        self.fold.setChecked(True)
        self.finder.begin()

    def find_next(self, by: int) -> None:
        if not self.finder.isVisible():
            self.begin_finding()
        self.finder.step(by)

    def make_room_for(self, *, in_the_bar: QWidget, above_the_grid: QWidget) -> None:
        self.bar.append(in_the_bar)
        self._rows.insertWidget(0, above_the_grid)

    def show_rows(self, shown: bool) -> None:
        self._body.setVisible(shown)
        self._fit_bar()

    def _fit_bar(self) -> None:
        self.setMaximumHeight(self.bar.maximumHeight() if self._body.isHidden() else _UNLIMITED)
