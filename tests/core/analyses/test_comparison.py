"""Models side by side, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.formula.api import glm, ols

from core.data.source import Source
from core.engine import Engine, Request
from core.models.spec import Errors, ModelSpec
from core.options import Comparison, Model
from core.project.document import Document, Recipe
from core.report.blocks import Absent, Notice, Table
from core.report.controls import NewAnalysis
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import simulated, spec_of
from tests.wording import notices, words

FRAME = simulated().assign(
    won=lambda f: (f.y > f.y.median()) * 1.0,
    count=lambda f: np.ceil(np.exp(f.y / 5)),
    gappy=lambda f: f.b.mask(f.index % 5 == 0),
    rest=lambda f: f.b.where(f.index % 5 == 0),
    copy=lambda f: 2 * f.a,
)


def spec(formula, **options):
    return spec_of(FRAME, formula, **options)


def compared(*specs, **choices):
    document = Document(Recipe(Source(dataset_of(FRAME), "Test")))
    for each in specs:
        document = document.adding(Model(spec(each) if isinstance(each, str) else each))
    document = document.adding(comparison := Comparison(**choices))
    return Engine().report(Request.of(document, document.entries[-1], views_of(comparison)[0]))


@pytest.mark.parametrize("order", [1, -1])
def test_models_are_refitted_on_the_rows_that_all_can_use(order):
    formulas = ["y ~ a", "y ~ a + gappy + h"]
    small, large = (ols(formula, FRAME.dropna(subset="gappy")).fit() for formula in formulas)
    report = compared(*formulas[::order])
    table = report.table("models")
    assert table["n"] == [240, 240]
    assert table["aic"][::order] == pytest.approx([small.aic + 2, large.aic + 2])
    assert table["adj_r_squared"][::order] == pytest.approx(
        [small.rsquared_adj, large.rsquared_adj]
    )
    assert [table["statistic"][1], table["p_value"][1], table["df"][1]] == pytest.approx(
        large.compare_f_test(small)
    )
    assert "loses 60 rows, for missing values in “gappy”" in notices(report)["rows_dropped"].message
    moved = report.table("movement")
    assert [*moved["before"], *moved["after"]] == pytest.approx([small.params.a, large.params.a])


def test_a_line_is_nested_in_a_curve_and_robust_errors_carry_through():
    errors = Errors("HC3")
    report = compared(spec("y ~ a", errors=errors), spec("y ~ poly(a, 3)", errors=errors), "y ~ b")
    cubic = ols("y ~ a + I(a**2) + I(a**3)", FRAME).fit(cov_type="HC3", use_t=True)
    _, curve, other = report.table("models")["p_value"]
    assert curve == pytest.approx(cubic.f_test(np.eye(4)[2:]).pvalue, rel=1e-6)
    assert "neither is a simpler case" in other.reason


def test_the_journal_table_holds_estimates_over_their_errors():
    table = compared("y ~ a", "y ~ a + b").table("side_by_side")
    theirs = ols("y ~ a + b", FRAME).fit()
    assert table["label"][:6] == ["a", "", "b", "", "Intercept", ""]
    assert table["model_1"][2:4] == [None, None]
    assert table["model_2"][2:4] == [f"−{-theirs.params.b:.2f}***", f"({theirs.bse.b:.2f})"]


def test_odds_ratios_stand_over_their_limits_with_a_caution():
    report = compared(*(spec(f, family="binomial") for f in ("won ~ a", "won ~ a + b")))
    theirs = glm("won ~ a + b", FRAME, family=sm.families.Binomial()).fit()
    low, high = np.exp(theirs.conf_int().loc["a"])
    assert report.table("side_by_side")["model_2"][1] == f"[{low:.2f}, {high:.2f}]"
    assert "Odds ratios are not collapsible" in words(report)
    assert "collapsible" not in words(compared("y ~ a", "y ~ a + b"))


@pytest.mark.parametrize(
    ("other", "why"),
    [
        (spec("y ~ a + b"), "different outcomes"),
        (spec("log(count) ~ a + b"), "different scales"),
        (spec("count ~ a + b", weights="w"), "different weights"),
        (spec("count ~ a + b", family="poisson"), "different kinds of likelihood"),
    ],
)
def test_unlike_models_are_never_ranked(other, why):
    report = compared("count ~ a", other)
    table = report.table("models")
    assert why in notices(report)["not_comparable"].message
    assert all(
        isinstance(cell, Absent) for cell in [*table["aic"], *table["bic"], table["p_value"][1]]
    )
    assert "AIC" not in words(report)


def test_the_like_models_are_still_ranked_beside_an_unlike_one():
    report = compared("log(count) ~ a", "count ~ a", spec("count ~ a", family="gamma"))
    assert [isinstance(cell, float) for cell in report.table("models")["aic"]] == [
        False,
        True,
        True,
    ]


def test_a_gap_at_the_foot_of_the_journal_table_has_its_reason():
    table = compared("log(count) ~ a", "count ~ a", "count ~ b").table("side_by_side")
    assert (table["label"][-1], table["model_1"][-1].reason[:14]) == ("AIC", "Not comparable")


def test_a_main_effect_that_gains_an_interaction_is_not_said_to_move():
    assert compared("y ~ a + b", "y ~ a * h + b").table("movement")["term"] == ["b"]


def test_group_means_are_not_said_to_move():
    assert compared("y ~ 0 + h + a", "y ~ 0 + h + a + b").table("movement")["term"] == ["a"]


def test_models_that_fail_cost_the_others_nothing():
    unclustered = spec("y ~ gappy", errors=Errors("cluster"))
    report = compared("y ~ a", ModelSpec(), "log(y) ~ a", unclustered, "y ~ a + copy + b")
    assert report.table("models")["model"] == ["Model 1", "Model 5"]
    assert report.table("models")["n"] == [300, 300]
    left_out = [notice.title for notice in report.find(Notice) if notice.code == "model_left_out"]
    assert left_out == [f"Model {number} is left out" for number in (2, 3, 4)]


def test_models_without_a_row_in_common_say_so():
    assert (
        "no rows in common" in notices(compared("y ~ gappy", "y ~ rest"))["model_left_out"].message
    )


def test_fewer_than_two_models_offer_the_next_step():
    def offer(report):
        assert not report.find(Table)
        return notices(report)["too_few_models"].remedies[0].action

    assert offer(compared()) == NewAnalysis(Model())
    assert offer(compared("y ~ a")) == NewAnalysis(Model(spec("y ~ a")))
    assert offer(compared("y ~ a", "y ~ b", models=(2,))) == Comparison()


def test_what_undermines_the_tests_is_said_here_too():
    options = {"family": "poisson", "errors": Errors("cluster", cluster="h")}
    found = notices(compared(spec("count ~ a", **options), spec("count ~ a + b", **options)))
    assert found["few_clusters"].title == "Model 1 and Model 2"
    wide = [spec(f"I(10 * count^2) ~ {terms}", family="poisson") for terms in ("a", "a + b")]
    assert notices(compared(*wide))["overdispersion"].title == "Model 2"
    separated = compared(*(spec(f"won ~ {terms}", family="binomial") for terms in ("a", "a + y")))
    assert notices(separated)["separation"].title == "Model 2"
