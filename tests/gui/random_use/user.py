"""Someone who clicks and types anywhere, without waiting for anything."""

import random
import shutil
from collections import Counter, deque

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QScrollBar,
    QSplitterHandle,
    QWidget,
)

from gui.panes.data.sheet import Place
from resources.examples import EXAMPLES

LEFT, NO_FOCUS = Qt.MouseButton.LeftButton, Qt.FocusPolicy.NoFocus
KEYS = (
    *("Return", "Return", "Shift+Return", "Esc", "Tab", "Up", "Down", "Left", "Right", "Del"),
    *("Space", "F2", "Ctrl+A", "Ctrl+C", "Ctrl+V", "Ctrl+L", "Ctrl+D", "Ctrl+Del", "Alt+Up"),
)
NUMBERS = ("0", "1", "-1", "2.5", "40", "1e9", "1e308")
TEXTS = (*NUMBERS, "a", "<b>", " + ", "`", "age", "&x", "nan0", "(")


def in_front():
    return QApplication.activePopupWidget() or QApplication.activeModalWidget()


def usable(top, kinds):
    return [w for w in top.findChildren(kinds) if w.isVisible() and w.isEnabled()]


class User:
    """Saves into the folder of `table`, and opens nothing but examples and what is there."""

    def __init__(self, window, seed, table):
        self.window, self.chance, self.table = window, random.Random(seed), table
        self.lately = deque(maxlen=12)
        self.done = Counter()

    def carry_on(self, count):
        """From timers, since a dialog may hold up the click that opens it."""
        loop = QEventLoop()

        def step(left):
            top = in_front()
            if left > 0 or top:
                QTimer.singleShot(self.chance.choice([0, 2, 20, 40]), lambda: step(left - 1))
                self.act() if left > 0 else self.dismiss(top)
            else:
                loop.quit()

        QTimer.singleShot(0, lambda: step(count))
        loop.exec()

    def act(self):
        top = in_front()
        weights = self.choices(top)
        (gesture,) = self.chance.choices(list(weights), list(weights.values()))
        self.lately.append(gesture.__name__)
        self.done[gesture.__name__] += 1
        self.done[f"{gesture.__name__} during a job"] += not self.window.jobs.idle
        gesture(top or self.window)

    def choices(self, top):
        if isinstance(top, QFileDialog):  # left to clicks, it could delete any file
            return {self.dismiss: 1, self.name_a_file: 4}
        if isinstance(top, QMenu):
            return {self.dismiss: 1, self.choose_from: 7}
        if top:
            return {self.dismiss: 1, self.confirm: 2, self.click: 3, self.type: 2, self.pick: 1}
        if not self.window.files.is_open:
            return {self.open: 1}
        return {
            self.click: 22,
            self.type: 8,
            self.drag: 4,
            self.ask_for_menu: 5,
            self.command: 7,
            self.press: 12,
            self.pick: 12,
            self.change_tab: 12,
            self.edit_cell: 5,
            self.undo: 5,
            self.redo: 2,
            self.cancel: 2,
            self.save: 1,
            self.close: 1,
            self.open: 3,
        }

    def dismiss(self, top):
        top.reject() if isinstance(top, QDialog) else top.close()

    def confirm(self, top):
        going_on = (QDialogButtonBox.AcceptRole, QDialogButtonBox.DestructiveRole)
        buttons = [
            button
            for box in usable(top, QDialogButtonBox)
            for button in box.buttons()
            if box.buttonRole(button) in going_on
        ]
        if buttons:
            QTest.mouseClick(self.chance.choice(buttons), LEFT)
        else:
            QTest.keyClick(top.focusWidget() or top, Qt.Key.Key_Return)

    def name_a_file(self, picker):
        folder = self.table.parent
        if picker.acceptMode() == picker.AcceptMode.AcceptSave:
            path = folder / f"file {self.done.total()}"
        else:
            path = self.chance.choice(sorted(folder.iterdir()))
        picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        picker.accept()

    def open(self, window):
        projects = sorted(self.table.parent.glob("*.fitbench"))
        own = self.chance.choice([self.table, *projects[-2:]])
        wanted = self.chance.choice([*EXAMPLES, *EXAMPLES[-6:], *[own] * 8])
        if wanted is own:
            self.lately.append(own.name)
            window.files.open(own)
        else:
            self.lately.append(wanted.title)
            shutil.copy(wanted.path, self.table.parent / "example.csv")  # to score, or replace with
            window.files.open_example(wanted)

    def save(self, window):
        window.commands.save.trigger()

    def close(self, window):
        window.files.close()

    def undo(self, window):
        window.commands.undo.trigger()

    def redo(self, window):
        window.commands.redo.trigger()

    def cancel(self, window):
        window.jobs.cancel()

    def choose_from(self, menu):
        actions = self.commands_of(menu)
        menu.close()
        self.trigger(actions)

    def command(self, window):
        view = window.commands.view
        menu = self.chance.choice(window.menuBar().actions()).menu()
        slow = [*view.appearances.values(), view.larger, view.smaller]
        self.trigger([action for action in self.commands_of(menu) if action not in slow])

    def commands_of(self, menu):
        able = [action for action in menu.actions() if action.isEnabled() and action.text()]
        return [each for a in able for each in (self.commands_of(a.menu()) if a.menu() else [a])]

    def trigger(self, actions):
        if actions:
            action = self.chance.choice(actions)
            self.lately.append(action.text())
            action.trigger()

    def change_tab(self, window):
        tabs = window.workspace.analyses.view_tabs
        tabs.setCurrentIndex(self.chance.randrange(tabs.count() or 1))

    def edit_cell(self, window):
        pane = window.workspace.data
        if pane.sheet.line_count and pane.sheet.names:
            place = Place(
                *map(self.chance.randrange, (pane.sheet.line_count, len(pane.sheet.names)))
            )
            text = self.chance.choice([*NUMBERS, *TEXTS, ""])
            self.lately.append((place, text))
            pane.selection.start(place)
            pane.keys.edit(place, text)
            QTest.keyClick(pane.keys.editor, Qt.Key.Key_Return)

    def press(self, window):
        """A button of the builder or the report: a remedy, a fold or an option."""
        pane = self.chance.choice([window.workspace.analyses, window.workspace.builder])
        if buttons := usable(pane, QAbstractButton):
            button = self.chance.choice(buttons)
            self.lately.append(button.text() or button.accessibleName())
            button.click()

    def pick(self, top):
        if boxes := [box for box in usable(top, QComboBox) if box.count()]:
            box = self.chance.choice(boxes)
            place = self.chance.randrange(box.count())
            self.lately.append((box.accessibleName(), box.itemText(place)))
            if box.model().flags(box.model().index(place, 0)) & Qt.ItemFlag.ItemIsEnabled:
                box.setCurrentIndex(place)
                box.activated.emit(place)

    def target(self, top, kinds=QWidget):
        """A widget that is or can be scrolled into view, and a point on it."""
        widgets = [
            widget
            for widget in usable(top, kinds)
            if not widget.findChild(QAbstractScrollArea)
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
        kinds = self.chance.choice([QWidget, QWidget, QAbstractScrollArea])
        widget, point = self.target(top, kinds)
        twice = not isinstance(widget, QAbstractButton) and self.chance.random() < 0.4
        QTest.mouseClick(widget, LEFT, pos=point)
        if twice and in_front() in (None, top):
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
        if in_front() in (None, top):
            QTest.keySequence(top.focusWidget() or top, keys)
