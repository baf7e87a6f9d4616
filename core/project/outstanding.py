"""Which of the notices from reading a file no step has dealt with yet."""

from collections.abc import Mapping

import numpy as np

from core.data.dataset import Column, Dataset
from core.data.source import ColumnOptions, ImportOptions, Source
from core.project.document import Document, Recipe
from core.project.renaming import namings
from core.report.blocks import Notice


def outstanding_notices(recipe: Recipe, data: Dataset) -> list[Notice]:
    """`data` is what the recipe prepares."""
    source = recipe.source
    if not recipe.steps or not source.notices:
        return list(source.notices)
    named = namings(Document(recipe))[-1].columns.items()
    columns = {was: data[name] for name, was in named if isinstance(was, str) and name in data}
    return [notice for notice in source.notices if _stands(notice, source, data, columns)]


def _stands(notice: Notice, source: Source, data: Dataset, columns: Mapping[str, Column]) -> bool:
    """A notice's remedy says which columns it concerns, and what it would do to them."""
    if notice.code == "totals_row":
        from core.data.reading.totals import totals_of

        return not data.omissions or bool(data.in_use()[totals_of(source.data)].any())
    remedy = notice.remedies[0].action if notice.remedies else None
    if not isinstance(remedy, ImportOptions):
        return True
    wanted = [own for own in remedy.columns if own != source.options.column(own.name)]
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
