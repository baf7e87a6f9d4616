"""The dialog around every step's form: a live preview, what is wrong, and OK."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from core.data import steps
from core.data.dataset import Dataset
from core.data.steps import Step, prepare
from core.data.steps.preview import Preview, preview
from core.data.steps.rows import RowStep
from core.data.steps.running import check_name
from core.errors import UserError
from core.project.document import Document
from core.project.preparing import add_step, replace_step
from gui.dialogs.prepare import column_forms, row_forms
from gui.dialogs.prepare.aside_form import AsideForm
from gui.dialogs.prepare.expression_forms import ComputeForm, FilterForm
from gui.dialogs.prepare.form import Form, Incomplete
from gui.dialogs.prepare.lag_form import LagForm
from gui.dialogs.prepare.levels_form import LevelsForm
from gui.jobs import Lane
from gui.state import State
from gui.theme import MARGIN, TIGHT, WIDE, scaled, set_role
from gui.widgets import layouts
from gui.widgets.dialog import Dialog, Standard
from gui.widgets.plain import plain_label

Edit = Callable[[Document, Step], Document]

_PAUSE_MS = 120
_FRAME = 32  # the title bar
_NARROW = ("Row", "Rows", "Group")
_FORMS: dict[type[Step], type[Form]] = {
    steps.Rename: column_forms.RenameForm,
    steps.DeleteColumn: column_forms.DeleteForm,
    steps.ChangeKind: column_forms.KindForm,
    steps.MissingCodes: column_forms.MissingForm,
    steps.EditLevels: LevelsForm,
    steps.Cut: column_forms.CutForm,
    steps.DatePart: column_forms.DatePartForm,
    steps.Lag: LagForm,
    steps.Compute: ComputeForm,
    steps.Filter: FilterForm,
    steps.ExcludeRows: row_forms.ExclusionForm,
    steps.CorrectCells: row_forms.CorrectionsForm,
    steps.AddRows: row_forms.RowsForm,
    steps.AddColumn: row_forms.NameForm,
    steps.AddNumbers: row_forms.NameForm,
    steps.PutAside: AsideForm,
}


def new_step(state: State, start: Step, parent: QWidget, edit: Edit = add_step) -> None:
    """Opens the dialog with its fields set from `start`."""
    StepDialog(state, start, state.data, edit, parent).open()


def edit_step(state: State, position: int, parent: QWidget) -> None:
    recipe = state.document.recipe

    def edit(document: Document, step: Step) -> Document:
        if document.recipe.steps != recipe.steps:
            raise UserError("The steps have changed in the meantime. Open this one again.")
        return replace_step(document, position, step)

    state.jobs.submit(
        "step dialog",
        "",
        lambda: prepare(recipe.source.data, recipe.steps[:position]).data,
        lambda data: StepDialog(state, recipe.steps[position], data, edit, parent).open(),
        lane=Lane.VIEWS,
    )


class StepDialog(Dialog):
    def __init__(
        self, state: State, start: Step, data: Dataset, edit: Edit, parent: QWidget
    ) -> None:
        form = _FORMS[type(start)]
        super().__init__(parent.window(), form.title, Standard.Ok | Standard.Cancel)
        self._state, self._edit = state, edit
        self._checked: Step | None = None
        self._accept_when_checked = False
        self.form = form(start, data, state.jobs)

        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.sample = QTreeWidget()
        self.sample.setRootIsDecorated(False)
        self.sample.setUniformRowHeights(True)
        self.sample.setObjectName("sample")
        self.sample.setAccessibleName("Preview")
        self.sample.setHeaderLabels(["Preview"])
        self.sample.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.sample.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sample.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.sample.header().setStretchLastSection(False)
        self.sample.header().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.sample.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.sample.setFixedHeight(scaled(150))
        self.sample.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.buttons.accepted.connect(self.accept)
        self.ok = self.buttons.button(Standard.Ok)

        parts = (self.form, self.message, self.sample, self.buttons)
        self._layout = layouts.column(self, *parts, spacing=MARGIN, margins=WIDE)
        self._layout.setStretch(0, 1)
        self.sample.setVisible(self.form.previewed)
        self.setMinimumWidth(min(scaled(self.form.wanted_width), self.screen().size().width()))
        for view in self.form.findChildren(QAbstractItemView):
            view.ensurePolished()  # its lines were measured before the dialog's style reached it
            view.doItemsLayout()

        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._check)
        self.form.changed.connect(self._wait)
        self.form.setFocus()
        self._check()

    def accept(self) -> None:
        """Enter may come before the preview; the step is then added as soon as it proves to fit."""
        if self._checked is None:
            self._accept_when_checked = True
            return self._check()
        try:
            document = self._edit(self._state.document, self._checked)
        except UserError as error:
            return self._refuse(error)
        self._state.edit(self.form.title, document)
        return super().accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        for channel in ("step preview", "step values"):
            self._state.jobs.drop(channel)
        super().done(result)

    def showEvent(self, event: QShowEvent) -> None:
        """With large text the preview gives way, down to its headings and two lines."""
        room = self.screen().availableSize().height() - _FRAME
        if (excess := self.height() - room) > 0:
            least = 3 * (self.fontMetrics().height() + TIGHT)
            self.sample.setFixedHeight(max(self.sample.height() - excess, least))
            self._layout.activate()
            self.resize(self.width(), room)
        super().showEvent(event)

    def _wait(self) -> None:
        self._checked, self._accept_when_checked = None, False
        self._state.jobs.drop("step preview")
        self.ok.setEnabled(True)
        self._pause.start()

    def _check(self) -> None:
        self._pause.stop()
        data = self.form.data
        try:
            step = self.form.step()
            check_name(step, data.names)
        except UserError as error:
            return self._refuse(error)
        if isinstance(step, RowStep | steps.DeleteColumn):
            return self._approve(step, None)
        return self._state.jobs.submit(
            "step preview",
            "",
            lambda: preview(step, data),
            lambda shown: self._approve(step, shown),
            failed=self._refuse,
            lane=Lane.VIEWS,
        )

    def _approve(self, step: Step, shown: Preview | None) -> None:
        self._checked = step
        self.form.mark(None)
        self.ok.setEnabled(True)
        self.sample.clear()
        if shown is None:
            self._say("", "muted")
        else:
            self._say(f"{shown.summary} {shown.problem}", "warning" if shown.problem else "muted")
            self.sample.setColumnCount(len(shown.headings))
            self.sample.setHeaderLabels(list(shown.headings))
            for place, heading in enumerate(shown.headings):
                modes = QHeaderView.ResizeMode
                mode = modes.ResizeToContents if heading in _NARROW else modes.Stretch
                self.sample.header().setSectionResizeMode(place, mode)
            self.sample.addTopLevelItems([QTreeWidgetItem(list(line)) for line in shown.lines])
        if self._accept_when_checked:
            self.accept()

    def _refuse(self, error: UserError) -> None:
        self._checked, self._accept_when_checked = None, False
        self.form.mark(error.span)
        self.ok.setEnabled(False)
        self.sample.clear()
        self._say(error.message, "muted" if isinstance(error, Incomplete) else "error")

    def _say(self, text: str, role: str) -> None:
        self.message.setText(text)
        set_role(self.message, role)
        if self.isVisible():  # a long message would squeeze the fields
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
