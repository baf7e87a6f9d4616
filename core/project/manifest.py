"""The JSON half of a project file. docs/project-format.md describes every field."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from core.data.dataset import Column, Dataset, Kind
from core.data.source import ImportOptions, Source
from core.data.steps import Step
from core.files import legible
from core.project.document import Document, Entry, Outline, Recipe
from core.project.record import Record
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.style import STANDARD, Style

FORMAT = "fitbench"
VERSION = 2


class Header(Struct, frozen=True):
    """All that is read of a file before its version is known."""

    format: str
    version: int


class StoredColumn(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()  # of a categorical column, in order and whether used or not
    label: str = ""
    ordered: bool = False
    stray: dict[int, str] = {}
    originals: dict[int, str] = {}

    @classmethod
    def of(cls, column: Column) -> StoredColumn:
        return cls(
            column.name,
            column.kind,
            column.level_names if column.kind is Kind.CATEGORICAL else (),
            column.label,
            column.ordered,
            {int(row): text for row, text in column.stray.items()},
            {int(row): text for row, text in column.originals.items()},
        )


class StoredRemedy(Struct, frozen=True, omit_defaults=True):
    """Adds the step if it has one, and otherwise reads the file again with the options."""

    label: str
    step: Step | None = None
    options: ImportOptions = ImportOptions()

    @classmethod
    def of(cls, button: Button) -> StoredRemedy:
        if isinstance(button.action, ImportOptions):
            return cls(button.label, options=button.action)
        assert isinstance(button.action, Step)
        return cls(button.label, button.action)

    def restored(self) -> Button:
        return Button(self.label, self.options if self.step is None else self.step)


class StoredNotice(Struct, frozen=True, omit_defaults=True):
    code: str
    message: str
    severity: Literal["good", "info", "warning", "error"]
    remedies: tuple[StoredRemedy, ...] = ()
    title: str = ""

    @classmethod
    def of(cls, notice: Notice) -> StoredNotice:
        remedies = tuple(map(StoredRemedy.of, notice.remedies))
        return cls(notice.code, notice.message, notice.severity, remedies, notice.title)

    def restored(self) -> Notice:
        remedies = tuple(remedy.restored() for remedy in self.remedies)
        return Notice(self.code, self.message, self.severity, remedies, self.title)


class StoredSource(Struct, frozen=True):
    name: str
    path: str
    options: ImportOptions
    decisions: tuple[str, ...]
    notices: tuple[StoredNotice, ...]
    pasted: str
    columns: tuple[StoredColumn, ...]

    @classmethod
    def of(cls, source: Source) -> StoredSource:
        notices = tuple(map(StoredNotice.of, source.notices))
        columns = tuple(map(StoredColumn.of, source.data.columns))
        return cls(
            source.name,
            legible(source.path),
            source.options,
            source.decisions,
            notices,
            source.pasted,
            columns,
        )

    def restored(self, data: Dataset) -> Source:
        notices = tuple(notice.restored() for notice in self.notices)
        return Source(
            data, self.name, self.path, self.options, self.decisions, notices, self.pasted
        )


class Work(Struct, frozen=True):
    """A document without its source."""

    steps: tuple[Step, ...]
    analyses: tuple[Entry, ...]
    style: Style = STANDARD
    outline: Outline = Outline()
    record: Record = Record()

    @classmethod
    def of(cls, document: Document) -> Work:
        steps = document.recipe.steps
        return cls(steps, document.entries, document.style, document.outline, document.record)

    def on(self, source: Source) -> Document:
        recipe = Recipe(source, self.steps)
        return Document(recipe, self.analyses, self.style, self.outline, self.record)


class Showing(Struct, frozen=True, omit_defaults=True):
    """What was in front when the project was saved. It is no part of the work."""

    entry: int | None = None
    view: str = ""


class Manifest(Header, frozen=True):
    written_by: str
    source: StoredSource
    work: Work
    showing: Showing = Showing()
