"""Finds the controls that a screen reader could not name, or that Tab does not reach."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QTabBar,
    QTextBrowser,
    QTextEdit,
    QToolBar,
    QWidget,
)

from gui.command_palette import Palette
from gui.dialogs.prepare.expression_editor import ExpressionEditor
from gui.focus import FocusRing
from gui.panes.builder.picker import Picker
from gui.panes.data.grid import Grid
from gui.widgets.plots.tools import PlotTools
from gui.widgets.report.table import TableView

FIELDS = QLineEdit | QPlainTextEdit | QTextEdit | QAbstractSpinBox
CONTROLS = FIELDS | QAbstractButton | QAbstractItemView | QComboBox | QSlider | QTabBar
MOST_TABS = 400


def has_other_keys(control):
    """Tab passes these by, since the keyboard does the same another way."""
    parent = control.parentWidget()
    return (
        isinstance(parent, QToolBar | QTabBar | PlotTools)  # menus and shortcuts
        or (isinstance(parent, TableView) and control is parent.copy_button)  # Ctrl+C
        or (isinstance(parent, Palette | Picker) and control is parent.list)  # its search field
        or (isinstance(parent, ExpressionEditor) and control in parent.signs.values())  # typing
        or isinstance(control, QRadioButton)  # the arrow keys, from the one that is chosen
    )


def controls(top):
    return [
        widget
        for widget in top.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.window() is top
        and (isinstance(widget, CONTROLS) or widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
        and not widget.focusProxy()
        and not isinstance(widget, QHeaderView)
        and not isinstance(widget.parentWidget(), QLineEdit | QAbstractItemView)  # parts of them
    ]


def name_of(control):
    if isinstance(control, QComboBox):  # on Linux, Qt would give its value for a name
        labels = control.window().findChildren(QLabel)
        return control.accessibleName() or "".join(
            label.text() for label in labels if label.buddy() is control
        )
    if isinstance(control, QTabBar):
        return control.accessibleName()
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name).strip()


def tab_round(top, key=Qt.Key.Key_Tab):
    """Presses the key until the focus comes round again. Gives each stop, and whether it shows."""
    stops = {}
    for _ in range(MOST_TABS):
        widget = top.focusWidget() or top
        held = Qt.KeyboardModifier
        QTest.keyClick(
            widget, key, held.ControlModifier if isinstance(widget, Grid) else held.NoModifier
        )
        QApplication.processEvents()
        if isinstance(widget, QTextBrowser) and widget.hasFocus():
            continue  # from link to link
        if (widget := top.focusWidget()) in stops or widget is None:
            return stops
        rings = [ring for ring in widget.findChildren(FocusRing) if ring.isVisible()]
        stops[widget] = isinstance(widget, FIELDS) or bool(rings)
    raise AssertionError("The focus never came round")


def faults(top):
    if top.windowType() != Qt.WindowType.Popup:
        top.activateWindow()
        assert QTest.qWaitForWindowActive(top)
    QApplication.processEvents()
    found, wanted, stops = [], controls(top), tab_round(top)
    for control in (each for each in controls(top) if each in wanted):
        where = f"{type(control).__name__} in {type(control.parentWidget()).__name__}"
        if not name_of(control):
            found.append(f"unnamed: {where}")
        if control not in stops and not has_other_keys(control):
            found.append(f"unreachable: {where} “{name_of(control)}”")
        elif stops.get(control) is False:
            found.append(f"focus unseen: {where}")
    return [f"{top.windowTitle()}: {fault}" for fault in dict.fromkeys(found)]
