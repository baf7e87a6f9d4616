"""The short forms for steps about one column."""

from __future__ import annotations

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from core.data.cells import number_text
from core.data.dataset import Kind
from core.data.steps import ChangeKind, Cut, DatePart, DeleteColumn, MissingCodes, Rename
from core.data.steps.cuts import MOST_GROUPS
from core.data.steps.derived import DatePartName
from core.data.steps.entries import KIND_WORDS
from core.project.preparing import unused_name
from core.report.formatting import counted
from gui.dialogs.prepare.form import Form, Incomplete, typed_number, typed_numbers

_VALUE = Qt.ItemDataRole.UserRole


class RenameForm(Form):
    title = "Rename column"
    previewed = False

    def build(self, step: Rename) -> None:
        self.column = self.add_column(step.column)
        self.name = self.add_text("New name", step.to)
        self.name.selectAll()
        self.setFocusProxy(self.name)

    def step(self) -> Rename:
        step = Rename(self.column.currentData(), self.name.text().strip())
        if step.to in (step.column, ""):
            raise Incomplete("Type the new name. Analyses and later steps will follow it.")
        return step


class DeleteForm(Form):
    title = "Delete column"
    previewed = False

    def build(self, step: DeleteColumn) -> None:
        self.column = self.add_column(step.column)

    def step(self) -> DeleteColumn:
        step = DeleteColumn(self.column.currentData())
        step.apply(None, self.data)
        return step


class KindForm(Form):
    title = "Change kind"

    def build(self, step: ChangeKind) -> None:
        self.column = self.add_column(step.column)
        kinds = {kind: words.capitalize() for kind, words in KIND_WORDS.items()}
        self.kind = self.add_choice("Treat as", kinds, step.kind)

    def step(self) -> ChangeKind:
        return ChangeKind(self.column.currentData(), Kind(self.kind.currentData()))


class MissingForm(Form):
    title = "Declare missing values"

    def build(self, step: MissingCodes) -> None:
        self.column = self.add_column(step.column)
        self.values = QListWidget()
        self.values.setFixedHeight(186)
        self.values.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.values.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.values.itemChanged.connect(self.changed)
        self.rows.addRow("Means missing", self.values)
        self.others = self.add_text("Other values", "; ".join(step.codes), "-99; -98")
        self.below, self.above = (
            self.add_text(label, "" if limit is None else number_text(limit))
            for label, limit in (("Anything below", step.below), ("Anything above", step.above))
        )
        self._unlisted: tuple[str, ...] | None = step.codes
        self.column.currentIndexChanged.connect(self._ask)
        self._ask()

    def step(self) -> MissingCodes:
        limits = (
            field.text().strip() if self._numeric else "" for field in (self.below, self.above)
        )
        below, above = (typed_number(text) if text else None for text in limits)
        codes = tuple(dict.fromkeys([*self._ticked(), *self._typed()]))
        if not codes and below is None and above is None:
            raise Incomplete("Tick or type the values that stand for “no answer” or the like.")
        return MissingCodes(self.column.currentData(), codes, below, above)

    @property
    def _numeric(self) -> bool:
        name = self.column.currentData()
        return name in self.data and self.data[name].kind is Kind.NUMERIC

    def _ticked(self) -> list[str]:
        items = map(self.values.item, range(self.values.count()))
        return [item.data(_VALUE) for item in items if item.checkState() == Qt.CheckState.Checked]

    def _typed(self) -> list[str]:
        if self._numeric:
            return [number_text(value) for value in typed_numbers(self.others.text())]
        return [part.strip() for part in self.others.text().split(";") if part.strip()]

    def _ask(self) -> None:
        if self._unlisted is None:
            self.values.clear()
        for field in (self.below, self.above):
            self.rows.setRowVisible(field, self._numeric)
        self.count_values(self.column.currentData(), self._list, lambda _: self._list({}))

    def _list(self, counts: dict[str, int]) -> None:
        codes, self._unlisted = self._unlisted or (), None
        for value, count in counts.items():
            item = QListWidgetItem(f"{value}    ({counted(count, 'row')})")
            item.setData(_VALUE, value)
            item.setCheckState(Qt.CheckState.Checked if value in codes else Qt.CheckState.Unchecked)
            self.values.addItem(item)
        if codes:
            self.others.setText("; ".join(code for code in codes if code not in counts))


class DerivedForm(Form):
    """Suggests a name for the new column until the user types one."""

    def add_name(self, name: str) -> None:
        self.name = self.add_text("New column", name or self._suggestion())
        self.name.setModified(bool(name))
        self.changed.connect(self._suggest)

    def suggested_name(self) -> str:
        raise NotImplementedError

    def _suggestion(self) -> str:
        return unused_name(self.suggested_name(), self.data.names)

    def _suggest(self) -> None:
        if not self.name.isModified() and self.name.text() != self._suggestion():
            self.name.setText(self._suggestion())


class CutForm(DerivedForm):
    title = "Cut into groups"

    def build(self, step: Cut) -> None:
        self.column = self.add_column(step.column, [Kind.NUMERIC])
        methods = {
            "quantile": "Groups of equal size (quantiles)",
            "width": "Ranges of equal width",
            "points": "At points that I choose",
        }
        self.method = self.add_choice("Cut", methods, step.method)
        self.groups = self.add_count("Groups", step.groups, 2, MOST_GROUPS)
        self.points = self.add_text(
            "Points", ", ".join(map(number_text, step.points)), "18, 40, 65"
        )
        self.upper = self.add_toggle("A point belongs to the group below it", step.upper_included)
        self.labels = self.add_text("Group names", "; ".join(step.labels), "Optional: low; high")
        self.add_name(step.name)
        self.method.currentIndexChanged.connect(self._show_fields)
        self._show_fields()

    def suggested_name(self) -> str:
        return f"{self.column.currentData()}_group"

    def step(self) -> Cut:
        method = self.method.currentData()
        labels = tuple(part.strip() for part in self.labels.text().split(";") if part.strip())
        common = (self.column.currentData(), self.name.text().strip(), method)
        if method != "points":
            return Cut(*common, groups=self.groups.value(), labels=labels)
        if not (points := tuple(sorted(set(typed_numbers(self.points.text()))))):
            raise Incomplete("Type the values where one group ends and the next begins.")
        return Cut(*common, points=points, upper_included=self.upper.isChecked(), labels=labels)

    def _show_fields(self) -> None:
        chosen = self.method.currentData() == "points"
        for field in (self.groups, self.points, self.upper):
            self.rows.setRowVisible(field, chosen != (field is self.groups))


class DatePartForm(DerivedForm):
    title = "Take part of a date"

    def build(self, step: DatePart) -> None:
        self.column = self.add_column(step.column, [Kind.DATE])
        parts = {part: part.capitalize() for part in get_args(DatePartName)}
        self.part = self.add_choice("Take", parts, step.part)
        self.add_name(step.name)

    def suggested_name(self) -> str:
        return f"{self.column.currentData()}_{self.part.currentData()}"

    def step(self) -> DatePart:
        return DatePart(
            self.column.currentData(), self.name.text().strip(), self.part.currentData()
        )
