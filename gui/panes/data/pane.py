"""Puts the grid's parts together."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from gui.panes.data.bar import Bar
from gui.panes.data.commands import Commands
from gui.panes.data.edits import Edits
from gui.panes.data.grid import Grid
from gui.panes.data.keys import Keys
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Sheet
from gui.state import State


class DataPane(QWidget):
    def __init__(self, state: State, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sheet = Sheet(state, self)
        self.selection = Selection(state, self.sheet)
        self.grid = Grid(self.sheet, self.selection)
        edits = Edits(state, self.sheet, self.selection)
        self.keys = Keys(self.grid, self.sheet, self.selection, edits)
        commands = Commands(state, self.grid, self.sheet, self.selection, edits)
        self.bar = Bar(self.sheet, self.selection, commands)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.bar)
        layout.addWidget(self.grid, 1)
        self.setFocusProxy(self.grid)
        state.loaded.connect(self.keys.abandon)
        state.loaded.connect(self.grid.reset)
