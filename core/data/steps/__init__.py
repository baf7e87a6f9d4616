"""Preparation steps, and replaying them on a table."""

from core.data.steps.aside import PutAside
from core.data.steps.columns import ChangeKind, DeleteColumn, EditLevels, MissingCodes, Rename
from core.data.steps.cuts import Cut
from core.data.steps.derived import Compute, DatePart, Filter
from core.data.steps.lags import Lag
from core.data.steps.records import Origin, Records
from core.data.steps.rows import (
    AddColumn,
    AddNumbers,
    AddRows,
    CorrectCells,
    Correction,
    ExcludeRows,
)
from core.data.steps.running import Learnt, Prepared, Step, behind, origin_of, prepare, replay

__all__ = [
    "AddColumn", "AddNumbers", "AddRows", "ChangeKind", "Compute", "CorrectCells", "Correction",
    "Cut", "DatePart", "DeleteColumn", "EditLevels", "ExcludeRows", "Filter", "Lag", "Learnt",
    "MissingCodes", "Origin", "Prepared", "PutAside", "Records", "Rename", "Step", "behind",
    "origin_of", "prepare", "replay",
]  # fmt: skip
