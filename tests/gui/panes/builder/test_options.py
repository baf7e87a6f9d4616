from itertools import takewhile

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDoubleSpinBox, QInputDialog

from core.models.spec import Errors
from core.options import Model
from gui.panes.builder.chips import Chip, ChipList
from gui.panes.builder.fields import ValueButton
from gui.panes.builder.option_settings import option_settings
from tests.frames import dataset_of
from tests.kinds import FRAME, spec


def choose_errors(user, title):
    user.click(user.option("Std. errors"))
    user.choose(title)


@pytest.mark.parametrize(
    ("item", "outcome"),
    [("Log", "log(cost)"), ("Square root", "sqrt(cost)"), ("Inverse", "I(cost^(-1))")],
)
def test_a_transformed_outcome(builder, item, outcome):
    user = builder("cost ~ age")
    for chosen, expected in ((item, outcome), ("As it is", "cost")):
        user.click(user.page.outcome.transform_button)
        user.choose(chosen)
        assert user.formula == f"{expected} ~ age"


def test_a_box_cox_power(builder):
    user = builder("log(cost) ~ age")
    user.click(user.page.outcome.transform_button)
    user.choose("Another power (Box-Cox)…")
    user.type(user.pane.findChild(QInputDialog).findChild(QDoubleSpinBox), "0.3")
    assert user.formula == "I(cost^0.3) ~ age"


def test_the_header_sums_up_what_is_not_default(builder):
    user = builder("cost ~ age")
    assert not user.page.options.summary.isVisible()
    choose_errors(user, "Robust (HC3)")
    user.click(user.option("Weights"))
    assert "ward" not in user.offered()
    user.pick("stay")
    user.type(user.option("Confidence"), "97.5")
    user.click(user.option("Intercept"), QPoint(6, 8))
    assert (user.spec.errors, user.spec.weights, user.model.level) == (Errors("HC3"), "stay", 0.975)
    assert user.formula == "cost ~ 0 + age"
    summary = "HC3 errors, no intercept, 97.5% confidence, weighted by stay"
    assert user.page.options.summary.text() == summary
    for _ in range(4):
        user.state.undo()
    assert not user.page.options.summary.isVisible()
    assert user.option("Confidence").text() == "95%"
    assert user.state.history.undo_label is None


def test_clustering_asks_for_its_column_at_once(builder):
    user = builder("cost ~ age")
    choose_errors(user, "Clustered")
    user.pick("ward")
    assert user.spec.errors == Errors("cluster", cluster="ward")
    QTest.keyClick(user.option("Clusters"), Qt.Key.Key_Delete)
    assert user.spec.errors == Errors()
    assert not user.option("Clusters").isVisible()


def test_newey_west_and_the_bootstrap_have_settings_of_their_own(builder):
    user = builder("cost ~ age")
    choose_errors(user, "Newey-West")
    assert user.option("Lags").text() == "Automatic"
    user.type(user.option("Lags"), "4")
    user.drop(user.option("Time order"), "stay")
    assert (user.spec.errors, user.spec.time) == (Errors("hac", lags=4), "stay")
    choose_errors(user, "Bootstrap")
    assert not user.option("Lags").isVisible()
    user.type(user.option("Resamples"), "2000")
    user.type(user.option("Seed"), "7")
    assert user.spec.errors == Errors("bootstrap", resamples=2000, seed=7)


def test_settings_that_a_logistic_model_cannot_take_come_after_missing_and_penalty():
    model = Model(spec("won ~ x", family="binomial"))
    shown = [each for each in option_settings(model, dataset_of(FRAME)) if each.shown]
    usable = [each.label for each in takewhile(lambda each: not each.obstacle, shown)]
    assert {"Missing", "Penalty"} <= set(usable)


def test_a_chip_too_long_for_one_line_takes_two(qtbot):
    chips = ChipList("Groups", menus=True)
    qtbot.addWidget(chips)
    chips.resize(chips.fontMetrics().horizontalAdvance("slope homework_hours") + 50, 100)
    chips.show()
    chips.show_chips([Chip("class", "intercept"), Chip("school", "slope homework_hours")])
    assert chips.chip_rect(1).height() > 1.5 * chips.chip_rect(0).height()


def test_a_value_that_does_not_fit_gives_way_to_whole_words(qtbot):
    button = ValueButton("Order")
    qtbot.addWidget(button)
    button.show_value("Poor < Fair < Good < Excellent", brief="Poor to Excellent")
    narrow = button.fontMetrics().horizontalAdvance("Poor < Fair < Excellent")
    assert button.text_within(narrow) == "Poor to Excellent"
    assert button.text_within(3 * narrow) == button.value
