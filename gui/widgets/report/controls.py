"""The widgets behind a report's controls. Each is kept, and so keeps focus, across reports."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QWidget,
    QWidgetAction,
)

from core.errors import UserError
from core.report.controls import (
    Button,
    Choice,
    Choices,
    Controls,
    FileInput,
    TextArea,
    TextInput,
    Toggle,
)
from core.report.formatting import listed
from gui.dialogs.files import ask_to_open
from gui.icons import icon
from gui.theme import GAP, MARGIN, TIGHT, scaled, set_role
from gui.widgets.eliding import ElidedComboBox
from gui.widgets.flow_layout import FlowLayout
from gui.widgets.layouts import column, row
from gui.widgets.menus import below
from gui.widgets.plain import ElidedLabel, plain_label, plain_tooltip
from gui.widgets.report.context import Context
from gui.widgets.report.parts import arrange, numbered, paragraph, set_caption

_WIDEST, _WIDEST_LABEL = 240, 300
_MOST_LISTED = 12
_TYPING_PAUSE_MS = 500


class _ControlView(QWidget):
    """A control's field, after its label where the field does not show that itself."""

    def __init__(self, context: Context, field: QWidget, label: str = "") -> None:
        super().__init__()
        self.context = context
        self.control: Any = None
        self._caption: ElidedLabel | None = None
        layout = row(self, field, spacing=TIGHT + 2)
        if label:
            caption = ElidedLabel(label, "muted", is_name=True)
            caption.setMaximumWidth(scaled(_WIDEST_LABEL))
            layout.insertWidget(0, caption)
            self._caption = caption
            field.setAccessibleName(label)

    def display(self, control: Any) -> None:
        self.control = control
        self.setToolTip(plain_tooltip(getattr(control, "help", "")))
        if (caption := self._caption) and caption.sizeHint().width() <= caption.maximumWidth():
            caption.setToolTip("")  # it is whole, so the help shows there too
        self.refresh()

    def refresh(self) -> None:
        """Makes the field show the control's value, if it has one."""

    def change(self, action_for: Callable[[Any], Any], value: object) -> None:
        try:
            action = action_for(value)
        except UserError as error:
            self.refuse(error)
        else:
            self.context.perform(f"Change “{self.control.label}”", action)

    def refuse(self, error: UserError) -> None:
        self.context.state.jobs.failed.emit(error)
        self.refresh()


class ButtonView(_ControlView):
    def __init__(self, context: Context, label: str) -> None:
        self.field = QPushButton()
        set_caption(self.field, label)
        super().__init__(context, self.field)
        self.field.clicked.connect(self._act)

    def _act(self) -> None:
        self.context.perform(self.control.label, self.control.action)


class FileInputView(ButtonView):
    def refresh(self) -> None:
        self.field.setIcon(icon("open"))
        self.field.setIconSize(QSize(scaled(24), scaled(16)))  # wider, to part it from the text

    def _act(self) -> None:
        title = self.control.label.removesuffix("…")
        source = self.context.state.document.recipe.source.path
        ask_to_open(self, title, self._open, projects=False, source=source)

    def _open(self, path: Path) -> None:
        self.change(self.control.chosen, str(path))


class ToggleView(_ControlView):
    def __init__(self, context: Context, label: str) -> None:
        self.field = QCheckBox()
        set_caption(self.field, label)
        super().__init__(context, self.field)
        self.field.clicked.connect(self._act)

    def refresh(self) -> None:
        self.field.setChecked(self.control.value)

    def _act(self) -> None:
        self.change(self.control.toggled, self.field.isChecked())


class ChoiceView(_ControlView):
    def __init__(self, context: Context, label: str) -> None:
        self.field = ElidedComboBox()
        super().__init__(context, self.field, label)
        self._options: list[tuple[str, str]] = []
        self.field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.field.setMaximumWidth(scaled(_WIDEST))
        self.field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.field.installEventFilter(self)
        self.field.activated.connect(self._act)

    def refresh(self) -> None:
        if (options := list(self.control.options.items())) != self._options:
            self._options = options
            self.field.clear()
            for value, text in options:
                self.field.addItem(text, value)
        self.field.setCurrentIndex(self.field.findData(self.control.value))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:  # scrolling past must not change a result
            event.ignore()
            return True
        return False

    def _act(self, index: int) -> None:
        self.change(self.control.chosen, self._options[index][0])


