"""Keeps a copy of unsaved work, and finds the copies that a crash left behind."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from core.errors import UserError
from gui import home
from gui.jobs import Jobs, Lane

if TYPE_CHECKING:
    from core.project.backup import Backup
    from core.project.document import Document

DELAY_MS = 2000


class Slot:
    """A folder of autosaved work. The window that holds its lock owns it, until that one dies."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index = folder / "work.json"
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # however old, a living owner's lock holds

    @cached_property
    def backup(self) -> Backup:
        from core.project.backup import Backup

        return Backup(self._index)

    @property
    def holds_work(self) -> bool:
        return self._index.exists()

    @property
    def description(self) -> str:
        name = (self._folder / "name").read_text("utf-8", "replace")
        when = datetime.fromtimestamp(self._index.stat().st_mtime)
        return f"“{name}” from {when.day} {when:%B at %H:%M}"

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, document: Document, project: Path | None, name: str) -> None:
        try:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            self.claim()  # first, or a window that starts just now would tidy the folder away
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / "name").write_text(name, "utf-8")
        except OSError as error:
            raise UserError(f"“{self._folder.parent}”: {error.strerror}.") from error
        self.backup.write(document, project)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._lock.unlock()


def abandoned_slots() -> list[Slot]:
    """Claims them, so that no other window offers the same work."""
    slots = []
    for slot in map(Slot, sorted((home.folder() / "autosave").glob("*/"))):
        if not slot.claim():
            continue
        if slot.holds_work:
            slots.append(slot)
        else:
            slot.discard()
    return slots


class Autosave(QObject):
    failed = Signal(object)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.slot = Slot(home.folder() / "autosave" / uuid4().hex)
        self._jobs = jobs
        self._due: Callable[[], None] | None = None
        self._running = False
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._run)

    def keep(self, document: Document, project: Path | None, name: str) -> None:
        slot = self.slot
        self._due = lambda: slot.write(document, project, name)
        if not self._timer.isActive():  # restarting it would put off a busy user's copy for ever
            self._timer.start()

    def clear(self) -> None:
        """The work is saved, or given up."""
        self._due = None
        if self._running or self.slot.holds_work:
            self._jobs.drop("autosave")
            self._running = False
            self._jobs.submit(uuid4().hex, "", self.slot.discard, lambda _: None, lane=Lane.FILES)

    def take_over(self, slot: Slot) -> None:
        """Recovered work stays where it is until it is saved."""
        self.clear()
        self.slot = slot

    def _run(self) -> None:
        if self._running:  # a newer job would cancel it, and large data might never be written
            self._timer.start()
        elif work := self._due:
            self._due, self._running = None, True
            self._jobs.submit("autosave", "", work, self._end, failed=self._end, lane=Lane.FILES)

    def _end(self, error: UserError | None) -> None:
        self._running = False
        if error and not self._warned:
            self.failed.emit(error)
        self._warned = error is not None
