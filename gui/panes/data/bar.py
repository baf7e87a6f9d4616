"""The line above the grid: the table's size, a word on the current cell, and what can be done."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QWidget

from core.report.formatting import counted
from gui.icons import icon
from gui.panes.data.commands import Commands
from gui.panes.data.selection import Selection
from gui.panes.data.sheet import Sheet
from gui.theme import GAP, set_role
from gui.widgets.layouts import row
from gui.widgets.plain import ElidedLabel, plain_tooltip, shortened

_LONGEST_NAME = 30
_NO_ROWS = "This project holds no rows of data."
_INVITATION = "Type or paste your data. Double-click a heading to name its column."


class Bar(QFrame):
    def __init__(
        self, heading: QWidget, sheet: Sheet, selection: Selection, commands: Commands
    ) -> None:
        super().__init__()
        self._sheet, self._selection = sheet, selection
        set_role(self, "bar")
        self.setObjectName("data_bar")
        self.summary = ElidedLabel(role="caption")
        self.remark = ElidedLabel()
        self._row = row(self, heading, self.summary, self.remark, spacing=GAP)
        self._row.setStretchFactor(self.remark, 1)
        self.unsort = _button(commands.unsort, "Original order", "undo")
        self.include = _button(commands.include, "Include again", "check")
        self.compare = _button(commands.compare, "With and without…", "swap")
        self.exclude = _button(commands.exclude, "Exclude…", "close")
        self.narrow = _button(commands.narrow, "Only selected", "filter")
        for button in (self.unsort, self.include, self.compare, self.exclude, self.narrow):
            self._row.addWidget(button)
            button.defaultAction().enabledChanged.connect(button.setVisible)
            button.setVisible(button.isEnabled())
        sheet.changed.connect(self._describe)
        selection.changed.connect(self._remark)
        self._describe()

    def append(self, widget: QWidget) -> None:
        """It gives way before the table's size does."""
        widget.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self._row.addWidget(widget, 3)

    def _describe(self) -> None:
        sheet = self._sheet
        shown = f"{sheet.line_count:,} of " if sheet.narrowed else ""
        parts = [f"{shown}{counted(sheet.row_count, 'row')}", counted(len(sheet.names), "column")]
        omissions = sheet.data.omissions
        if omissions:
            parts.append(f"{counted(int(np.count_nonzero(~sheet.data.in_use())), 'row')} left out")
        if sheet.sorting:
            parts.append(f"sorted by {shortened(sheet.sorting.name, _LONGEST_NAME)}")
        self.summary.setText("  ·  ".join(parts))
        causes = (f"{counted(int(np.count_nonzero(o.rows)), 'row')} {o.cause}" for o in omissions)
        self.summary.setToolTip(plain_tooltip("\n".join(causes)))
        self._remark()

    def _remark(self) -> None:
        sheet = self._sheet
        remark = sheet.remark(self._selection.cursor) if sheet.row_count else _NO_ROWS
        self.remark.setText(_INVITATION if sheet.blank else remark)


def _button(action: QAction, text: str, picture: str) -> QToolButton:
    """Shown only while there is something for it to do."""
    action.setIconText(text)
    action.setIcon(icon(picture, "muted"))
    action.setIconVisibleInMenu(False)
    keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
    action.setToolTip(f"{action.text().rstrip('…')} ({keys})")
    button = QToolButton()
    button.setDefaultAction(action)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button
