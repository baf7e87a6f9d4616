import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.formula.syntax import Name
from core.models.spec import ModelSpec, Part
from core.options import Correlation, Description, Model

Key = Qt.Key


def test_the_first_requested_column_becomes_the_outcome(builder):
    user = builder("")
    user.state.predictors_requested.emit(["cost"])
    user.state.predictors_requested.emit(["age", "blood pressure"])
    assert user.formula == "cost ~ age + `blood pressure`"
    assert user.state.history.undo_label == "Add age and blood pressure"
    user.state.undo()
    assert user.formula == "cost ~ 1"


def test_a_request_with_no_tab_open_starts_a_model(builder):
    user = builder()
    user.state.predictors_requested.emit(["cost", "age"])
    assert user.formula == "cost ~ age"


def test_a_column_that_is_there_already_says_so(builder):
    user = builder("cost ~ log(age)")
    for name, words in (("cost", "the outcome"), ("age", "in the model")):
        user.state.predictors_requested.emit([name])
        assert user.page.predictors.message.text() == f"“{name}” is {words} already."
    assert user.state.history.undo_label is None


def test_drops(builder):
    user = builder("")
    user.drop(user.chips.viewport(), "age", "stay")
    assert user.formula == "~ age + stay"
    user.drop(user.page.outcome.field, "stay")
    assert user.formula == "stay ~ age"
    user.drop(user.page, "ward")
    assert user.formula == "stay ~ age + ward"


def test_pickers_by_mouse(builder):
    user = builder("")
    user.click(user.page.outcome.field)
    user.pick("cost")
    assert user.popup is None
    user.click(user.page.predictors.add_button)
    assert "cost" not in user.offered()
    for name in ("age", "ward", "stay", "age"):
        user.pick(name)
    assert user.formula == "cost ~ ward + stay"


def test_a_model_by_keyboard_alone(builder):
    user = builder("")
    QTest.keyClick(user.page.outcome.field, Key.Key_Return)
    user.type(user.popup.search, "COS")
    user.chips.setFocus()
    QTest.keyClick(user.chips, Key.Key_Plus)
    for text in ("ag", "sta", "no such column"):
        user.type(user.popup.search, text)
    QTest.keyClick(user.popup.search, Key.Key_Escape)
    assert user.popup is None
    for key in (Key.Key_Home, Key.Key_Space, Key.Key_Right, Key.Key_Space, Key.Key_Asterisk):
        QTest.keyClick(user.chips, key)
    assert user.formula == "cost ~ age + stay + age:stay"
    QTest.keyClick(user.chips, Key.Key_Delete)
    assert user.formula == "cost ~ age"


def test_the_only_two_terms_interact_without_being_selected(builder):
    user = builder("cost ~ age + ward")
    user.click(user.page.predictors.interact_button)
    assert user.state.history.undo_label == "Add age × ward"


def test_an_interaction_is_chosen_from_a_term_s_menu(builder):
    user = builder("cost ~ age + stay + ward")
    user.change_term("age", "Interact with", "ward")
    assert user.formula == "cost ~ age + stay + ward + age:ward"


def test_two_clicked_terms_make_an_interaction_that_follows_its_variables(builder):
    user = builder("cost ~ age + stay + ward")
    user.click_chip("age")
    user.click(user.page.predictors.interact_button)
    assert "two or more" in user.page.predictors.message.text()
    user.click_chip("ward")
    user.click(user.page.predictors.interact_button)
    assert user.state.history.undo_label == "Add age × ward"
    assert not user.chips.selected_rows()
    user.change_term("age × ward", "age", "Log")
    assert user.formula == "cost ~ log(age) + stay + ward + log(age):ward"
    user.click_chip("ward", "cross")
    assert user.formula == "cost ~ log(age) + stay"


@pytest.mark.parametrize(
    ("path", "terms"),
    [
        (["Log"], "log(age)"),
        (["Square root"], "sqrt(age)"),
        (["Centre"], "center(age)"),
        (["Standardise"], "scale(age)"),
        (["Square"], "age + I(age^2)"),
        (["Polynomial", "Degree 3"], "poly(age, 3)"),
        (["Natural spline", "4 df"], "ns(age, 4)"),
        (["B-spline", "5 df"], "bs(age, 5)"),
        (["As categories"], "factor(age)"),
    ],
)
def test_each_menu_item_applies_and_undoes_itself(builder, path, terms):
    user = builder("cost ~ age")
    user.change_term("age", *path)
    assert user.formula == f"cost ~ {terms}"
    user.change_term(user.chips.chips[0].text, *path)
    assert user.formula == "cost ~ age"


