import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtTest import QTest


def marked(user):
    return [mark.cursor.selectedText() for mark in user.page.formula.field.extraSelections()]


def test_a_typed_formula_becomes_chips(builder):
    user = builder("")
    user.type(user.page.formula.field, "log(cost)~age*ward-1")
    assert user.formula == "log(cost) ~ 0 + age + ward + age:ward"
    assert [chip.text for chip in user.chips.chips] == ["age", "ward", "age × ward"]
    assert user.page.outcome.field.value == "log(cost)"
    assert user.page.options.summary.text() == "no intercept"


def test_leaving_the_line_enters_it(builder):
    user = builder("cost ~ age")
    user.type(user.page.formula.field, "cost ~ stay", then=Qt.Key.Key_Tab)
    assert user.formula == "cost ~ stay"


def test_a_mistake_is_marked_and_the_model_stays(builder):
    user = builder("cost ~ age")
    before, line = user.state.document, user.page.formula
    user.type(line.field, "cost ~ age + stya + ward")
    assert user.state.document == before
    assert marked(user) == ["stya"]
    assert "Did you mean “stay”?" in line.message.text()
    QTest.keyClick(line.field, Qt.Key.Key_Escape)
    assert user.formula == "cost ~ age"
    assert not marked(user)
    assert not line.message.isVisible()


def test_odd_characters_in_names_neither_change_nor_shift_the_mark(builder):
    frame = pd.DataFrame({"😀\u00a0score": [1.5, 2, 4], "x": [1, 2, 3]})
    user = builder("`😀\u00a0score` ~ x", frame=frame)
    field = user.page.formula.field
    QTest.keyClick(field, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(field, " + nope + x\r")
    assert marked(user) == ["nope"]


def test_half_typed_text_outlives_a_refresh_and_a_visit_to_another_tab(builder):
    user = builder("cost ~ age", "stay ~ ward")
    field = user.page.formula.field
    user.type(field, "cost ~ age + lo", then=None)
    user.state.data_changed.emit()
    user.state.changed.emit()
    assert field.text() == "cost ~ age + lo"
    user.state.show_entry(2)
    assert user.formula == "stay ~ ward"
    user.state.show_entry(1)
    assert field.text() == "cost ~ age + lo"
    user.state.predictors_requested.emit(["stay"])
    assert user.formula == "cost ~ age + stay"


def test_undo_reaches_the_window_once_the_text_is_entered(builder):
    user = builder("cost ~ age")
    QShortcut(QKeySequence.StandardKey.Undo, user.pane, user.state.undo)
    user.type(user.page.formula.field, "cost ~ stay")
    QTest.keySequence(user.page.formula.field, QKeySequence.StandardKey.Undo)
    assert user.formula == "cost ~ age"
