"""A form that shows settings, and turns a change to one into an edit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSizePolicy, QWidget

from gui.panes.builder.editor import Editor
from gui.panes.builder.fields import (
    ColumnField,
    ValueButton,
    add_item,
    gone,
    new_menu,
    note,
    open_below,
    show_note,
)
from gui.panes.builder.order_popup import OrderPopup
from gui.panes.builder.settings import Amount, Either, InOrder, OneColumn, OneOf, Setting, Tick
from gui.theme import GAP, TIGHT
from gui.widgets import layouts
from gui.widgets.plain import plain_label, plain_tooltip

_LABEL_SAMPLE = "Confidence"


class SettingsForm(QWidget):
    """Is always given the same settings in the same order, so that focus outlives a refresh."""

    def __init__(self, editor: Editor, *, explained: bool) -> None:
        super().__init__()
        self._editor, self._explained = editor, explained
        self._rows: dict[str, _Row] = {}
        self._layout = layouts.column(self, spacing=GAP if explained else TIGHT)

    def field(self, label: str) -> QWidget:
        return self._rows[label].field

    def show_settings(self, settings: Sequence[Setting]) -> None:
        for setting in settings:
            if setting.label not in self._rows:
                self._rows[setting.label] = _Row(self._editor, setting, self._change)
                self._layout.addWidget(self._rows[setting.label])
            self._rows[setting.label].refresh(setting, self._explained)

    def _change(self, setting: Setting, value: Any) -> None:
        if value == setting.value:
            return
        wanting = {label for label, row in self._rows.items() if row.wants_column}
        wanting.add(setting.label)
        subject = setting.subject or f"the {setting.label.lower()}"
        self._editor.apply(f"Change {subject}", setting.changed(value))
        for label, row in self._rows.items():
            if row.wants_column and label not in wanting and isinstance(row.field, ColumnField):
                QTimer.singleShot(0, row, row.field.click)  # once it has been laid out


class _Row(QWidget):
    def __init__(
        self, editor: Editor, setting: Setting, change: Callable[[Setting, Any], None]
    ) -> None:
        super().__init__()
        self._editor, self._setting, self._change = editor, setting, change
        self.field = self._make_field()
        self.field.setAccessibleName(setting.label)
        self._help = note()
        self._label = plain_label(setting.label)
        line = layouts.row(None, spacing=TIGHT)
        if not isinstance(setting.control, Tick):
            self._label.setMinimumWidth(self.fontMetrics().horizontalAdvance(_LABEL_SAMPLE) + GAP)
            line.addWidget(self._label)
        line.addWidget(self.field, 1)
        layout = layouts.column(self, spacing=2)
        layout.addLayout(line)
        layout.addWidget(self._help)

    @property
    def wants_column(self) -> bool:
        setting, control = self._setting, self._setting.control
        required = isinstance(control, OneColumn) and control.required
        return required and setting.shown and setting.value is None

    def refresh(self, setting: Setting, explained: bool) -> None:
        self._setting = setting
        self.setVisible(setting.shown)
        if not setting.shown:
            return
        about = setting.obstacle or setting.help
        show_note(self._help, about if explained else "")
        value, tip = setting.value, "" if explained else about
        self.field.setEnabled(not setting.obstacle)
        self._label.setEnabled(not setting.obstacle)
        self._label.setToolTip(plain_tooltip(tip))
        with QSignalBlocker(self.field):
            match setting.control, self.field:
                case OneOf(options), ValueButton() as field:
                    field.show_value(options[value][0], tip=tip)
                case Either(), ValueButton() as field:
                    field.show_value(value, tip=tip)
                case InOrder(), ValueButton() as field:
                    order, ends = " < ".join(value), " to ".join([*value[:1], *value[-1:]])
                    field.show_value(order, tip=f"{order}\n{tip}", brief=ends)
                case OneColumn() as control, ColumnField() as field:
                    self._show_column(control, field, tip)
                case Amount(), QDoubleSpinBox() as field if field.value() != value:
                    field.setValue(value)
                case Tick(), QCheckBox() as field:
                    field.setChecked(value)

    def _show_column(self, control: OneColumn, field: ColumnField, tip: str) -> None:
        name = field.column = self._setting.value
        if name is None and control.required:
            field.show_value("Choose a column", "warning", tip)
        elif name is None:
            field.show_value(control.nothing, "muted", tip)
        elif name in self._editor.data:
            field.show_value(control.wording or name)
        else:
            field.show_value(f"{name} (not in the data)", "error", gone(name))

    def _make_field(self) -> ValueButton | QDoubleSpinBox | QCheckBox:
        label = self._setting.label
        match self._setting.control:
            case OneOf():
                button = ValueButton(label)
                button.clicked.connect(self._offer)
                return button
            case Either():
                button = ValueButton(label, "swap")
                button.clicked.connect(self._swap)
                return button
            case InOrder():
                button = ValueButton(label)
                button.clicked.connect(self._arrange)
                return button
            case OneColumn(nothing, kinds):
                field = ColumnField(label, self._editor.state, nothing, kinds)
                field.chosen.connect(self._choose)
                return field
            case Amount() as amount:
                spinner = _Spinner(amount)
                spinner.valueChanged.connect(self._choose)
                return spinner
            case Tick():
                box = QCheckBox(label)
                box.toggled.connect(self._choose)
                return box

    def _choose(self, value: object) -> None:
        self._change(self._setting, value)

    def _offer(self) -> None:
        if isinstance(control := self._setting.control, OneOf):
            menu = new_menu(self)
            for value, (title, tip) in control.options.items():
                chosen = partial(self._choose, value)
                add_item(menu, title, chosen, value == self._setting.value, tip)
            open_below(menu, self.field)

    def _arrange(self) -> None:
        OrderPopup(self.field, self._setting.value, self._choose)

    def _swap(self) -> None:
        if isinstance(control := self._setting.control, Either):
            self._choose(next(value for value in control.values if value != self._setting.value))


class _Spinner(QDoubleSpinBox):
    def __init__(self, amount: Amount) -> None:
        super().__init__()
        self.setDecimals(amount.decimals)
        self.setRange(amount.least, amount.most)
        self.setSingleStep(amount.step)
        self.setSuffix(amount.suffix)
        self.setSpecialValueText(amount.least_means)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the pane must not change the model
