"""Clicks and keys anywhere in the window, its menus and its dialogs, while jobs run.

FITBENCH_GESTURES=5000 makes a long run of it.
"""

import gc
import logging
import os
import random
import re
from collections import deque

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QMenu,
    QScrollBar,
    QSplitterHandle,
    QWidget,
)

from core.engine import Request
from core.views import views_of
from resources.examples import EXAMPLES

GESTURES = int(os.environ.get("FITBENCH_GESTURES", "150"))
BETWEEN_CHECKS = 50
LEFT, NO_FOCUS = Qt.MouseButton.LeftButton, Qt.FocusPolicy.NoFocus
KEYS = (
    *("Return", "Return", "Shift+Return", "Esc", "Tab", "Up", "Down", "Left", "Right", "Del"),
    *("Space", "F2", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+L", "Ctrl+D", "Ctrl+Del", "Alt+Up"),
)
TEXTS = ("0", "-1", "2.5", "1e308", "a", "<b>", " + ", "`", "age", "&x", "nan0", "(")
NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf)\b")


def in_front():
    return QApplication.activePopupWidget() or QApplication.activeModalWidget()


class User:
    def __init__(self, window, seed, path):
        self.window, self.chance, self.path = window, random.Random(seed), path
        self.lately = deque(maxlen=12)

    def act(self):
        window, chance = self.window, self.chance
        if chance.random() < 0.05:
            gc.collect(0)  # as the application's timer does, at any moment
        top = in_front()
        if top and (isinstance(top, QFileDialog) or chance.random() < 0.12):
            self.dismiss(top)
        elif isinstance(top, QMenu):
            self.choose_from(top)
        elif top:
            chance.choice([self.click, self.click, self.type])(top)
        elif not window.files.is_open or chance.random() < 0.01:
            self.open()
        else:
            others = [self.command, self.drag, self.ask_for_menu, self.change_tab, self.travel]
            chance.choice([*[self.click] * 6, *[self.type] * 2, *others])(window)

    def dismiss(self, top):
        top.reject() if isinstance(top, QDialog) else top.close()

    def open(self):
        files = self.window.files
        example = self.chance.choice([*EXAMPLES, *[None] * len(EXAMPLES)])
        self.lately.append(("open", example))
        files.open_example(example) if example else files.open(self.path)

    def choose_from(self, menu):
        actions = self.commands_of(menu)
        menu.close()
        if actions:
            self.trigger(actions)

    def commands_of(self, menu):
        usable = [a for a in menu.actions() if a.isEnabled() and a.text() and a.text() != "&Quit"]
        return [each for a in usable for each in (self.commands_of(a.menu()) if a.menu() else [a])]

    def trigger(self, actions):
        action = self.chance.choice(actions)
        self.lately.append(action.text())
        action.trigger()

    def command(self, window):
        menus = [action.menu() for action in window.menuBar().actions()]
        view = window.commands.view
        spared = [*view.appearances.values(), view.larger, view.smaller]
        spared.append(window.commands.help.launcher)  # it would change the user's own desktop
        if actions := [a for a in self.commands_of(self.chance.choice(menus)) if a not in spared]:
            self.trigger(actions)

    def travel(self, window):
        commands = window.commands
        self.chance.choice([commands.undo.trigger, commands.redo.trigger, window.jobs.cancel])()

    def change_tab(self, window):
        tabs = window.workspace.analyses.view_tabs
        tabs.setCurrentIndex(self.chance.randrange(tabs.count() or 1))

    def target(self, top, kinds=QWidget):
        """A widget that is or can be scrolled into view, and a point on it."""
        widgets = [
            widget
            for widget in top.findChildren(QWidget)
            if isinstance(widget, kinds)
            and widget.isVisible()
            and widget.isEnabled()
            and not widget.findChild(QAbstractScrollArea)
            and not isinstance(widget, QScrollBar | QSplitterHandle | QMenu)
            and widget is not self.window.menuBar()
        ]
        if self.chance.random() < 0.85:
            widgets = [
                w for w in widgets if w.focusPolicy() != NO_FOCUS or isinstance(w, QAbstractButton)
            ]
        widget = self.chance.choice(widgets or [top])
        if widget.focusPolicy() != NO_FOCUS:
            widget.setFocus()
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        caption = widget.text() if isinstance(widget, QAbstractButton) else ""
        self.lately.append((type(widget.parent()).__name__, type(widget).__name__, caption))
        return widget, self.point_on(widget)

    def point_on(self, widget):
        return QPoint(*(self.chance.randint(0, side) for side in widget.size().toTuple()))

    def click(self, top):
        widget, point = self.target(
            top, self.chance.choice([QWidget, QWidget, QAbstractScrollArea])
        )
        twice = not isinstance(widget, QAbstractButton) and self.chance.random() < 0.4
        QTest.mouseClick(widget, LEFT, pos=point)
        if twice and not QApplication.activePopupWidget():
            QTest.mouseDClick(widget, LEFT, pos=point)
            QTest.mouseRelease(widget, LEFT, pos=point)

    def drag(self, window):
        pane = self.chance.choice([window.workspace.analyses, window.workspace.data])
        widget, point = self.target(pane, QAbstractScrollArea)
        QTest.mousePress(widget, LEFT, pos=point)
        QTest.mouseMove(widget, end := self.point_on(widget))
        QTest.mouseRelease(widget, LEFT, pos=end)

    def ask_for_menu(self, window):
        widget, point = self.target(window)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, widget.mapToGlobal(point))
        QApplication.sendEvent(widget, event)

    def type(self, top):
        text, keys = self.chance.choice(TEXTS), self.chance.choice(KEYS)
        self.lately.append((text, keys))
        if self.chance.random() < 0.5:
            QTest.keyClicks(top.focusWidget() or top, text)
        QTest.keySequence(top.focusWidget() or top, keys)

    def carry_on(self, count):
        """From timers, since a dialog may hold up the click that opens it."""
        loop = QEventLoop()

        def step(left):
            top = in_front()
            if left > 0 or top:
                QTimer.singleShot(self.chance.choice([0, 2, 20]), lambda: step(left - 1))
                self.act() if left > 0 else self.dismiss(top)
            else:
                loop.quit()

        QTimer.singleShot(0, lambda: step(count))
        loop.exec()


