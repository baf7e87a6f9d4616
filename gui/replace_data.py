"""Replace Data: the same steps and analyses on another file."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from core.data.reading import read_table
from core.data.source import ImportOptions, Source
from core.errors import UserError
from core.project.replacing import misfits, pinned_steps, read_like, with_source
from gui.dialogs.files import ask_to_open, other_readings
from gui.jobs import Lane
from gui.state import State
from gui.widgets.banners import Banners

_MOST_LISTED = 6


class DataReplacer(QObject):
    def __init__(self, state: State, banners: Banners, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._banners, self._window = state, banners, window
        self._reported: Source | None = None
        state.source_missing.connect(self._offer_to_locate)
        state.source_changed.connect(self._offer_changed_file)
        state.changed.connect(self._withdraw_outdated_list)

    def choose(self) -> None:
        ask_to_open(self._window, "Replace Data", self.replace, projects=False)

    def replace(self, path: Path, options: ImportOptions | None = None) -> None:
        recipe = self._state.document.recipe
        earlier, jobs, label = recipe.source, self._state.jobs, f"Reading {path.name}"

        def read() -> Source:
            pinned_steps(recipe)  # slow only the first time, which is then not the window's
            if options is None:
                return read_like(earlier, path.absolute())
            return read_table(path.absolute(), options)

        def failed(error: UserError) -> None:
            tried, retry = options or earlier.options, partial(self.replace, path)
            offers = other_readings(jobs, self._window, path, tried, error, retry)
            self._banners.post("error", "error", error.message, offers)

        jobs.submit("replace", label, read, self._adopt, failed=failed, lane=Lane.FILES)

    def _adopt(self, source: Source) -> None:
        state = self._state
        earlier = state.document.recipe.source
        state.edit("Replace the data", with_source(state.document, source))
        self._banners.dismiss("error")
        self._reported = source
        check = partial(misfits, state.engine, earlier, state.document)
        state.jobs.submit("misfits", "Running everything again", check, partial(self._list, source))

    def _list(self, source: Source, problems: list[str]) -> None:
        lines = [f"The data is now “{source.name}”, with {source.data.row_count:,} rows."]
        if not problems:
            self._banners.post("replace", "good", f"{lines[0]} Everything ran again.")
            return
        lines[0] += " Some things no longer fit; Undo brings the earlier data back."
        lines += [f"•  {problem}" for problem in problems[:_MOST_LISTED]]
        if len(problems) > _MOST_LISTED:
            lines.append(
                f"•  {len(problems) - _MOST_LISTED} more, shown in Steps and in their tabs."
            )
        self._banners.post("replace", "warning", "\n".join(lines))

    def _withdraw_outdated_list(self) -> None:
        if self._reported and self._reported is not self._state.document.recipe.source:
            self._reported = None
            self._state.jobs.drop("misfits")
            self._banners.dismiss("replace")

    def _offer_to_locate(self, options: ImportOptions) -> None:
        source = self._state.document.recipe.source
        read = partial(self.replace, options=options)
        locate = partial(ask_to_open, self._window, "Locate the Data File", read, projects=False)
        message = (
            f"To read “{source.name}” another way, Fitbench needs its file, which is no longer at "
            f"{source.path}. Your data and work are unchanged."
        )
        self._banners.post("error", "warning", message, {"Locate the File…": locate})

    def _offer_changed_file(self, options: ImportOptions) -> None:
        path = Path(self._state.document.recipe.source.path)
        message = (
            f"“{path.name}” has changed since it was opened, so reading it another way would "
            "also replace your data. Your data and work are unchanged."
        )
        offers = {"Use the Changed File": partial(self.replace, path, options)}
        self._banners.post("error", "warning", message, offers)
