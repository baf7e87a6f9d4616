"""Windows: a shortcut in the Start menu, and the user's own registry keys for the file type."""

from __future__ import annotations

import ctypes
import sys
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import QFile, QSettings, QStandardPaths

from core.errors import UserError
from core.files import PROJECT_SUFFIX
from gui import home
from gui.launcher.program import write_icon

_FILE_TYPE = "Fitbench.Project"
_ASSOCIATIONS_CHANGED = 0x08000000  # SHCNE_ASSOCCHANGED


class Windows:
    promise = (
        "Fitbench appears in your Start menu, and a double-click on a project "
        f"({PROJECT_SUFFIX}) opens it."
    )

    def __init__(self, classes: QSettings, start_menu: Path, program: Path) -> None:
        self._classes, self._program = classes, program
        self._shortcut, self._icon = start_menu / "Fitbench.lnk", home.folder() / "fitbench.ico"

    @classmethod
    def for_this_user(cls) -> Windows:
        """A shortcut made by Qt takes no arguments, so it starts the program that pip made."""
        classes = QSettings(r"HKEY_CURRENT_USER\Software\Classes", QSettings.Format.NativeFormat)
        menu = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation)
        for file in metadata.files("fitbench") or []:
            if file.name == "fitbench-window.exe":
                return cls(classes, Path(menu), Path(file.locate()).resolve())
        raise UserError("fitbench-window.exe is missing. Install Fitbench again to make it.")

    @property
    def is_added(self) -> bool:
        return self._shortcut.exists()

    def add(self) -> None:
        write_icon(self._icon)
        self._shortcut.unlink(missing_ok=True)
        if not QFile.link(str(self._program), str(self._shortcut)):
            raise UserError(f"The shortcut “{self._shortcut}” could not be made.")
        for key, value in {
            PROJECT_SUFFIX: _FILE_TYPE,
            _FILE_TYPE: "Fitbench project",
            f"{_FILE_TYPE}/DefaultIcon": str(self._icon),
            f"{_FILE_TYPE}/shell/open/command": f'"{str(self._program).replace("%", "%%")}" "%1"',
        }.items():
            self._classes.setValue(f"{key}/Default", value)
        self._tell_the_desktop()

    def remove(self) -> None:
        self._shortcut.unlink(missing_ok=True)
        self._icon.unlink(missing_ok=True)
        if self._classes.value(f"{PROJECT_SUFFIX}/Default") == _FILE_TYPE:
            self._classes.remove(PROJECT_SUFFIX)
        self._classes.remove(_FILE_TYPE)
        self._tell_the_desktop()

    def _tell_the_desktop(self) -> None:
        self._classes.sync()
        if self._classes.status() != QSettings.Status.NoError:
            raise UserError("Windows did not let Fitbench change your registry keys.")
        if sys.platform == "win32":
            ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)