@pytest.fixture
def awkward(tmp_path):
    random = np.random.default_rng(3)
    age, size = random.normal(45, 12, 80).round(), random.gamma(2, 3, 80).round(2)
    columns = {
        "<b>": (age / 10 + size + random.normal(size=80)).round(2),
        "I(age<30)": (age < 30) * 1,
        "a & b": size,
        "age": np.where(size > 12, np.nan, age),
        "group": random.choice(["NA", "<i>x", "R&D"], 80),
        "A whole question from a survey, " * 6: random.integers(0, 5, 80),
        "same": 5,
        "blank": np.nan,
        "when": pd.date_range("2020-01-01", periods=80),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "a & b.csv", index=False)
    return tmp_path / "a & b.csv"


def assert_sound(window):
    state, pane = window.state, window.workspace.analyses
    assert state.prepared_from == state.document.recipe
    assert len(state.selection) == state.data.row_count
    if state.current and pane.report:
        view = views_of(state.current.analysis)[pane.view_tabs.currentIndex()]
        wanted = state.engine.known_report(Request.of(state.document, state.current, view))
        assert pane.report is wanted is pane.page.report
    texts = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    assert [text for text in texts if NOT_A_NUMBER.search(text) or text == "Working…"] == []
    assert window.minimumSizeHint().width() <= 1280


@pytest.mark.parametrize("seed", range(2))
def test_no_gesture_raises_or_leaves_a_stale_result(window, settle, awkward, caplog, seed):
    user = User(window, seed + GESTURES, awkward)
    window.files.open_example(EXAMPLES[4 * seed])
    settle()
    for _ in range(GESTURES // BETWEEN_CHECKS):
        user.carry_on(BETWEEN_CHECKS)
        settle()
        faults = [record for record in caplog.records if record.levelno >= logging.ERROR]
        assert faults == [], user.lately
        if window.files.is_open:
            assert_sound(window)
