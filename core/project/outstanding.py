"""Which of the notices from reading a file no step has dealt with yet."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.data.dataset import Column, Dataset
from core.data.reading.repeats import repeats_in
from core.data.source import ColumnOptions, ImportOptions, Source
from core.data.steps import ExcludeRows, Records
from core.data.steps.aside import ASIDE
from core.project.document import Document, Recipe
from core.project.renaming import namings
from core.report.blocks import Notice
from core.report.controls import Button, Deferred, SelectRows


def outstanding_notices(recipe: Recipe, data: Dataset) -> list[Notice]:
    """`data` is what the recipe prepares."""
    source = recipe.source
    if not source.notices:
        return []
    named = namings(Document(recipe))[-1].columns.items()
    columns = {was: data[name] for name, was in named if isinstance(was, str) and name in data}
    standing = (n for n in source.notices if not recipe.steps or _stands(n, source, data, columns))
    return [_pointing(notice, source, columns) for notice in standing]


def _pointing(notice: Notice, source: Source, columns: Mapping[str, Column]) -> Notice:
    """Stray text is mostly put right by typing over it, for which it must be found."""
    if notice.code == "repeated_rows":
        return replace(notice, remedies=[Button("Exclude them", Deferred(lambda: _once(source)))])
    if notice.code != "stray_cells" or not (wanted := _concerned(notice, source)):
        return notice
    column = columns[wanted[0].name]
    rows = np.zeros(len(column.values), np.bool_)
    rows[list(column.stray)] = True
    show = Button("Show it" if len(column.stray) == 1 else "Show them", SelectRows(rows))
    return replace(notice, remedies=[show, *notice.remedies])


def _once(source: Source) -> ExcludeRows:
    return ExcludeRows(Records.of(source.data, repeats_in(source.data)), "repeated")


def _concerned(notice: Notice, source: Source) -> list[ColumnOptions]:
    """A notice's remedy says which columns it concerns, and what it would do to them."""
    remedy = notice.remedies[0].action if notice.remedies else None
    changed = remedy.columns if isinstance(remedy, ImportOptions) else ()
    return [own for own in changed if own != source.options.column(own.name)]


def _stands(notice: Notice, source: Source, data: Dataset, columns: Mapping[str, Column]) -> bool:
    if notice.code == "totals_row":
        from core.data.reading.totals import totals_of

        return not data.omissions or bool(data.in_use()[totals_of(source.data)].any())
    if notice.code == "repeated_rows":
        hidden = (each.rows for each in data.omissions if each.cause != ASIDE)
        return not np.any([rows[repeats_in(source.data)] for rows in hidden], axis=0).all()
    wanted = _concerned(notice, source)
    return not wanted or any(
        own.name in columns and _needs(notice.code, columns[own.name], own, source)
        for own in wanted
    )


def _needs(code: str, column: Column, remedy: ColumnOptions, source: Source) -> bool:
    from core.data.reading.columns import folded

    if column.kind is not source.data[remedy.name].kind:
        return False
    match code:
        case "stray_cells":
            return bool(column.stray)
        case "case_variants":
            return folded(column.levels).has_duplicates
        case "missing_code":
            return bool(np.any(column.values == float(remedy.missing[-1])))
        case "kept_as_category":
            return remedy.missing[-1] in column.levels
    return True
