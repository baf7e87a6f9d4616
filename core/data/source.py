"""A table as it was read, with how it was read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.report.blocks import Notice


class ImportOptions(Struct, frozen=True, omit_defaults=True):
    """The user's say in how a file is read. What is left unset is worked out from the file."""

    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Source:
    data: Dataset
    name: str
    path: str = ""  # empty for a table that was pasted or typed
    options: ImportOptions = ImportOptions()
    decisions: tuple[str, ...] = ()  # "Header in row 4", "decimal commas"
    notices: tuple[Notice, ...] = ()
