"""Scripts and commands that reproduce an analysis from its exported data."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from core.export.endings import by_ending
from core.files import replacing

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.export.scripts.subject import Subject


@dataclass(frozen=True)
class Language:
    """Its module here has `write(subject, draft)`, `refusal(reason)` and `write_data`."""

    module: str
    label: str
    suffix: str
    data_suffix: str

    def data_path(self, script: Path) -> Path:
        return script.with_name(f"{script.stem} data{self.data_suffix}")


LANGUAGES = (
    Language("r", "R", ".R", ".csv"),
    Language("python", "Python", ".py", ".csv"),
    Language("command", "Command", ".sh", ".parquet"),
)


@dataclass(frozen=True)
class Script:
    text: str
    gaps: tuple[str, ...]  # what it does not reproduce, and says so itself
    data: Dataset | None  # None when it reproduces nothing


def language_for(path: Path) -> Language:
    return by_ending(path, LANGUAGES, "language")


def script_for(subject: Subject, path: Path) -> Script:
    """The name that the script will have picks its language, and names its data file."""
    from core.export.scripts.draft import Draft, NoEquivalent
    from core.export.scripts.subject import check_options

    language = language_for(path)
    writer = import_module(f"{__name__}.{language.module}")
    draft = Draft(language.data_path(path).name)
    try:
        check_options(subject, draft)
        writer.write(subject, draft)
    except NoEquivalent as error:
        reason = f"Nothing is reproduced. {error}"
        return Script(writer.refusal(reason), (reason,), None)
    return Script(draft.text, tuple(draft.gaps), subject.data)


def save_script(subject: Subject, path: Path) -> Script:
    """With its data beside it."""
    language, script = language_for(path), script_for(subject, path)
    with replacing(path) as text:
        text.write(script.text.encode())
        if script.data:
            with replacing(language.data_path(path)) as cells:
                import_module(f"{__name__}.{language.module}").write_data(script.data, cells)
    return script
