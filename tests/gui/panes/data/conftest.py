"""A shown grid, worked with the mouse and the keys."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data.cells import cell_texts
from gui.panes.data import DataPane
from gui.panes.data.sheet import Place

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, pane, state):
        self.pane, self.state = pane, state
        self.grid, self.sheet = pane.grid, pane.sheet
        self.errors = []
        state.jobs.failed.connect(self.errors.append)

    @property
    def selected(self):
        return np.flatnonzero(self.state.selection).tolist()

    @property
    def shown(self):
        return self.sheet.rows(0, self.sheet.line_count).tolist()

    def column(self, name):
        return cell_texts(self.state.data[name], np.arange(self.state.data.row_count))

    def point(self, line, column):
        """Line -1 is the heading, and column -1 the row number."""
        centre = self.grid.places.rect(Place(line, max(column, 0))).center()
        return QPoint(8, centre.y()) if column < 0 else centre

    def click(self, line, column, modifier=PLAIN):
        QTest.mouseClick(self.grid.viewport(), LEFT, modifier, self.point(line, column))

    def double_click(self, line, column):
        QTest.mouseDClick(self.grid.viewport(), LEFT, PLAIN, self.point(line, column))

    def drag(self, start, end):
        QTest.mousePress(self.grid.viewport(), LEFT, PLAIN, start)
        QTest.mouseMove(self.grid.viewport(), end)
        QTest.mouseRelease(self.grid.viewport(), LEFT, PLAIN, end)

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            QTest.keySequence(QApplication.focusWidget(), QKeySequence(shortcut))

    def type(self, text):
        keys = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), keys.get(character, character))

    def choose(self, line, column, text):
        point, viewport = self.point(line, column), self.grid.viewport()
        event = QContextMenuEvent(
            QContextMenuEvent.Reason.Mouse, point, viewport.mapToGlobal(point)
        )
        QApplication.sendEvent(viewport, event)
        menu = QApplication.activePopupWidget()
        action = next(action for action in menu.actions() if action.text() == text)
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.pane.activateWindow()  # offscreen, a closed menu does not hand the focus back
        QTest.qWaitForWindowActive(self.pane)


@pytest.fixture
def user(qtbot, state):
    def make(table=None, steps=()):
        people = {
            "age": [30, np.nan, 10, 20],
            "town": ["b", "a", "=1+1", "a"],
            "z": [1 / 3, 2, 3, 4],
        }
        made = state(pd.DataFrame(people) if table is None else table, steps=steps)
        pane = DataPane(made)
        qtbot.addWidget(pane)
        pane.resize(900, 300)
        with qtbot.waitActive(pane):
            pane.show()
        pane.setFocus()
        return User(pane, made)

    return make