def test_the_reference_level(builder):
    user = builder("cost ~ ward")
    user.click_chip("ward", "arrow")
    assert user.menu_items() == ["Reference level", "As groups", "Remove"]
    user.choose("Reference level", "R&&D")
    assert user.spec.references == (("ward", "R&D"),)
    assert user.chips.chips[0].detail == "ref. R&D"
    user.change_term("ward", "Reference level", "First level in use")
    assert user.spec.references == ()


def test_the_reference_level_of_numbers_taken_as_categories(builder, settle):
    user = builder("cost ~ factor(visits)")
    user.change_term("visits", "Reference level…")
    settle()
    user.pick("2")
    assert user.spec.references == (("visits", "2"),)


def test_a_reference_among_2000_levels_is_found_by_search(builder):
    frame = pd.DataFrame({"y": np.arange(2000.0), "shop": [f"s{i}" for i in range(2000)]})
    user = builder("y ~ shop", frame=frame)
    user.change_term("shop", "Reference level…")
    user.type(user.popup.search, "s17")
    assert user.spec.references == (("shop", "s17"),)


def test_300_long_names_neither_widen_nor_lengthen_the_pane(builder):
    names = [f"{'very long name ' * 20}{i}" for i in range(301)]
    user = builder("", frame=pd.DataFrame(np.eye(301) + np.arange(301)[:, None] / 7, columns=names))
    user.state.predictors_requested.emit(names)
    QTest.qWait(1)
    assert user.pane.size().toTuple() == (270, 400)
    assert user.page.scroller.widget().size() == user.page.scroller.viewport().size()
    assert user.chips.chip_rect(299).right() < user.chips.viewport().width()
    user.click_chip(names[1], "cross")
    assert user.spec.main.predictors == tuple(names[2:])


def test_columns_that_no_longer_exist_are_marked_and_can_be_removed(builder):
    part = Part(((Name("age"),), (Name("height"),)))
    user = builder(Model(ModelSpec(Name("price"), part, weights="size")))
    assert [bool(chip.problem) for chip in user.chips.chips] == [False, True]
    assert user.page.outcome.field.value == "price (not in the data)"
    assert user.page.options.summary.text() == "size is not in the data"
    user.change_term("height", "Remove")
    assert user.formula == "price ~ age"


@pytest.mark.parametrize("kind", [Correlation, Description])
def test_a_list_of_columns_takes_the_same_gestures(builder, kind):
    user = builder(kind())
    user.pane.columns_page.show()
    user.state.predictors_requested.emit(["cost", "age"])
    user.drop(user.chips.viewport(), "age", "stay")
    user.click(user.pane.columns_page.add_button)
    user.pick("visits")
    user.pick("cost")
    user.popup.close()
    user.click_chip("stay", "cross")
    assert user.model == kind(columns=("age", "visits"))
    user.click(user.pane.columns_page.clear_button)
    user.click(user.pane.columns_page.numbers_button)
    assert user.model.columns == ("cost", "age", "stay", "visits", "died", "blood pressure")


def test_an_outcome_asked_for_beside_a_correlation_starts_a_model(builder):
    user = builder(Correlation(("age", "stay")))
    user.state.outcome_requested.emit("cost")
    assert user.formula == "cost ~ 1"
    assert user.state.document.entries[0].analysis == Correlation(("age", "stay"))


def test_too_many_levels_to_list_are_refused(builder):
    frame = pd.DataFrame({"y": np.arange(20_001.0), "id": [f"s{i}" for i in range(20_001)]})
    user = builder("y ~ id", frame=frame)
    user.change_term("id", "Reference level…")
    assert user.popup is None
    assert "“id” has 20,001 levels" in user.page.predictors.message.text()


def test_tab_goes_down_the_pane(builder):
    user = builder("visits ~ age + stay")
    user.option("Weights")
    user.page.outcome.transform_button.setFocus()
    tops = []
    while (widget := user.pane.focusWidget()) is not user.page.formula.field:
        tops.append(widget.mapTo(user.page.scroller.widget(), widget.rect().topLeft()).y())
        QTest.keyClick(widget, Key.Key_Tab)
    assert len(tops) == 19
    assert min(np.diff(tops)) >= -2  # buttons side by side differ by a pixel
