"""The Help menu's dialogs: the log, the keyboard shortcuts, and About."""

import platform
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtWidgets import (
    QLabel,
    QMainWindow,
    QPlainTextEdit,
    QTreeWidgetItem,
    QWidget,
)

from core.version import VERSION
from gui import home
from gui.icons import icon
from gui.menus.commands import caption_of, commands_in, keys_of
from gui.theme import GAP, WIDE
from gui.widgets.dialog import Dialog
from gui.widgets.layouts import column
from gui.widgets.listing import plain_tree
from gui.widgets.plain import link_button, plain_label
from gui.widgets.sizing import resize_for_text

# The keys that widgets handle themselves, and that no action therefore names.
_OTHER_KEYS = {
    "Everywhere": {"Next control": "Tab", "Menu of the control in focus": "Shift+F10"},
    "Variables": {"Add to the analysis": "Return", "Make it the outcome": "Shift+Return"},
    "Data": {"Find in the data": "Ctrl+F", "Leave the grid": "Ctrl+Tab"},
    "Tables": {
        "Choose the cell": "Return",
        "Copy the table": "Ctrl+C",
        "Read as a plain table": "Ctrl+T",
    },
    "Plots": {"Zoom in": "+", "Zoom out": "-", "Reset the view": "0", "Enlarge": "Return"},
    "Causal diagram": {"Next variable or arrow": "Space", "Start or end an arrow": "Return"},
}


def show_log(parent: QWidget) -> None:
    path = home.log_path()
    log = QPlainTextEdit(readOnly=True, placeholderText="Nothing has gone wrong so far.")
    log.setAccessibleName("Log")
    log.setPlainText(path.read_text("utf-8", "replace") if path.exists() else "")
    log.moveCursor(QTextCursor.MoveOperation.End)
    _show(parent, "Log", QSize(820, 480), _copyable(str(path)), log)


def show_shortcuts(window: QMainWindow) -> None:
    tree = plain_tree("Keyboard shortcuts", columns=2)
    groups: dict[str, QTreeWidgetItem] = {}
    bold = tree.font()
    bold.setBold(True)
    for group, caption, keys in _shortcuts(window):
        if group not in groups:
            groups[group] = QTreeWidgetItem(tree, [group])
            groups[group].setFont(0, bold)
        QTreeWidgetItem(groups[group], [caption, keys])
    tree.expandAll()
    _show(window, "Keyboard Shortcuts", QSize(520, 640), tree)


def show_about(window: QMainWindow) -> None:
    shortcuts = link_button("Keyboard shortcuts")
    shortcuts.setAutoDefault(False)
    shortcuts.clicked.connect(partial(show_shortcuts, window))
    lines = (
        QLabel(pixmap=icon("app").pixmap(72)),
        plain_label(f"Fitbench {VERSION}", "title"),
        plain_label("Correlation, regression and generalised linear models."),
        plain_label("Free software under the MIT licence.\nYour data never leaves this computer."),
        _copyable(
            f"Python {platform.python_version()}  ·  Qt {qVersion()}  ·  {platform.system()}"
        ),
    )
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    _show(window, "About Fitbench", QSize(440, 0), *lines, shortcuts)


def _shortcuts(window: QMainWindow) -> Iterator[tuple[str, str, str]]:
    for path, action in commands_in(window.menuBar()):
        if keys := keys_of(action):
            yield f"{path[0]} menu", caption_of(action).partition(":")[0].rstrip("…"), keys
    for group, commands in _OTHER_KEYS.items():
        for caption, keys in commands.items():
            yield (
                group,
                caption,
                QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText),
            )
    for name in ("grid", "steps"):
        if widget := window.findChild(QWidget, name):
            for action in filter(keys_of, widget.actions()):
                yield widget.accessibleName(), caption_of(action).rstrip("…"), keys_of(action)


def _copyable(text: str) -> QLabel:
    label = plain_label(text, "muted")
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _show(parent: QWidget, title: str, size: QSize, *contents: QWidget) -> None:
    dialog = Dialog(parent, title)
    column(dialog, *contents, dialog.buttons, spacing=GAP, margins=WIDE)
    resize_for_text(dialog, size)
    dialog.open()
