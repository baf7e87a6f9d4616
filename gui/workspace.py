"""The panes around an open table, and how they share the room."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QTabWidget, QWidget

from core.data.reading import origin_of
from gui.icons import icon
from gui.panes.analyses import AnalysesPane
from gui.panes.builder import BuilderPane
from gui.panes.data import DataPane
from gui.panes.import_bar import ImportBar
from gui.panes.notes import NotesPane
from gui.panes.steps import StepsPane
from gui.panes.variables import VariablesPane
from gui.state import State
from gui.widgets.fold_button import FoldButton
from gui.widgets.layouts import column

_VARIABLES_WIDTH, _BUILDER_WIDTH = 230, 280
_DATA_SHARE, _TYPING_SHARE = 0.27, 0.5
_UNLIMITED = 16_777_215  # Qt's QWIDGETSIZE_MAX


class Workspace(QSplitter):
    def __init__(self, state: State) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._state = state
        self._blank = False
        self._unfolded_sizes: list[int] = []
        self.variables, self.steps = VariablesPane(state), StepsPane(state)
        self.builder, self.notes = BuilderPane(state), NotesPane(state)
        self.analyses = AnalysesPane(state)
        self.import_bar, self.data = ImportBar(state), DataPane(state)

        self.side = QTabWidget()
        self.side.addTab(self.variables, "Variables")
        self.side.addTab(self.steps, "Steps")
        self._across = QSplitter(childrenCollapsible=False, handleWidth=1)
        middle = QWidget()
        column(middle, self.builder, self.notes).setStretch(0, 1)
        for pane in (self.side, middle, self.analyses):
            self._across.addWidget(pane)
        self._across.setStretchFactor(2, 1)

        self.fold = FoldButton("Data")
        self.fold.setChecked(True)
        self.fold.toggled.connect(self._show_data)
        self._file_notices = QWidget()  # around the import bar, which hides and shows itself
        column(self._file_notices, self.import_bar)
        # How the file was read shares the data's own bar, which leaves the grid another row.
        self._how_read = cast(QWidget, self.import_bar.decisions.parentWidget())
        bar = cast(QBoxLayout, self.data.bar.layout())
        bar.setContentsMargins(0, 0, 0, 0)
        bar.insertWidget(0, self.fold)
        bar.addWidget(self._how_read)
        cast(QBoxLayout, self.data.layout()).insertWidget(1, self._file_notices)
        self.addWidget(self._across)
        self.addWidget(self.data)
        self.setStretchFactor(0, 1)

        state.rows_pointed_out.connect(lambda: self.fold.setChecked(True))
        state.loaded.connect(self._greet_data)
        state.changed.connect(self._follow_recipe)
        state.data_changed.connect(self._follow_recipe)
        self._follow_recipe()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._unfolded_sizes:
            rest = self.width() - _VARIABLES_WIDTH - _BUILDER_WIDTH
            self._across.setSizes([_VARIABLES_WIDTH, _BUILDER_WIDTH, rest])
            self._give_data(_DATA_SHARE)
        if not event.spontaneous():  # coming back from being minimised changes nothing
            self._greet_data()

    def find_variable(self) -> None:
        self.side.setCurrentWidget(self.variables)
        self.variables.search.setFocus()
        self.variables.search.selectAll()

    def _greet_data(self) -> None:
        """An empty table is there to be typed into; any other, to pick variables from."""
        if not self.isVisible():
            return
        recipe, was_blank = self._state.document.recipe, self._blank
        self._blank = not (origin_of(recipe.source) or recipe.steps)
        if self._blank:
            self.fold.setChecked(True)
            self.data.setFocus()
        else:
            self.find_variable()
        if self._blank != was_blank:
            self._give_data(_TYPING_SHARE if self._blank else _DATA_SHARE)

    def _give_data(self, share: float) -> None:
        self._unfolded_sizes = [round(self.height() * part) for part in (1 - share, share)]
        self.setSizes(self._unfolded_sizes)

    def _show_data(self, shown: bool) -> None:
        if not shown:
            self._unfolded_sizes = self.sizes()
        self._file_notices.setVisible(shown)
        self.data.grid.setVisible(shown)
        self.data.setMaximumHeight(_UNLIMITED if shown else self.data.bar.height())
        self.setSizes(self._unfolded_sizes if shown else [self.height(), self.data.bar.height()])

    def _follow_recipe(self) -> None:
        recipe = self._state.document.recipe
        self._how_read.setVisible(bool(origin_of(recipe.source)))
        count = len(recipe.steps)
        self.side.setTabText(1, f"Steps ({count})" if count else "Steps")
        troubled = self._state.prepared.problems
        self.side.setTabIcon(1, icon("warning", "warning") if troubled else QIcon())
