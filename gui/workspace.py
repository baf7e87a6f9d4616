"""The panes around an open table, and how they share the room."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QApplication, QSplitter, QTabWidget, QWidget

from gui import home
from gui.icons import icon
from gui.panes.analyses import AnalysesPane
from gui.panes.builder import BuilderPane
from gui.panes.data import DataPane
from gui.panes.import_bar import ImportBar
from gui.panes.notes import NotesPane
from gui.panes.steps import StepsPane
from gui.panes.variables import VariablesPane
from gui.state import State
from gui.theme import scaled, theme
from gui.widgets.layouts import column

_VARIABLES_WIDTH, _BUILDER_WIDTH = 240, 270
_DATA_SHARE, _TYPING_SHARE = 0.27, 0.5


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
        self.side.tabBar().setAccessibleName("Variables and steps")
        self.side.addTab(self.variables, "Variables")
        self.side.addTab(self.steps, "Steps")
        # A plain list of columns needs no builder, and leaves its width to the results.
        self._lists = _splitter(Qt.Orientation.Vertical, self.side, self.builder.columns_page)
        self._lists.setStretchFactor(0, 1)
        self._analysis = _splitter(Qt.Orientation.Horizontal, self.builder, self.analyses)
        self._analysis.setStretchFactor(1, 1)
        left, right = QWidget(), QWidget()
        column(left, self._lists, self.notes).setStretch(0, 1)
        # Above the builder too, so that the tabs stay put when it comes and goes.
        column(right, self.analyses.entry_bar, self._analysis).setStretch(1, 1)
        self._across = _splitter(Qt.Orientation.Horizontal, left, right)
        self._across.setStretchFactor(1, 1)

        # How the file was read shares the data's own bar, which leaves the grid another row.
        self.data.make_room_for(in_the_bar=self.import_bar.how_read, above_the_grid=self.import_bar)
        self.addWidget(self._across)
        self.addWidget(self.data)

        self.data.fold.toggled.connect(self._show_data)
        state.loaded.connect(self._greet_data)
        state.changed.connect(self._follow_recipe)
        state.data_changed.connect(self._follow_recipe)
        state.changed.connect(self._follow_analysis)
        for splitter in (self, self._across, self._analysis):
            splitter.splitterMoved.connect(partial(self._remember, splitter))
        theme.text_resized.connect(self._share_width)
        self._follow_recipe()
        self._follow_analysis()

    @property
    def panes(self) -> list[QWidget]:
        """Those in view, in reading order."""
        every = (self.side, self.builder.columns_page, self.analyses.entry_bar, self.builder)
        return [pane for pane in (*every, self.analyses, self.data) if pane.isVisible()]

    def showEvent(self, event: QShowEvent) -> None:
        if not self._unfolded_sizes:
            self._lay_out()
        if not event.spontaneous():  # coming back from being minimised changes nothing
            self._greet_data()

    def find_variable(self) -> None:
        self.side.setCurrentWidget(self.variables)
        self.variables.search.setFocus()
        self.variables.search.selectAll()

    def reset_layout(self) -> None:
        home.settings().remove("layout")
        self._lay_out()

    def _lay_out(self) -> None:
        shown = not home.number("layout/folded", 0)
        self._share_width()
        self.data.fold.setChecked(True)
        self._give_data(_usual_data_share())
        self.data.fold.setChecked(shown)

    def _share_width(self) -> None:
        """Larger text widens the side panes, but only so far: the results need room too."""
        width = self.width()
        left, middle = (
            min(home.number(key, max(usual, min(scaled(usual), width // part))), width // 2)
            for key, usual, part in (
                ("layout/variables", _VARIABLES_WIDTH, 5),
                ("layout/builder", _BUILDER_WIDTH, 4),
            )
        )
        self._across.setSizes([left, self.width() - left - 1])
        self._analysis.setSizes([middle, self.width() - left - middle - 2])

    def _remember(self, splitter: QSplitter, *_: int) -> None:
        first, second = splitter.sizes()
        if splitter is not self:
            key = "layout/variables" if splitter is self._across else "layout/builder"
            home.settings().setValue(key, first)
        elif self.data.fold.isChecked():
            home.settings().setValue("layout/data", round(1000 * second / (first + second)))

    def _greet_data(self) -> None:
        """An empty table is there to be typed into; any other, to pick variables from."""
        if not self.isVisible():
            return
        was_blank, self._blank = self._blank, self.data.sheet.blank
        if self._blank:
            self.data.fold.setChecked(True)
            self.data.setFocus()
        else:
            self.find_variable()
        if self._blank != was_blank and self.data.fold.isChecked():
            self._give_data(_TYPING_SHARE if self._blank else _usual_data_share())

    def _give_data(self, share: float) -> None:
        self._unfolded_sizes = [round(self.height() * part) for part in (1 - share, share)]
        self.setSizes(self._unfolded_sizes)

    def _show_data(self, shown: bool) -> None:
        if not shown:
            self._unfolded_sizes = self.sizes()
        home.settings().setValue("layout/folded", int(not shown))
        self.data.show_rows(shown)
        self.setSizes(self._unfolded_sizes if shown else [self.height(), self.data.bar.height()])

    def _follow_analysis(self) -> None:
        focused = QApplication.focusWidget()
        if focused and self.builder.isAncestorOf(focused) and not self.builder.is_needed:
            self.analyses.entry_tabs.setFocus()  # or else typing would go into the data
        self.builder.setVisible(self.builder.is_needed)
        self.builder.columns_page.setVisible(self.builder.columns_page.is_needed)

    def _follow_recipe(self) -> None:
        count = len(self._state.document.recipe.steps)
        self.side.setTabText(1, f"Steps ({count})" if count else "Steps")
        troubled = self._state.prepared.problems
        self.side.setTabIcon(1, icon("warning", "warning") if troubled else QIcon())


def _usual_data_share() -> float:
    return min(home.number("layout/data", round(1000 * _DATA_SHARE)), 900) / 1000


def _splitter(orientation: Qt.Orientation, *panes: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=1)
    for pane in panes:
        splitter.addWidget(pane)
    return splitter
