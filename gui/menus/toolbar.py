"""The toolbar, whose buttons give up their captions before any is pushed out of sight."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar

from gui.theme import scaled, theme


class Toolbar(QToolBar):
    def __init__(self, *known_by_icon: Sequence[QAction]) -> None:
        """The groups of actions lose their captions in turn."""
        super().__init__("Toolbar")
        self._groups = known_by_icon
        self.setMovable(False)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        theme.text_resized.connect(self._fit)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.setIconSize(QSize(scaled(24), scaled(18)))  # the spare width parts icon from caption
        for bare in range(len(self._groups) + 1):
            for place, group in enumerate(self._groups):
                priority = (
                    QAction.Priority.LowPriority
                    if place < bare
                    else QAction.Priority.NormalPriority
                )
                for action in group:
                    action.setPriority(priority)
            if self.sizeHint().width() <= self.width():
                return
