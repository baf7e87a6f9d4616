"""The prepared data, for other programs."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.export.endings import by_ending
from core.files import replacing

if TYPE_CHECKING:
    from core.data.dataset import Dataset


@dataclass(frozen=True)
class DataFormat:
    """Its module here has `write(data, stream, suffix)`, which lists what had to be changed."""

    suffix: str
    label: str
    module: str
    keeps: str


FORMATS = (
    DataFormat(".csv", "CSV", "csv", "Any program reads it. It has no labels or level order."),
    DataFormat(".xlsx", "Excel", "xlsx", "One plain sheet. It has no labels or level order."),
    DataFormat(".parquet", "Parquet", "parquet", "Keeps names, labels and level order. Quickest."),
    DataFormat(".sav", "SPSS", "labelled", "Keeps labels and level order. Names are made legal."),
    DataFormat(".dta", "Stata", "labelled", "Keeps labels and level order. Names are made legal."),
)


def format_for(path: Path) -> DataFormat:
    return by_ending(path, FORMATS)


def export_data(data: Dataset, path: Path, *, all_rows: bool = False) -> list[str]:
    """Tells what was written, and then whatever the format could not keep as it was."""
    from core.export.data.rows import chosen_rows, stray_notes, what_was_written

    format, chosen = format_for(path), chosen_rows(data, all_rows=all_rows)
    with replacing(path) as stream:
        changes = import_module(f"{__name__}.{format.module}").write(chosen, stream, format.suffix)
    return [what_was_written(data, chosen, path.name), *stray_notes(data), *changes]
