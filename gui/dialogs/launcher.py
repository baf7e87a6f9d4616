"""Says what a launcher does before adding it, and takes it away again."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from core.errors import UserError
from gui.launcher import this_systems_launcher
from gui.theme import MARGIN, WIDE, scaled, set_role
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column
from gui.widgets.plain import plain_label
from gui.widgets.speech import say

_SCOPE = "This is for your account alone. Add it again if you move Fitbench to another folder."


class LauncherDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        self._launcher = launcher = this_systems_launcher()
        super().__init__(parent, "Add to Applications")
        self.setMinimumWidth(scaled(460))
        self.outcome = plain_label(wrap=True)
        self._add = self.buttons.addButton("", QDialogButtonBox.ButtonRole.AcceptRole)
        self._remove = self.buttons.addButton("&Remove", QDialogButtonBox.ButtonRole.ActionRole)
        self._add.clicked.connect(lambda: self._change(launcher.add, "Fitbench was added."))
        self._remove.clicked.connect(lambda: self._change(launcher.remove, "It was removed."))
        words = plain_label(launcher.promise, wrap=True), plain_label(_SCOPE, "muted", wrap=True)
        column(self, *words, self.outcome, self.buttons, spacing=MARGIN, margins=WIDE)
        self._tell("It is there already." if launcher.is_added else "Not added yet.", "")

    def _change(self, act: Callable[[], None], done: str) -> None:
        try:
            act()
        except UserError as error:
            self._tell(error.message, "error")
        except OSError as error:
            self._tell(f"“{error.filename}” could not be changed: {error.strerror}.", "error")
        else:
            self._tell(done, "good")

    def _tell(self, text: str, role: str) -> None:
        self.outcome.setText(text)
        set_role(self.outcome, role)
        say(self, text)
        self._add.setText("&Add Again" if self._launcher.is_added else "&Add")
        self._remove.setEnabled(self._launcher.is_added)
