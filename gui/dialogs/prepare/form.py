"""The fields of one kind of step, and what they have in common."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from core.data.dataset import Dataset, Kind
from core.data.steps import Step
from core.data.steps.preview import value_counts
from core.errors import UserError
from gui.icons import icon
from gui.jobs import Jobs, Lane
from gui.theme import GAP, MARGIN
from gui.widgets.eliding import ElidedComboBox


class Incomplete(UserError):
    """Nothing is wrong, but more is needed."""


class Form(QWidget):
    changed = Signal()

    title: ClassVar[str]
    previewed: ClassVar[bool] = True
    wanted_width: ClassVar[int] = 480

    def __init__(self, step: Any, data: Dataset, jobs: Jobs) -> None:
        """`data` is the table as the step will find it."""
        super().__init__()
        self.data, self._jobs = data, jobs
        self.rows = QFormLayout(self, horizontalSpacing=MARGIN, verticalSpacing=GAP)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.build(step)
        if self.focusProxy() is None and (choices := self.findChildren(ElidedComboBox)):
            self.setFocusProxy(choices[0])

    def build(self, step: Any) -> None:
        raise NotImplementedError

    def step(self) -> Step:
        """Raises UserError if the fields do not make one."""
        raise NotImplementedError

    def mark(self, span: tuple[int, int] | None) -> None:
        """Shows where in typed text the mistake is."""

    def add_text(self, label: str, text: str, placeholder: str = "") -> QLineEdit:
        field = QLineEdit(text, placeholderText=placeholder)
        field.textChanged.connect(self.changed)
        self.rows.addRow(label, field)
        return field

    def add_choice(self, label: str, options: Mapping[Any, str], value: Any) -> QComboBox:
        field = choice(options, value)
        field.currentIndexChanged.connect(self.changed)
        self.rows.addRow(label, field)
        return field

    def add_count(self, label: str, value: int, least: int, most: int) -> QSpinBox:
        field = QSpinBox(minimum=least, maximum=most)
        field.setValue(value)
        field.valueChanged.connect(self.changed)
        self.rows.addRow(label, field)
        return field

    def add_toggle(self, text: str, value: bool) -> QCheckBox:
        field = QCheckBox(text)
        field.setChecked(value)
        field.toggled.connect(self.changed)
        self.rows.addRow(field)
        return field

    def add_column(self, name: str, kinds: Collection[Kind] = tuple(Kind)) -> QComboBox:
        field = column_choice(self.data, name, kinds)
        field.currentIndexChanged.connect(self.changed)
        self.rows.addRow("Column", field)
        return field

    def count_values(
        self, name: str, done: Callable[[dict[str, int]], None], failed: Callable[[UserError], None]
    ) -> None:
        data = self.data
        self._jobs.submit(
            "step values",
            "",
            lambda: value_counts(data, name),
            done,
            failed=failed,
            lane=Lane.VIEWS,
        )


def choice(options: Mapping[Any, str], value: Any) -> QComboBox:
    field = ElidedComboBox(minimumContentsLength=10, maxVisibleItems=16)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    offer(field, options, value)
    return field


def offer(field: QComboBox, options: Mapping[Any, str], value: Any) -> None:
    field.clear()
    for option, text in options.items():
        field.addItem(text, str(option))
    field.setCurrentIndex(max(0, field.findData(str(value))))


def column_choice(data: Dataset, name: str, kinds: Collection[Kind] = tuple(Kind)) -> QComboBox:
    """A column that is gone stays on offer, so that the dialog can say what is wrong."""
    names = [column.name for column in data.columns if column.kind in kinds]
    field = choice({each: each for each in (names if name in names else [name, *names])}, name)
    for index in range(field.count()):
        each = field.itemData(index)
        picture = icon(f"kind-{data[each].kind}", "muted") if each in data else icon("warning")
        field.setItemData(index, picture, Qt.ItemDataRole.DecorationRole)
    return field


def typed_number(text: str) -> float:
    try:
        if math.isfinite(value := float(text.replace("−", "-"))):
            return value
    except ValueError:
        pass
    raise UserError(f"“{text.strip()}” is not a number. Write it like 1250.5.")


def typed_numbers(text: str) -> list[float]:
    """A comma separates only with a space after it, so that 1,5 is never taken for 1 and 5."""
    parts = [part for part in re.split(r",\s|,$|[;\s]", text) if part]
    if any("," in part for part in parts):
        raise UserError("Put a space after each comma, and write decimals with a point: 2.5, 10")
    return [typed_number(part) for part in parts]
