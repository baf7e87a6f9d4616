"""Undo and redo, as a list of whole documents that share what they have in common."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.project.document import Document
    from core.project.record import Event, Record

MOST_UNDO_STEPS = 500


@dataclass(frozen=True)
class Revision:
    label: str  # the edit that led here: "Add age"
    document: Document


class History:
    """The project's record stays as it is, whichever revision is reached and however."""

    def __init__(self, document: Document) -> None:
        self._revisions = [Revision("", document)]
        self._position = 0

    @property
    def document(self) -> Document:
        return self._revisions[self._position].document

    @property
    def undo_label(self) -> str | None:
        return self._revisions[self._position].label if self._position else None

    @property
    def redo_label(self) -> str | None:
        later = self._revisions[self._position + 1 :]
        return later[0].label if later else None

    def record(self, label: str, document: Document, *, amend: bool = False) -> None:
        """With `amend`, the edit continues the last one, as the moves of one drag do."""
        record = self.document.record
        kept = self._position + (not amend or not self._position)
        self._revisions = [*self._revisions[:kept][-MOST_UNDO_STEPS:], Revision(label, document)]
        self._position = len(self._revisions) - 1
        self._carry(record)

    def keep(self, event: Event) -> None:
        self._carry(self.document.record.adding(event))

    def move(self, steps: int) -> None:
        record = self.document.record
        self._position = min(max(self._position + steps, 0), len(self._revisions) - 1)
        self._carry(record)

    def _carry(self, record: Record) -> None:
        revision = self._revisions[self._position]
        if revision.document.record is not record:
            document = replace(revision.document, record=record)
            self._revisions[self._position] = Revision(revision.label, document)
