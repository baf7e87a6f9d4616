"""Linux and the BSDs: a desktop entry, a media type and an icon in the user's data folder."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from core.errors import UserError
from core.files import PROJECT_SUFFIX
from gui.launcher.program import COMMAND, SUMMARY
from gui.theme import RESOURCES

MEDIA_TYPE = "application/x-fitbench-project"
_ENTRY = f"""[Desktop Entry]
Type=Application
Name=Fitbench
GenericName=Statistics Workbench
Comment={SUMMARY}
Exec={{command}} %f
Icon=fitbench
Terminal=false
Categories=Science;Math;
Keywords=statistics;regression;correlation;
MimeType={MEDIA_TYPE};
StartupWMClass=Fitbench
"""
_TYPE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MEDIA_TYPE}">
    <comment>Fitbench project</comment>
    <icon name="fitbench"/>
    <glob pattern="*{PROJECT_SUFFIX}"/>
  </mime-type>
</mime-info>
"""
_IN_QUOTES = str.maketrans({sign: f"\\{sign}" for sign in '"`$\\'})
_IN_A_VALUE = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "%": "%%"})


class Freedesktop:
    promise = (
        "Fitbench appears in your applications menu, and a double-click on a project "
        f"({PROJECT_SUFFIX}) opens it."
    )

    def __init__(self, command: Sequence[str] = COMMAND) -> None:
        self._command = command
        place = QStandardPaths.StandardLocation.GenericDataLocation
        self._folder = Path(QStandardPaths.writableLocation(place))
        self.entry = self._folder / "applications" / "fitbench.desktop"

    @property
    def is_added(self) -> bool:
        return self.entry.exists()

    def add(self) -> None:
        for path, text in self._files().items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        self._tell_the_desktop()

    def remove(self) -> None:
        for path in self._files():
            path.unlink(missing_ok=True)
        self._tell_the_desktop()

    def _files(self) -> dict[Path, str]:
        drawing = (RESOURCES / "icons" / "app.svg").read_text("utf-8")
        return {
            self._folder / "icons/hicolor/scalable/apps/fitbench.svg": drawing,
            self._folder / "mime/packages/fitbench.xml": _TYPE,
            self.entry: _ENTRY.format(command=_exec_value(self._command)),
        }

    def _tell_the_desktop(self) -> None:
        for tool, folder, package in (
            ("update-mime-database", "mime", "shared-mime-info"),
            ("update-desktop-database", "applications", "desktop-file-utils"),
        ):
            try:
                subprocess.run([tool, self._folder / folder], check=True, capture_output=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise UserError(
                    f"The menu was changed, but not what opens {PROJECT_SUFFIX} files, since "
                    f"{tool} failed. It is in the system package {package}."
                ) from error


def _exec_value(command: Sequence[str]) -> str:
    """Each argument is quoted, and the whole is then escaped as any string value is."""
    if {"=", "%"} & set(command[0]):  # the one is forbidden in a program, the other breaks GLib
        command = ["sh", "-c", 'exec "$0" "$@"', *command]
    return " ".join(f'"{word.translate(_IN_QUOTES)}"' for word in command).translate(_IN_A_VALUE)
