"""The questions about files: which to open, where to save, and whether to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.data.source import ImportOptions
from core.errors import UserError
from core.files import PROJECT_SUFFIX
from gui import home
from gui.jobs import Jobs
from gui.widgets.banners import Offers
from resources.examples import FOLDER as EXAMPLES_FOLDER

_PROJECTS = f"Fitbench projects (*{PROJECT_SUFFIX})"


def ask_to_open(
    parent: QWidget, title: str, chosen: Callable[[Path], None], *, projects: bool, source: str = ""
) -> None:
    """If the data's `source` is an example, it starts among them: they are hard to find."""
    from core.data.reading import SUFFIXES

    data = " ".join(f"*{suffix}" for suffix in sorted(SUFFIXES))
    filters = [f"Data files ({data})", "All files (*)"]
    if projects:
        filters[:0] = [f"Data and projects (*{PROJECT_SUFFIX} {data})", _PROJECTS]
    folder = EXAMPLES_FOLDER if Path(source).parent == EXAMPLES_FOLDER else usual_folder()
    dialog = QFileDialog(parent, title, str(folder), ";;".join(filters))
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    _ask(dialog, chosen)


def ask_where_to_save(parent: QWidget, suggestion: Path, chosen: Callable[[Path], None]) -> None:
    suffix = suggestion.suffix.lower()

    def with_suffix(path: Path) -> None:
        """Picking "sales.csv" must not turn the data file into a project."""
        whole = path.with_name(path.name + suffix)
        if path.suffix.lower() == suffix:
            chosen(path)
        elif whole.exists():  # the dialog has not asked about replacing this one
            ask_where_to_save(parent, whole, chosen)
        else:
            chosen(whole)

    title, kinds = (
        ("Save Project", _PROJECTS) if suffix == PROJECT_SUFFIX else ("Save", f"*{suffix}")
    )
    dialog = QFileDialog(parent, title, str(suggestion.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggestion.name)
    _ask(dialog, with_suffix)


def ask_about_changes(
    parent: QWidget, name: str, save: Callable[[], object], discard: Callable[[], object]
) -> None:
    button = QMessageBox.StandardButton
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Unsaved Changes")
    box.setText(f"Save your work on “{name}”?\nOtherwise your changes will be lost.")
    box.setStandardButtons(button.Save | button.Discard | button.Cancel)
    box.setDefaultButton(button.Save)
    box.button(button.Discard).setText("Do&n’t Save")
    answers = {button.Save: save, button.Discard: discard}
    box.finished.connect(lambda pressed: answers.get(button(pressed), lambda: None)())
    box.finished.connect(box.deleteLater)
    box.open()


def other_readings(
    jobs: Jobs,
    parent: QWidget,
    origin: Path | str,
    tried: ImportOptions | None,
    error: UserError,
    retry: Callable[[ImportOptions], None],
) -> Offers:
    """What to offer when a file or pasted text could not be read."""
    from core.data.reading.limits import options_may_help
    from gui.dialogs.importing.dialog import ask_import_options

    offers: dict[str, Callable[[], object]] = {
        remedy.label: partial(retry, remedy.action)
        for remedy in error.remedies
        if isinstance(remedy.action, ImportOptions)
    }
    is_there = origin.is_file() if isinstance(origin, Path) else bool(origin)
    if is_there and options_may_help(error):
        options = tried or ImportOptions()
        offers["Import Options…"] = partial(
            ask_import_options, jobs, origin, options, parent, retry
        )
    return offers


def usual_folder() -> Path:
    """Where a file was last opened or saved."""
    last = str(home.settings().value("folder", ""))
    folders = [Path(last)] if last else []
    folders += [path.parent for path in home.recent_files()]
    return next((folder for folder in folders if folder.is_dir()), Path.cwd())


def remember_folder(of: Path) -> None:
    home.settings().setValue("folder", str(of.parent))


def _ask(dialog: QFileDialog, chosen: Callable[[Path], None]) -> None:
    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        if path.parent != EXAMPLES_FOLDER:  # no place to save in
            remember_folder(path)
        chosen(path)

    dialog.accepted.connect(accept)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
