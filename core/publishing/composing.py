"""Joins the chosen sections of a document into one report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from core.engine import Engine, Request
from core.errors import UserError
from core.export import Exporter
from core.options import Model
from core.progress import stage
from core.project.document import Document, Entry, Piece, Recipe
from core.project.outstanding import outstanding_notices
from core.publishing.exclusions import exclusion_tables, with_exclusions_noted
from core.publishing.outline import NOTE, ROWS, title_of, view_of
from core.report.blocks import Block, Notice, Report, Section, Table, Text
from core.report.controls import Controls
from core.report.figures import Figure
from core.report.style import STANDARD
from core.views import View


@dataclass(frozen=True)
class Audience:
    figures: bool = False  # whether the format has a place for them
    programs: bool = False  # they get folded tables too, whatever the outline says
    people: bool = True
    strict: bool = False  # even an analysis that is not yet set up is refused

    @classmethod
    def of(cls, exporters: Sequence[Exporter]) -> "Audience":
        programs = {exporter.for_programs for exporter in exporters}
        return cls(any(each.figures for each in exporters), True in programs, programs != {True})

    def styled(self, document: Document) -> Document:
        if self.programs and self.people and document.style != STANDARD:
            raise UserError("JSON takes no table style. Ask for it in a run of its own.")
        return replace(document, style=STANDARD) if self.programs else document


def compose_table(
    engine: Engine, document: Document, entry: Entry, view: View, name: str, audience: Audience
) -> Report:
    document = audience.styled(document)
    report = engine.report(Request.of(document, entry, view))
    data = engine.prepared(document.recipe).data
    tables = [table for table in report.find(Table) if table.name == name]
    if audience.programs:
        tables += exclusion_tables(data)
    else:
        tables = [with_exclusions_noted(table, data) for table in tables]
    return Report(document.recipe.source.name, tables, report.status, style=document.style)


def compose(
    engine: Engine, document: Document, pieces: Sequence[Piece], audience: Audience
) -> Report:
    """Refuses if an analysis fails, so that half a report is never taken for a whole one."""
    document = audience.styled(document)
    pieces = [piece for piece in pieces if piece.included]
    writer = _Writer(engine, document, pieces, audience)
    notices = data_notices(engine, document.recipe)
    level: Literal["chapter", "heading"] = "chapter" if writer.several else "heading"
    blocks: list[Block] = [notice for notice in notices if notice.severity != "info"]
    for position in range(len(pieces)):
        with stage(position / len(pieces), (position + 1) / len(pieces)):
            blocks += writer.blocks(position)
    if writer.failures:
        raise UserError("\n".join(writer.failures))
    if excluded := exclusion_tables(engine.prepared(document.recipe).data):
        blocks += [Text("Excluded rows", level), *excluded]
    if remarks := [notice for notice in notices if notice.severity == "info"]:
        blocks += [Text("How the file was read", level), *remarks]
    title = document.outline.title.strip() or document.recipe.source.name
    return Report(title, blocks, "" if writer.several else writer.status, style=document.style)


def data_notices(engine: Engine, recipe: Recipe) -> list[Notice]:
    """What reading the file and replaying the steps had to say."""
    prepared = engine.prepared(recipe)
    notices = outstanding_notices(recipe, prepared.data)
    for position, problem in prepared.problems.items():
        code = "step_skipped" if position in prepared.skipped else "step_incomplete"
        notices.append(Notice(code, problem, title=recipe.steps[position].description))
    return notices


def _without_empty_headings(blocks: Iterable[Block]) -> list[Block]:
    """Some headed nothing but controls."""

    def heads(block: Block | None) -> bool:
        return block is None or (isinstance(block, Text) and block.style == "subheading")

    pairs = pairwise([*blocks, None])
    return [block for block, after in pairs if block and not (heads(block) and heads(after))]


class _Writer:
    def __init__(
        self, engine: Engine, document: Document, pieces: Sequence[Piece], audience: Audience
    ) -> None:
        self._engine, self._document, self._pieces = engine, document, pieces
        self._audience = audience
        self._figures = audience.figures and document.outline.figures
        self._said: set[tuple[int, object]] = set()
        self._stopped: set[int] = set()
        self._entry: Entry | None = None
        self.several = len({piece.entry for piece in pieces} - {None}) > 1
        self.failures: list[str] = []
        self.status = ""

    def blocks(self, position: int) -> Iterator[Block]:
        piece = self._pieces[position]
        entry = self._document.entry(piece.entry)
        if piece.part == NOTE or entry is None:
            yield from [Text(piece.text)] if piece.text.strip() else []
            return
        if self.several and entry is not self._entry:
            yield Text(entry.name, "chapter")
        self._entry = entry
        own = [at for at, other in enumerate(self._pieces) if other.entry == entry.id]
        if entry.id not in self._stopped:
            found = _without_empty_headings(self._kept(entry, self._computed(entry, piece)))
            if found and len(own) > 1 and entry.id not in self._stopped:
                yield Text(title_of(entry, piece), "heading")
            yield from found
        if position == own[-1] and entry.notes.strip():
            yield from (Text("Notes", "heading"), Text(entry.notes))

    def _computed(self, entry: Entry, piece: Piece) -> Sequence[Block]:
        try:
            if piece.part == ROWS and isinstance(entry.analysis, Model):
                from core.analyses.rows import row_table

                data = self._engine.prepared(self._document.recipe).data
                return [row_table(self._engine.fit(data, entry.analysis.spec))]
            view = view_of(entry, piece)
            request = Request.of(self._document, entry, view, figures=self._figures)
            report = self._engine.report(request)
        except UserError as error:
            if self._audience.strict:
                raise
            self._stopped.add(entry.id)
            if error.severity == "error":
                self.failures.append(f"{entry.name}: {error.message}")
            return [Notice("not_run", error.message, error.severity)]
        self.status = self.status or report.status
        return report.blocks

    def _kept(self, entry: Entry, blocks: Sequence[Block]) -> Iterator[Block]:
        """Without controls, what another tab has said, and rows that nobody asked for."""
        programs = self._audience.programs
        for block in blocks:
            match block:
                case Table():
                    yield replace(block, name=f"{entry.name}/" * self.several + block.name)
                case Notice(code="headline") if block.severity != "good" and not programs:
                    pass  # it only points down the screen, to the verdicts
                case Notice() if self._is_new(entry, block.message):
                    prefix = f"{entry.name}: " * (self.several and programs)
                    yield replace(block, message=prefix + block.message)
                case Figure() if self._is_new(entry, (block.name, block.title, block.x, block.y)):
                    yield block
                case Text():
                    yield replace(block, style="subheading") if block.style == "heading" else block
                case Section() if self._is_wanted(block):
                    yield replace(block, blocks=list(self._kept(entry, block.blocks)))

    def _is_wanted(self, section: Section) -> bool:
        inside = Report("", section.blocks)
        tables = inside.find(Table)
        has_rows = any(field.key == "row" for table in tables for field in table.fields)
        only_to_operate = inside.find(Controls) and not (len(tables) + len(inside.find(Figure)))
        unfolded = self._audience.programs or (
            self._document.outline.detail and not only_to_operate
        )
        return unfolded and not has_rows

    def _is_new(self, entry: Entry, content: object) -> bool:
        key = (entry.id, repr(content))
        is_new = key not in self._said
        self._said.add(key)
        return is_new
