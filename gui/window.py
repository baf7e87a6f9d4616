"""The window: wiring only. The workspace and its libraries load after the first screen."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from core.errors import UserError
from gui import home
from gui.actions import Actions
from gui.dialogs.quitting import ask_to_quit
from gui.files import Files
from gui.focus import KeyboardFocus
from gui.jobs import Jobs
from gui.panes.status import StatusPane
from gui.panes.welcome import WelcomePane
from gui.widgets.banners import Banners
from gui.widgets.layouts import column
from gui.widgets.typing import finish_typing
from gui.window_keys import WindowKeys

if TYPE_CHECKING:
    from gui.state import State

_DESIGNED_SIZE = QSize(1440, 900)
_FRAME = QSize(20, 60)  # about what a title bar and borders take; unknown until shown


class Window(QMainWindow):
    painted = Signal()  # for the first time

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.jobs = jobs
        self.banners = Banners()
        self.files = Files(jobs, self.banners, self)
        self.status = StatusPane(jobs)
        self.welcome = WelcomePane(self.files)
        self.commands = Actions(self)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._has_painted = self._may_close = False

        self.setCentralWidget(QWidget())
        column(self.centralWidget(), self.banners, self._pages, self.status).setStretch(1, 1)
        geometry = home.settings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize() - _FRAME
            self.resize(_DESIGNED_SIZE.boundedTo(room))
            if self.size() != _DESIGNED_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

        KeyboardFocus(self)
        jobs.failed.connect(self._show_error)
        self.files.started.connect(self._start)
        self.files.changed.connect(self._refresh)
        self._refresh()

    def export(self) -> None:
        from gui.dialogs.export import ExportDialog

        ExportDialog(self.state, self).open()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_painted:
            self._has_painted = True
            QTimer.singleShot(0, self, self.painted.emit)

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing()
        exports = self.jobs.exports
        if self._may_close or (self.files.is_safe and not exports):
            home.settings().setValue("geometry", self.saveGeometry())
            self.hide()
            self.files.shut_down()
            return
        event.ignore()
        go_on = partial(self.files.once_safe, self._close_for_good)
        if exports:
            ask_to_quit(self, exports[0].label, go_on)
        else:
            go_on()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the file
            event.accept()
            self.welcome.show_drop(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.welcome.show_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.welcome.show_drop(False)
        if path := _dropped_file(event):
            self.files.open(path)

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()

    def _start(self, state: State) -> None:
        from gui.dialogs.prepare import data_actions
        from gui.replace_data import DataReplacer
        from gui.workspace import Workspace

        self.state = state
        self.workspace = Workspace(state)
        self.replacer = DataReplacer(state, self.banners, self)
        self._pages.addWidget(self.workspace)
        self.workspace.ensurePolished()
        self.workspace.analyses.report_changed.connect(self._refresh)
        self.workspace.data.fold.toggled.connect(self.commands.view.show_data.setChecked)
        self.commands.view.show_data.toggled.connect(self.workspace.data.fold.setChecked)
        self.commands.data_menu.addActions(data_actions(state, self))
        self.status.follow(state)
        WindowKeys(self.commands, self.workspace, self.workspace.variables.search)

    def _refresh(self) -> None:
        files = self.files
        self._pages.setCurrentWidget(self.workspace if files.is_open else self.welcome)
        name = files.name.replace("[*]", "[*][*]")  # Qt's mark for where the asterisk goes
        self.setWindowTitle(f"{name}[*] - Fitbench" if files.is_open else "Fitbench")
        self.setWindowModified(files.modified)
        self.commands.refresh()
        self.status.show_work(files, self.workspace.analyses.report if files.is_open else None)

    def _show_error(self, error: UserError) -> None:
        offers = {r.label: partial(self.state.perform, r.label, r.action) for r in error.remedies}
        self.banners.post("error", error.severity, error.message, offers)


def _dropped_file(event: QDropEvent) -> Path | None:
    urls = event.mimeData().urls()
    return next((Path(url.toLocalFile()) for url in urls if url.isLocalFile()), None)
