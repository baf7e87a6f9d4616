"""Shows the builder that suits the current analysis."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from gui.panes.builder.columns import ColumnsPage
from gui.panes.builder.diagram import AdjustmentWarning, DiagramPage
from gui.panes.builder.drops import ColumnDrop
from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import note, show_note
from gui.panes.builder.formula_line import FormulaLine
from gui.panes.builder.groups import Groups
from gui.panes.builder.options import Options
from gui.panes.builder.outcome import Outcome
from gui.panes.builder.predictors import Predictors, ZeroPredictors
from gui.state import State
from gui.theme import GAP, MARGIN, TIGHT, scaled, theme
from gui.widgets import layouts

_HEIGHT_PER_FORMULA_LINE = 140  # in a short pane the chips need the room more


class BuilderPane(QStackedWidget):
    def __init__(self, state: State, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._state = state
        self._editor = Editor(state, self)
        self.model_page = ModelPage(self._editor)
        self.columns_page = ColumnsPage(state)  # the workspace puts it under the variables
        self.diagram_page = DiagramPage(state)
        for page in (self.model_page, self.diagram_page):
            self.addWidget(page)
        self.setAccessibleName("Builder")
        self._fit_text()
        theme.text_resized.connect(self._fit_text)

        state.changed.connect(self._refresh)
        state.data_changed.connect(self._refresh)
        state.predictors_requested.connect(self._add)
        state.outcome_requested.connect(self._set_outcome)
        self._refresh()

    @property
    def is_needed(self) -> bool:
        builds = self._editor.has_model or self.diagram_page.editor.has_diagram
        return builds or self._state.current is None

    def sizeHint(self) -> QSize:
        return QSize(280, 400)

    def _fit_text(self) -> None:
        self.setMinimumSize(scaled(230), 160)

    def _refresh(self) -> None:
        self.model_page.refresh()
        self.columns_page.refresh()
        if self.diagram_page.editor.has_diagram:
            self.diagram_page.refresh()
            self.setCurrentWidget(self.diagram_page)
        else:
            self.setCurrentWidget(self.model_page)

    def _add(self, names: Sequence[str]) -> None:
        if self.diagram_page.editor.has_diagram:
            self.diagram_page.editor.add_columns(names)
        elif self.columns_page.is_needed:
            self.columns_page.add(names)
        else:
            self._editor.add_columns(names)

    def _set_outcome(self, name: str) -> None:
        if self.diagram_page.editor.has_diagram:
            self.diagram_page.editor.mark_column("outcome", name)
        else:
            self._editor.set_outcome(name)


class ModelPage(QWidget):
    """The formula stays in view while the rest scrolls."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._variables: object = None
        self.outcome = Outcome(editor)
        self.predictors = Predictors(editor)
        self.zero_part = ZeroPredictors(editor)
        self.groups = Groups(editor)
        self.adjustment = AdjustmentWarning(editor)
        self.options = Options(editor)
        self.narrowing = note("warning")
        self.formula = FormulaLine(editor)

        content = QWidget()
        self._sections = (
            self.outcome,
            self.predictors,
            self.zero_part,
            self.groups,
            self.adjustment,
            self.options,
        )
        margins = (MARGIN, GAP, MARGIN, 0)
        layouts.column(content, *self._sections, spacing=GAP, margins=margins).setStretch(1, 1)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setWidget(content)
        self.formula.setContentsMargins(MARGIN, 0, MARGIN, GAP)

        self.narrowing.setContentsMargins(MARGIN, 0, MARGIN, 0)
        layouts.column(self, self.scroller, self.narrowing, self.formula, spacing=TIGHT).setStretch(
            0, 1
        )
        editor.narrowed.connect(partial(show_note, self.narrowing))
        ColumnDrop(self, self.predictors.chips, editor.add_columns)
        self.options.header.toggled.connect(self._reveal_options)

    def refresh(self) -> None:
        show_note(self.narrowing, "")
        for section in (*self._sections, self.formula):
            section.refresh()
        spec = self._editor.spec
        if (spec.outcome, spec.main.terms) != self._variables:  # Options may have hidden them
            self._variables = (spec.outcome, spec.main.terms)
            self.scroller.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.formula.field.limit_lines(max(2, self.height() // _HEIGHT_PER_FORMULA_LINE))

    def _reveal_options(self) -> None:
        bar = self.scroller.verticalScrollBar()
        QTimer.singleShot(0, self, lambda: bar.setValue(self.options.y()))  # once laid out
