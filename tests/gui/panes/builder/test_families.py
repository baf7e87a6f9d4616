import pytest
from PySide6.QtCore import QPoint

from core.data.steps import Filter
from core.formula.parser import parse_expression
from core.models.families import FAMILIES
from core.models.spec import ModelSpec


def field(user, label):
    return user.page.outcome.form.field(label)


def choose_family(user, name):
    user.click(field(user, "Family"))
    user.choose(FAMILIES[name].title)


def test_a_logistic_model_with_six_predictors_and_an_interaction_takes_ten_gestures(builder):
    user = builder("")
    for name in ("readmitted", "age", "stay", "ward", "visits", "cost", "blood pressure"):
        user.state.predictors_requested.emit([name])
    user.click_chip("age")
    user.click_chip("stay")
    user.click(user.page.predictors.interact_button)
    assert user.formula.endswith(
        "~ age + stay + ward + visits + cost + `blood pressure` + age:stay"
    )
    assert user.spec.family == "binomial"
    assert user.page.outcome.advice.text() == "Two values, so the model is logistic."


@pytest.mark.parametrize(
    ("outcome", "event", "other"), [("readmitted", "Yes", "No"), ("died", "1", "0")]
)
def test_the_event_is_shown_and_one_click_changes_it(builder, outcome, event, other):
    user = builder("cost ~ age")
    user.state.outcome_requested.emit(outcome)
    assert field(user, "Event").value == event
    user.click(field(user, "Event"))
    assert (field(user, "Event").value, user.spec.event) == (other, other)
    user.state.outcome_requested.emit("cost")
    assert (user.spec.family, user.spec.event) == ("gaussian", None)
    assert not field(user, "Event").isVisible()


def test_a_typed_condition_has_two_values(builder):
    user = builder("")
    user.type(user.page.formula.field, "I(cost > 3) ~ age")
    assert (user.spec.family, field(user, "Event").value) == ("binomial", "1")


def test_three_levels_filtered_to_two_have_an_event(builder, settle):
    user = builder("")
    user.state.perform("Filter", Filter(parse_expression('ward != "East"', ["ward"])))
    settle()
    user.state.outcome_requested.emit("ward")
    assert (user.spec.family, field(user, "Event").value) == ("binomial", "R&D")


def test_counts_get_a_suggestion_and_then_an_exposure(builder):
    user = builder("cost ~ age")
    assert not user.page.outcome.suggestion.isVisible()
    user.state.outcome_requested.emit("visits")
    assert user.spec.family == "gaussian"
    user.click(user.page.outcome.suggestion)
    user.click(field(user, "Exposure"))
    user.pick("stay")
    assert (user.spec.family, user.spec.exposure) == ("poisson", "stay")
    assert not user.page.outcome.suggestion.isVisible()


def test_adding_a_predictor_never_changes_the_family(builder):
    user = builder("died ~ age")
    user.state.predictors_requested.emit(["stay"])
    user.type(user.page.formula.field, "died ~ age + stay + ward")
    user.state.outcome_requested.emit("died")
    assert user.spec.family == "gaussian"
    assert user.page.outcome.suggestion.isVisible()


def test_a_binomial_model_of_counts_asks_for_its_trials(builder):
    user = builder("visits ~ age")
    choose_family(user, "binomial")
    user.pick("stay")
    assert user.spec.trials == "stay"
    assert not field(user, "Event").isVisible()


def test_what_a_family_does_not_take_is_hidden_and_cleared(builder):
    user = builder("cost ~ age")
    user.state.outcome_requested.emit("died")
    user.click(user.option("Link"))
    user.choose("Probit")
    user.click(user.option("Intervals"))
    user.choose("Profile likelihood")
    user.click(user.option("Firth’s method"), QPoint(6, 8))
    assert user.page.options.summary.text() == "probit link, profile intervals, Firth"
    choose_family(user, "gaussian")
    assert user.spec == ModelSpec(user.spec.outcome, user.spec.main)
    assert user.model.intervals == "wald"
    for label in ("Link", "Intervals", "Firth’s method", "Trials"):
        assert not user.option(label).isVisible()


def test_an_offset_is_shown_and_can_be_replaced(builder):
    user = builder("visits ~ age + offset(log(stay))")
    assert user.page.options.summary.text() == "offset log(stay)"
    user.click(user.option("Offset"))
    user.pick("cost")
    assert user.formula == "visits ~ age + offset(cost)"
