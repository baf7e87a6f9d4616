"""The status bar: what the results rest on, what is running, and whether the work is saved."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from gui.jobs import Jobs
from gui.theme import GAP, MARGIN, WIDE
from gui.widgets.layouts import row
from gui.widgets.plain import ElidedLabel, link_button, plain_label
from gui.widgets.speech import say

if TYPE_CHECKING:
    from core.report.blocks import Report
    from gui.files import Files
    from gui.state import State

PATIENCE_MS = 250  # a job that ends sooner never shows its progress
_TICK_MS = 50
_MESSAGE_MS = 4000


class StatusPane(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.setObjectName("status")
        self.summary = ElidedLabel(role="muted")
        self.omissions = ElidedLabel(role="warning")
        self.selected = plain_label(role="muted")
        self.message = ElidedLabel()
        self.progress = _Progress(jobs)
        self.saved = plain_label(role="muted")
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self.message.clear)
        self._summary_timer = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._summary_timer.timeout.connect(self.summary.clear)
        self._about_the_data = QFrame()
        row(self._about_the_data, self.summary, self.omissions, self.selected, spacing=WIDE)
        parts = (self._about_the_data, self.message, self.progress, self.saved)
        row(self, *parts, spacing=WIDE, margins=(MARGIN, 0, MARGIN, 0)).insertStretch(1, 1)

    def follow(self, state: State) -> None:
        self._state = state
        state.data_changed.connect(self._show_omissions)
        state.selection_changed.connect(self._show_selection)
        state.announced.connect(self.announce)
        self._show_omissions()

    def show_work(self, files: Files, report: Report | None) -> None:
        self._about_the_data.setVisible(files.is_open)
        if report:
            self._summary_timer.stop()
            self.summary.setText(report.status)
        elif not self._summary_timer.isActive():  # a quick refit should not make it blink
            self._summary_timer.start()
        is_saved = files.is_open and files.project is not None
        self.saved.setText("Unsaved changes" if files.modified else "Saved" if is_saved else "")

    def announce(self, message: str) -> None:
        self.message.setText(message)
        say(self, message)
        self._message_timer.start()

    def _show_omissions(self) -> None:
        from core.report.formatting import counted  # the first screen does without numpy

        causes = [
            f"{counted(int(omission.rows.sum()), 'row')} {omission.cause}"
            for omission in self._state.data.omissions
        ]
        self.omissions.setText(" · ".join(causes))
        self.omissions.setVisible(bool(causes))

    def _show_selection(self) -> None:
        count = int(self._state.selection.sum())
        self.selected.setText(f"{count:,} selected" if count else "")


class _Progress(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.label = ElidedLabel(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(140)
        self.bar.setAccessibleName("Progress")
        self.cancel = link_button("Cancel")
        self.cancel.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.cancel.clicked.connect(jobs.cancel)
        row(self, self.label, self.bar, self.cancel, spacing=GAP)
        self.hide()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._show_progress)
        jobs.changed.connect(self._follow_jobs)

    def _follow_jobs(self) -> None:
        """Once shown, only a tick hides it, so that it does not blink from one job to the next."""
        if self.isHidden():
            if not self._jobs.announced:
                self._timer.stop()
            elif not self._timer.isActive():
                self._timer.start(PATIENCE_MS)

    def _show_progress(self) -> None:
        running = self._jobs.announced
        self.setVisible(bool(running))
        if not running:
            self._timer.stop()
            return
        fraction = running[0].monitor.fraction
        self.label.setText(f"{running[0].label}…")
        self.bar.setMaximum(1000 if fraction else 0)
        self.bar.setValue(round(1000 * (fraction or 0)))
        self._timer.start(_TICK_MS)
