import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from statsmodels.formula.api import ols

from core.report.blocks import Notice
from gui.widgets.column_drag import column_mime
from gui.widgets.diagram.view import DiagramView
from resources.examples import EXAMPLES
from tests.gui.using import click, dialog, press

EXERCISE = next(example for example in EXAMPLES if example.diagram)
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def pane(window, settle):
    window.files.open_example(EXERCISE)
    settle()
    return window.workspace.analyses


@pytest.fixture
def view(window, pane, settle):
    """A new diagram of three variables, numbered from 1."""
    click(window.commands.toolbar, "Causal Diagram")
    window.state.predictors_requested.emit(["exercise_hours", "blood_pressure", "age"])
    settle()
    return pane.page.findChild(DiagramView)


def middle(canvas, id):
    return QPointF(*canvas.shown.boxes[id].centre).toPoint()


def drag(canvas, start, end):
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, LEFT, pos=end)


def draw(canvas, cause, effect):
    drag(canvas, canvas.shown.handle(cause).center().toPoint(), middle(canvas, effect))


def test_a_diagram_is_drawn_by_mouse_and_builds_the_model(window, pane, view, settle):
    canvas = view.canvas
    for arrow in ((1, 2), (3, 1), (3, 2), (2, 3)):
        draw(canvas, *arrow)
    assert canvas.editor.diagram.arrows == ((1, 2), (3, 1), (3, 2))
    assert "blood_pressure → age → blood_pressure" in view.hint.text()
    for id, key in ((1, "e"), (2, "o")):
        QTest.mouseClick(canvas, LEFT, pos=middle(canvas, id))
        QTest.keyClick(canvas, key)
    settle()
    click(pane, "Build this model")
    settle()
    theirs = ols("blood_pressure ~ exercise_hours + age", pd.read_csv(EXERCISE.path)).fit()
    assert list(pane.report.table("coefficients")["estimate"]) == pytest.approx(list(theirs.params))
    low, high = theirs.conf_int().loc["exercise_hours"]
    assert low < -1.5 < high  # as it was simulated


def test_it_is_drawn_by_keys_and_undone(window, view):
    canvas, editor = view.canvas, view.canvas.editor
    canvas.setFocus()
    for keys in ("Space", "E", "Return", "Space", "Return", "Space", "O"):
        press(window, keys)
    drawn = editor.diagram
    assert (drawn.arrows, drawn.exposure, drawn.outcome) == (((1, 2),), 1, 2)
    before = middle(canvas, 2)
    for keys in ("Up", "Up", "Left"):
        press(window, keys)
    assert (middle(canvas, 2) - before - QPoint(-10, -20)).manhattanLength() <= 2
    press(window, "Ctrl+Z")
    assert editor.diagram == drawn
    press(window, "Delete")
    assert (editor.diagram.arrows, editor.diagram.outcome) == ((), None)


def test_variables_are_dropped_moved_and_named_and_an_arrow_is_deleted(window, view):
    canvas, mime, place = view.canvas, column_mime(["weight"]), QPoint(150, 60)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            canvas, kind(QPointF(place), Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
        )
    assert (middle(canvas, 4) - place).manhattanLength() <= 2
    drag(canvas, place, moved := QPoint(200, 220))
    assert (middle(canvas, 4) - moved).manhattanLength() <= 2
    QTest.mouseDClick(canvas, LEFT, pos=place)
    dialog().setTextValue("<b>R&D</b>")
    click(dialog(), "Add")
    draw(canvas, 1, 2)
    QTest.mouseClick(canvas, LEFT, pos=(middle(canvas, 1) + middle(canvas, 2)) / 2)
    QTest.keyClick(canvas, Qt.Key.Key_Delete)
    assert list(canvas.editor.diagram.names.values())[3:] == ["weight", "<b>R&D</b>"]
    assert window.state.history.undo_label == "Remove exercise_hours → blood_pressure"


def test_the_example_s_model_is_warned_in_both_places_and_mended(window, pane, settle):
    window.state.show_entry(2)
    settle()
    warning, (notice, *_) = window.workspace.builder.model_page.adjustment, pane.report.find(Notice)
    for fault in (
        "← age → blood_pressure is left open",
        "“clinic_visits” opens",
        "“weight” blocks",
    ):
        assert fault in notice.message
    assert notice.message.splitlines()[0] in warning.message.text()
    click(warning, "Mend the covariates")
    settle()
    assert window.state.current.analysis.spec.main.predictors == ("exercise_hours", "age")
    assert warning.isHidden() and pane.report.find(Notice)[0].code == "adjustment_valid"


def test_the_figure_is_offered_for_export_without_axes(pane):
    click(pane, "Export as PNG, SVG or PDF…")
    assert [label for label, field in dialog().texts.items() if field.isVisible()] == ["Title"]
    click(dialog(), "Cancel")
