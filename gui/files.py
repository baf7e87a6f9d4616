"""Opening, saving and closing, so that no step of any of them loses work.

The first screen needs this module, so the libraries behind it are imported by the jobs.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from core.data.source import ImportOptions
from core.errors import UserError
from core.files import PROJECT_SUFFIX, as_file_name, same_file
from gui import home
from gui.autosave import Autosave, Slot, abandoned_slots
from gui.dialogs.files import (
    ask_about_changes,
    ask_to_open,
    ask_where_to_save,
    other_readings,
    remember_folder,
    usual_folder,
)
from gui.jobs import Jobs, Lane
from gui.widgets.banners import Banners

if TYPE_CHECKING:
    from core.project.document import Document
    from core.project.manifest import Showing
    from core.report.controls import SaveAs
    from gui.state import State
    from resources.examples import Example


@dataclass(frozen=True)
class _Opened:
    document: Document
    project: Path | None = None
    only_copy: bool = False  # pasted or recovered, so that it cannot simply be opened again
    slot: Slot | None = None
    showing: Showing | None = None


def _blank_document() -> Document:
    from core.project.correcting import blank_source
    from core.project.starting import new_document

    return new_document(blank_source())


class Files(QObject):
    started = Signal(object)  # the State, once it is made
    changed = Signal()  # the name, or whether all is saved

    def __init__(self, jobs: Jobs, banners: Banners, window: QWidget) -> None:
        super().__init__(window)
        self.state: State | None = None
        self.project: Path | None = None
        self.is_open = False
        self._jobs, self._banners, self._window = jobs, banners, window
        self._kept: Document | None = None  # what can be had again from a file
        self._saves: dict[Path, Callable[[], object] | None] = {}  # under way, and what follows
        self._autosave = Autosave(jobs, self)
        self._autosave.failed.connect(self._warn_of_autosave)

    @property
    def name(self) -> str:
        if self.project:
            return self.project.stem
        return self.state.document.recipe.source.name if self.state else ""

    @property
    def modified(self) -> bool:
        return self.is_open and self.state is not None and self.state.document != self._kept

    @property
    def is_safe(self) -> bool:
        return not (self.modified or self._saves)

    def get_ready(self) -> State:
        """Makes the state, and with it the panes. Done ahead, it shortens the first opening."""
        from gui.state import State

        if self.state is None:
            self.state = State(self._jobs, _blank_document(), self)
            self.state.changed.connect(self._follow_changes)
            self.state.file_requested.connect(self._ask_to_write)
            self.started.emit(self.state)
        return self.state

    def choose(self) -> None:
        ask_to_open(self._window, "Open", self.open, projects=True)

    def open(self, path: Path) -> None:
        path = path.absolute()

        def load() -> _Opened:
            from core.project.storage import open_project

            document, showing = open_project(path)
            return _Opened(document, path, showing=showing)

        if path.suffix.lower() == PROJECT_SUFFIX:
            self._begin(path.name, load, recent=path)
        else:
            self._read(path)

    def open_example(self, example: Example) -> None:
        def read() -> _Opened:
            from core.project.starting import example_document

            return _Opened(example_document(example))

        self._begin(example.title, read)

    def paste(self) -> None:
        self._read(QApplication.clipboard().text())

    def new_table(self) -> None:
        self._begin("a new table", lambda: _Opened(_blank_document()))

    def offer_lost_work(self) -> None:
        for number, slot in enumerate(abandoned_slots()):
            self._banners.post(
                f"recovery {number}",
                "info",
                f"Fitbench did not close normally. Your work on {slot.description} was kept.",
                {"Recover": partial(self._recover, slot), "Discard": slot.discard},
            )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self.project:
            self.save_to(self.project, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        suggestion = self.project or usual_folder() / (self.name + PROJECT_SUFFIX)
        ask_where_to_save(self._window, suggestion, lambda path: self.save_to(path, then))

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        from core.project.storage import save_project

        assert self.state
        document = self.state.document
        self._saves[path] = then

        def ended() -> Callable[[], object] | None:
            return self._saves.pop(path, None)

        def saved(_: None) -> None:
            self.project, self._kept = path, document
            self._remember(path)
            self._banners.dismiss("error")
            self._follow_changes()
            if go_on := ended():
                self.once_safe(go_on)  # asks again only about edits made while saving

        def failed(error: UserError) -> None:
            offers = {"Save As…": partial(self.save_as, ended())}
            self._banners.post("error", "error", error.message, offers)

        work = partial(save_project, document, path, self.state.showing)
        self._jobs.submit(
            f"save {path}",
            f"Saving {path.name}",
            work,
            saved,
            failed=failed,
            cancelled=ended,
            lane=Lane.FILES,
        )

    def once_safe(self, go_on: Callable[[], object]) -> None:
        """Goes on when the open work is saved or given up, and not at all if the user cancels."""
        if self._saves:
            self._saves[next(reversed(self._saves))] = go_on
        elif self.modified:
            ask_about_changes(self._window, self.name, partial(self.save, go_on), go_on)
        else:
            go_on()

    def close(self) -> None:
        self.once_safe(self._put_away)

    def shut_down(self) -> None:
        self._autosave.clear()
        self._jobs.shut_down()
        self._autosave.slot.discard()

    def _ask_to_write(self, request: SaveAs) -> None:
        name = as_file_name(request.suggestion) + request.suffix
        ask_where_to_save(self._window, usual_folder() / name, partial(self._write, request))

    def _write(self, request: SaveAs, path: Path) -> None:
        state = self.get_ready()
        in_use = (self.project, state.document.recipe.source.path, *request.spared)
        if any(same_file(path, Path(other)) for other in in_use if other):
            message = f"“{path.name}” is in use here, and would be lost. Choose another name."
            self._jobs.failed.emit(UserError(message))
            return
        self._jobs.write_file(
            path,
            "Writing",
            partial(request.write, path),
            lambda _: state.announce(f"Saved {path.name}"),
        )

    def _put_away(self) -> None:
        self.is_open, self._kept = False, None
        self._leave_behind()
        if self.state:
            self.state.load(_blank_document())  # or the closed table would stay in memory
        self._follow_changes()

    def _read(self, origin: Path | str, options: ImportOptions | None = None) -> None:
        """`origin` is a data file, or pasted text."""
        path = origin if isinstance(origin, Path) else None

        def read() -> _Opened:
            from core.data.reading import read_table
            from core.project.starting import new_document

            source = read_table(origin, options or ImportOptions())
            return _Opened(new_document(source), only_copy=path is None)

        def failed(error: UserError) -> None:
            retry = partial(self._read, origin)
            offers = other_readings(self._jobs, self._window, origin, options, error, retry)
            self._banners.post("error", "error", error.message, offers)

        self._begin(path.name if path else "the pasted table", read, path, failed)

    def _recover(self, slot: Slot) -> None:
        self._begin("unsaved work", lambda: _Opened(*slot.backup.read(), only_copy=True, slot=slot))

    def _begin(
        self,
        what: str,
        read: Callable[[], _Opened],
        recent: Path | None = None,
        failed: Callable[[UserError], None] | None = None,
    ) -> None:
        """Asks about the open work only once the new is read, so a bad file costs nothing."""

        def adopt(opened: _Opened) -> None:
            if recent:
                self._remember(recent)
            self._adopt(opened)

        def ask(opened: _Opened) -> None:
            kept = self._kept

            def go_on() -> None:
                if self._kept is not kept and recent and recent == self.project:
                    self.open(recent)  # the user chose to save, over the very file that was read
                else:
                    adopt(opened)

            self.once_safe(go_on)

        self._jobs.submit("open", f"Opening {what}", read, ask, failed=failed, lane=Lane.FILES)

    def _adopt(self, opened: _Opened) -> None:
        state = self.get_ready()
        self._leave_behind()
        if opened.slot:
            self._autosave.take_over(opened.slot)
        self.project, self.is_open = opened.project, True
        self._kept = None if opened.only_copy else opened.document
        state.load(opened.document, opened.showing)

    def _leave_behind(self) -> None:
        self._jobs.drop("replace")
        self._jobs.drop("misfits")
        self._banners.dismiss("error")
        self._banners.dismiss("replace")

    def _follow_changes(self) -> None:
        if self.state and self.modified:
            self._autosave.keep(self.state.document, self.project, self.name)
        else:
            self._autosave.clear()
        self.changed.emit()

    def _remember(self, path: Path) -> None:
        home.set_recent_files([path, *home.recent_files()])
        remember_folder(path)

    def _warn_of_autosave(self, error: UserError) -> None:
        message = f"Autosave is not working, so save your work yourself. {error.message}"
        self._banners.post("autosave", "warning", message)
