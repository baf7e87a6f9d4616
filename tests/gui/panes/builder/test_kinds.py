"""Each further kind of model by pointing alone, and by its formula."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QListWidget

from core.models.spec import Errors
from core.options import Model
from tests.gui.panes.builder.conftest import patients
from tests.gui.using import click
from tests.modelling import spec_of

FRAME = patients().assign(
    bed=list("ABCD") * 15, pain=["Severe", "Mild", "Moderate"] * 20, stars=[1, 2, 3, 4, 5] * 12
)


@pytest.fixture
def start(builder):
    def make(formula, **fields):
        return builder(Model(spec_of(list(FRAME), formula, **fields)), frame=FRAME)

    return make


def set_beside_outcome(user, label, title):
    user.click(user.page.outcome.form.field(label))
    user.choose(title)


def item(user, text):
    return next(action for action in user.popup.actions() if action.text() == text)


def test_a_first_regression_shows_none_of_it(start):
    user = start("cost ~ age")
    page = user.page
    shown = [b for b in page.findChildren(QAbstractButton) if b.isVisible()]
    names = {button.accessibleName() or button.text().strip() for button in shown}
    assert names == {"Transform", "Outcome", "Family", "Add to Predictors", "Options"}
    assert [each for each in page.findChildren(QListWidget) if each.isVisible()] == [
        page.predictors.chips
    ]


def test_groups_crossed_nested_and_with_slopes(start):
    user = start("cost ~ age + ward")
    groups = user.page.groups
    user.change_term("ward", "As groups")
    assert user.formula == "cost ~ age + (1 | ward)"
    user.drop(groups.chips.viewport(), "bed")
    assert user.formula == "cost ~ age + (1 | ward) + (1 | bed)"
    user.change_term("bed", "Nested within", "ward", chips=groups.chips)
    user.change_term("ward", "Random slope", "age", chips=groups.chips)
    assert user.formula == "cost ~ age + (1 + age | ward) + (1 | ward:bed)"
    user.change_term("ward", "Correlated effects", chips=groups.chips)
    user.change_term("bed in ward", "Nested within", "Nothing (crossed)", chips=groups.chips)
    user.change_term("age", "Centre")
    assert user.formula == "cost ~ center(age) + (1 + center(age) || ward) + (1 | bed)"
    user.click(user.option("Fitted by"))
    user.choose("Maximum likelihood")
    assert not user.spec.reml
    user.click_chip("ward", "cross", groups.chips)
    user.click_chip("bed", "cross", groups.chips)
    assert user.spec == spec_of(list(FRAME), "cost ~ center(age)")
    assert groups.isHidden()


def test_groups_from_the_options_say_what_they_take_off(start):
    user = start("cost ~ age", errors=Errors("HC3"))
    user.click(user.option("Grouped by"))
    user.pick("ward")
    assert (user.formula, user.spec.errors) == ("cost ~ age + (1 | ward)", Errors())
    assert "robust errors" in user.page.narrowing.text()
    assert not any(user.option(label).isVisible() for label in ("Std. errors", "Selection"))
    assert not any(user.option(label).isEnabled() for label in ("AR(1) errors", "Penalty"))
    user.state.undo()
    assert user.spec.errors == Errors("HC3")
    assert user.page.narrowing.isHidden()


def test_ar1_errors_with_their_time_and_series(start):
    user = start("cost ~ age")
    assert not user.option("Series").isVisible()
    user.option("AR(1) errors").click()
    for label, name in (("Time order", "stay"), ("Series", "ward")):
        user.click(user.option(label))
        user.pick(name)
    assert (user.spec.ar1, user.spec.time, user.spec.series) == (True, "stay", "ward")
    assert user.page.options.summary.text() == "AR(1) errors, in order of stay, within ward"
    user.option("AR(1) errors").click()
    assert (user.spec.ar1, user.spec.series) == (False, None)


def test_a_smooth_curve_comes_and_goes(start):
    user = start("cost ~ log(age) + I(log(age)^2) + stay")
    user.change_term("log(age)", "Smooth curve")
    assert user.formula == "cost ~ s(log(age)) + stay"
    user.change_term("s(log(age))", "Straight line")
    assert user.formula == "cost ~ log(age) + stay"


@pytest.mark.parametrize(
    ("formula", "family", "title", "reason"),
    [
        ("cost ~ age + (1 | ward)", "gaussian", "Smooth curve", "both random effects and smooth"),
        ("died ~ age", "binomial", "As groups", "Only linear models"),
    ],
)
def test_what_a_model_cannot_have_is_disabled_with_the_reason(
    start, formula, family, title, reason
):
    user = start(formula, family=family)
    user.click_chip("age", "arrow")
    assert not item(user, title).isEnabled()
    assert reason in item(user, title).toolTip()


def test_a_zero_part_has_its_own_predictors(start):
    user = start("visits ~ age", family="poisson")
    zero = user.page.zero_part
    set_beside_outcome(user, "Zeros", "Zero-inflated")
    assert user.formula == "visits ~ age | 1"
    user.drop(zero.chips.viewport(), "stay")
    user.click(zero.add_button)
    user.pick("age")
    user.popup.close()
    user.change_term("stay", "Log", chips=zero.chips)
    user.click_chip("age", "cross")
    assert user.formula == "visits ~ 1 | log(stay) + age"
    set_beside_outcome(user, "Zeros", "Hurdle")
    set_beside_outcome(user, "Family", "Negative binomial")
    assert (user.formula, user.spec.zeros.kind) == ("visits ~ 1 | log(stay) + age", "hurdle")
    set_beside_outcome(user, "Family", "Linear")
    assert user.formula == "visits ~ 1"
    assert "a part for zeros" in user.page.narrowing.text()
    assert zero.isHidden()


def test_typed_formulas_fill_the_builder(start):
    user = start("cost ~ age")
    page = user.page
    user.type(page.formula.field, "cost ~ age + (age | ward/bed)")
    assert [chip.text for chip in page.groups.chips.chips] == ["ward", "bed in ward"]
    user.type(page.formula.field, "visits ~ age | stay")
    assert user.spec.family == "poisson"
    assert [chip.text for chip in page.zero_part.chips.chips] == ["stay"]
    user.type(page.formula.field, "visits ~ age")
    assert user.spec.zeros is None


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("cost ~ age | ward", "written (1 | group)"),
        ("died ~ age + (1 | ward)", "Only linear models"),
        ("cost ~ s(age) + (1 | ward)", "cannot have both"),
        ("visits ~ age | s(stay)", "zero part"),
        ("visits ~ age | (1 | ward)", "zero part"),
    ],
)
def test_a_formula_for_no_kind_of_model_is_explained_and_changes_nothing(start, typed, reason):
    user = start("cost ~ age")
    before = user.spec
    user.type(user.page.formula.field, typed)
    assert reason in user.page.formula.message.text()
    assert user.spec == before


def test_ordered_words_get_an_ordinal_model_whose_order_can_be_arranged(start):
    user = start("cost ~ age + (1 | ward)")
    form = user.page.outcome.form
    user.drop(user.page.outcome.field, "pain")
    assert (user.formula, user.spec.family) == ("pain ~ age", "ordinal")
    assert form.field("Order").value == "Mild < Moderate < Severe"
    user.click(form.field("Order"))
    click(user.popup, "Down")
    assert user.spec.order == ("Moderate", "Mild", "Severe")
    click(user.popup, "Reverse")
    levels = user.popup.list
    levels.model().moveRow(levels.rootIndex(), 2, levels.rootIndex(), 0)  # as a drag does
    assert user.spec.order == ("Moderate", "Severe", "Mild")
    user.popup.close()
    user.drop(user.page.outcome.field, "cost")
    assert user.spec == spec_of(list(FRAME), "cost ~ age")


def test_other_words_get_a_multinomial_model_whose_baseline_is_no_order(start):
    user = start("cost ~ age")
    user.drop(user.page.outcome.field, "ward")
    set_beside_outcome(user, "Baseline", "North")
    assert (user.spec.family, user.spec.order) == ("multinomial", ("North",))
    set_beside_outcome(user, "Family", "Ordinal")
    assert user.spec.order == ()
    assert "Check the order" in user.page.outcome.advice.text()


def test_a_rating_is_offered_an_ordinal_model(start):
    user = start("stars ~ age")
    click(user.page, "Use Ordinal")
    assert user.page.outcome.form.field("Order").value == "1 < 2 < 3 < 4 < 5"


def test_a_lost_group_column_is_marked_and_can_be_removed(builder):
    spec = spec_of(list(FRAME), "cost ~ age + (1 | bed)")
    user = builder(Model(spec))
    (chip,) = user.page.groups.chips.chips
    assert "no column “bed”" in chip.problem
    user.click_chip("bed", "cross", user.page.groups.chips)
    assert user.spec == spec_of(list(FRAME), "cost ~ age")


def test_every_control_has_a_name(start):
    user = start("cost ~ age + (1 | ward)")
    user.option("Fitted by")
    for kind in (QAbstractButton, QAbstractSpinBox, QListWidget):
        shown = [each for each in user.page.findChildren(kind) if each.isVisible()]
        assert shown and all(each.accessibleName() or each.text() for each in shown)
