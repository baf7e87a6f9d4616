"""What Fitbench remembers between runs: settings, recent files, the log and autosaved work."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

MOST_RECENT_FILES = 8


def folder() -> Path:
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("FITBENCH_HOME") or Path(shared, "Fitbench"))


def log_path() -> Path:
    return folder() / "fitbench.log"


def settings() -> QSettings:
    return QSettings(str(folder() / "settings.ini"), QSettings.Format.IniFormat)


def number(key: str, usual: int) -> int:
    """A whole number from the settings, which anyone may have edited."""
    text = str(settings().value(key))
    return int(text) if text.isdecimal() and len(text) < 6 else usual


def recent_files() -> list[Path]:
    """The latest first."""
    return [Path(line) for line in str(settings().value("recent", "")).split("\n") if line]


def set_recent_files(paths: list[Path]) -> None:
    distinct = list(dict.fromkeys(paths))[:MOST_RECENT_FILES]
    settings().setValue("recent", "\n".join(map(str, distinct)))