class ChoicesView(_ControlView):
    """A button that sums up the choice, and drops down a list to tick."""

    def __init__(self, context: Context, label: str) -> None:
        self.field = QPushButton()
        super().__init__(context, self.field, label)
        self._options: list[tuple[str, str]] = []
        self._values: list[str] = []
        self.list = QListWidget()
        self.list.setAccessibleName(label)
        self.list.setFrameShape(QListWidget.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._act)
        self.list.installEventFilter(self)
        self._menu = QMenu(self)
        holder = QWidgetAction(self._menu)
        holder.setDefaultWidget(self.list)
        self._menu.addAction(holder)
        self.field.setIcon(icon("chevron-down", "muted"))
        self.field.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # the arrow comes last
        self.field.clicked.connect(self._drop_down)

    def refresh(self) -> None:
        self._values = list(self.control.values)
        if (options := list(self.control.options.items())) != self._options:
            self._options = options
            self.list.clear()
            self.list.addItems([text for _, text in options])
        self._show_values()

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        ticks = event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Space
        if ticks and self.list.currentItem():
            self._act(self.list.currentItem())
        return bool(ticks)

    def _show_values(self) -> None:
        for index, (value, _) in enumerate(self._options):
            item = self.list.item(index)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            ticked = value in self._values
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        text = listed((self.control.options.get(value, value) for value in self._values), 3)
        set_caption(self.field, text or "Choose…")

    def _drop_down(self) -> None:
        rows = min(self.list.count(), _MOST_LISTED)
        self.list.setFixedSize(scaled(_WIDEST), rows * self.list.sizeHintForRow(0) + TIGHT)
        self._menu.popup(below(self.field))
        self.list.setFocus()

    def _act(self, item: QListWidgetItem) -> None:
        value = self._options[self.list.row(item)][0]
        (self._values.remove if value in self._values else self._values.append)(value)
        self._show_values()
        self.change(self.control.chosen, tuple(self._values))


class TextInputView(_ControlView):
    def __init__(self, context: Context, label: str) -> None:
        self.field = QLineEdit()
        super().__init__(context, self.field, label)
        self.field.setFixedWidth(scaled(110))
        self.field.editingFinished.connect(self._act)
        self.problem = paragraph(role="error")
        self.problem.hide()
        self._shown: str | None = None

    def refresh(self) -> None:
        """What is being typed, or was refused, stays until the value itself changes."""
        typing = self.field.hasFocus() and self.field.isModified()
        refused = not self.problem.isHidden() and self.control.value == self._shown
        if not typing and not refused:
            self._shown = self.control.value
            self._complain("")
            if self.field.text() != self.control.value:
                self.field.setText(self.control.value)

    def refuse(self, error: UserError) -> None:
        self._complain(error.message)

    def _complain(self, message: str) -> None:
        if message != self.problem.text():
            self.problem.setText(message)
            self.problem.setVisible(bool(message))
            set_role(self.field, "error" if message else "")

    def _act(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self._complain("")
            self.change(self.control.entered, self.field.text())


class TextAreaView(_ControlView):
    def __init__(self, context: Context, label: str) -> None:
        self.field = QPlainTextEdit(tabChangesFocus=True)
        self.field.setAccessibleName(label)
        self.field.setFixedSize(scaled(320), scaled(64))
        holder = QWidget()
        column(holder, plain_label(label, "muted"), self.field, spacing=TIGHT)
        super().__init__(context, holder)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._act)
        self.field.textChanged.connect(self._pause.start)
        self.field.installEventFilter(self)
        self._sent: list[str] = []  # of which reports are still to come

    def refresh(self) -> None:
        self.field.setPlaceholderText(self.control.help)
        if self.control.value == self.field.toPlainText():
            self._sent.clear()
        elif not self._pause.isActive() and self.control.value not in self._sent:
            with QSignalBlocker(self.field):
                self.field.setPlainText(self.control.value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self._pause.isActive():
            self._act()
        return False

    def _act(self) -> None:
        self._pause.stop()
        label, text = f"Write “{self.control.label}”", self.field.toPlainText()
        self._sent.append(text)
        typing_on = self.context.state.history.undo_label == label
        self.context.perform(label, self.control.entered(text), amend=typing_on)


_VIEWS: dict[type, Callable[[Context, str], _ControlView]] = {
    Button: ButtonView,
    FileInput: FileInputView,
    Toggle: ToggleView,
    Choice: ChoiceView,
    Choices: ChoicesView,
    TextInput: TextInputView,
    TextArea: TextAreaView,
}


class ControlsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._views: dict[Hashable, _ControlView] = {}
        line = QWidget()
        self._flow = FlowLayout(line, MARGIN + TIGHT, GAP)
        self._column = column(self, line, spacing=TIGHT)

    def display(self, block: Controls) -> None:
        kept, self._views = self._views, {}
        keys = numbered((type(control), control.label) for control in block.controls)
        for key, control in zip(keys, block.controls, strict=True):
            view = kept.pop(key, None) or self._make(control)
            view.display(control)
            self._views[key] = view
        arrange(self._flow, list(self._views.values()))

    def _make(self, control: Any) -> _ControlView:
        view = _VIEWS[type(control)](self._context, control.label)
        if isinstance(view, TextInputView):
            self._column.addWidget(view.problem)  # under the row, where a long message can wrap
            view.destroyed.connect(view.problem.deleteLater)
        return view
