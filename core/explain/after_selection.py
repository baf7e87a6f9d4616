"""Marks every p-value and interval of a model whose terms were chosen on the same rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import structs

from core.options import Comparison, Model
from core.report.blocks import Block, Field, Format, Notice, Section, Table
from core.report.controls import Button
from core.report.figures import Band, Figure, Intervals
from core.study import Study

if TYPE_CHECKING:
    from core.views import Part

CODE = "after_selection"
_OUT_OF_FOLD = "cross_validated"  # this table of a comparison selects afresh in each fold
_MARK = "†"
CAVEAT = (
    "After selection, p-values are too small and intervals too narrow: the same rows chose the "
    "terms."
)
_FOOTNOTE = f"{_MARK} {CAVEAT}"


def marking_selection(parts: Sequence[Part]) -> tuple[Part, ...]:
    """Here rather than in each tab, so that none can forget."""

    def run(part: Part, analysis: Any, study: Study) -> Iterable[Block]:
        blocks = part(analysis, study)
        if not _selects(analysis, study):
            return blocks
        blocks = list(marked(blocks))
        said = any(isinstance(block, Notice) and block.code == CODE for block in blocks)
        return blocks if said or part is not parts[0] else [_notice(analysis), *blocks]

    return tuple(partial(run, part) for part in parts)


def _notice(analysis: Any) -> Notice:
    if not isinstance(analysis, Model) or analysis.spec.selection:
        return Notice(CODE, CAVEAT)
    unmarked = structs.replace(analysis.spec, preselected=False)
    return Notice(CODE, CAVEAT, remedies=[Button("Other rows chose them", unmarked)])


def _selects(analysis: Any, study: Study) -> bool:
    if isinstance(analysis, Comparison):
        named = [entry for entry in study.related if entry.id in analysis.models]
        return any(_selects(entry.analysis, study) for entry in named or study.related)
    return isinstance(analysis, Model) and analysis.spec.follows_selection


def marked(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Section():
                yield replace(block, blocks=list(marked(block.blocks)))
            case Table():
                yield marked_table(block)
            case Figure() if any(isinstance(mark, Band | Intervals) for mark in block.marks):
                yield replace(block, title=f"{block.title} (after selection)")
            case _:
                yield block


def marked_table(table: Table) -> Table:
    exempt = table.name == _OUT_OF_FOLD or _FOOTNOTE in table.notes
    if exempt or not any(map(_is_inference, table.shown_fields)):
        return table
    fields = [
        replace(field, heading=field.heading + _MARK) if _is_inference(field) else field
        for field in table.fields
    ]
    return replace(table, fields=fields, notes=[*table.notes, _FOOTNOTE])


def _is_inference(field: Field) -> bool:
    return field.format is Format.P_VALUE or field.key.endswith(("_low", "_high"))
