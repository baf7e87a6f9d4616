"""macOS: a small application in the user's own folder, which starts this installation."""

import plistlib
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from core.errors import UserError
from gui.launcher.program import COMMAND, write_icon

_PROPERTIES = {
    "CFBundleName": "Fitbench",
    "CFBundleIdentifier": "org.fitbench.launcher",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "fitbench-launcher",
    "CFBundleIconFile": "fitbench.icns",
}


class MacOS:
    """It claims no file type: macOS would hand the file to the script, which cannot receive it."""

    promise = (
        "Fitbench appears in the Applications folder of your home folder. A double-click on a "
        "project will not open it: use File ▸ Open, or drop it on the window."
    )

    def __init__(self, command: Sequence[str] = COMMAND) -> None:
        self._command = command
        self.bundle = Path.home() / "Applications" / "Fitbench.app"
        self.script = self.bundle / "Contents" / "MacOS" / _PROPERTIES["CFBundleExecutable"]

    @property
    def is_added(self) -> bool:
        return self.script.exists()

    def add(self) -> None:
        if self.bundle.exists() and not self.is_added:
            raise UserError(f"“{self.bundle}” is another application. Move it away first.")
        contents = self.bundle / "Contents"
        self.script.parent.mkdir(parents=True, exist_ok=True)
        self.script.write_text(f"#!/bin/sh\nexec {shlex.join(self._command)}\n", "utf-8")
        self.script.chmod(0o755)
        (contents / "Info.plist").write_bytes(plistlib.dumps(_PROPERTIES))
        write_icon(contents / "Resources" / _PROPERTIES["CFBundleIconFile"])

    def remove(self) -> None:
        if self.is_added:
            shutil.rmtree(self.bundle)
