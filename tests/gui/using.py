"""What a user does to the window, by mouse and keys."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from core.formula.terms import formula_text
from core.options import Model
from core.report.controls import NewAnalysis
from tests.modelling import spec_of

DIALOG_WATCH = "dialog watch"


def click(parent, text):
    """Clicks the one visible button with this text."""
    QApplication.processEvents()
    (button,) = (
        button
        for button in parent.findChildren(QAbstractButton)
        if button.isVisible()
        and text in (button.text().replace("&", "").strip(), button.accessibleName())
    )
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def open_view(pane, title):
    """Clicks its tab, or chooses it under More."""
    QApplication.processEvents()
    bar = pane.view_bar
    place = [bar.tabs.tabText(index) for index in range(bar.tabs.count())].index(title)
    if bar.tabs.isTabVisible(place):
        QTest.mouseClick(bar.tabs, Qt.MouseButton.LeftButton, pos=bar.tabs.tabRect(place).center())
        return
    click(bar, "More")
    (action,) = (action for action in bar.menu.actions() if action.text() == title)
    QTest.mouseClick(
        bar.menu, Qt.MouseButton.LeftButton, pos=bar.menu.actionGeometry(action).center()
    )


def dialog():
    return QApplication.activeModalWidget()


def pick_file(path):
    """Pastes the path into the file dialog that is open."""
    picker = dialog()
    assert isinstance(picker, QFileDialog)
    QApplication.clipboard().setText(str(path))
    press(picker, "Ctrl+A")
    press(picker, "Ctrl+V")
    click(picker, "Save" if picker.acceptMode() == picker.AcceptMode.AcceptSave else "Open")
    assert picker.isHidden()


def press(window, keys):
    window.activateWindow()
    QApplication.processEvents()
    assert QTest.qWaitForWindowActive(window)
    QTest.keySequence(QApplication.focusWidget() or window, keys)


def when_a_dialog_opens(act):
    """For a dialog that holds up the click that opens it. The wait ends with the test."""

    already_open = dialog()

    def look():
        if (opened := dialog()) and opened is not already_open:
            timer.stop()
            try:
                act()
            except BaseException:
                opened.close()  # or its own event loop would hang the tests
                raise

    timer = QTimer(QApplication.instance(), objectName=DIALOG_WATCH, interval=10, timeout=look)
    timer.start()


def formula_of(window):
    spec = window.state.current.analysis.spec
    return formula_text(spec.outcome, spec.main)


def show_model(window, settle, path, formula, **options):
    window.files.open(path)
    settle()
    spec = spec_of(window.state.data.names, formula, **options)
    window.state.perform("New model", NewAnalysis(Model(spec)))
    settle()
    return window.workspace.analyses
