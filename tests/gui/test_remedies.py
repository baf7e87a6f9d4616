"""From the plain model's verdict to the model that it calls for, through the window."""

import numpy as np
import pandas as pd
import pytest

from core.formula.two_parts import whole_formula
from core.models.kinds import kind_of
from core.options import Model
from core.report.blocks import Notice
from core.report.controls import NewAnalysis
from gui.widgets.report.notices import NoticeView
from tests.gui.using import click, open_view
from tests.modelling import spec_of

ROWS = 400


def simulated():
    random = np.random.default_rng(4)
    x, noise, site = (
        random.normal(size=ROWS),
        random.normal(size=ROWS),
        random.integers(0, 20, ROWS),
    )
    hidden = x + random.logistic(size=ROWS)
    return pd.DataFrame(
        {
            "x": x,
            "site": [f"S{code}" for code in site],
            "grouped": x + random.normal(size=20)[site] + noise,
            "serial": x + np.convolve(noise, 0.6 ** np.arange(30))[:ROWS],
            "curved": 2 * np.sin(2 * x) + noise,
            "count": random.poisson(np.exp(1.5 + x / 4)) * (random.random(ROWS) > 0.3),
            "rating": 1 + np.digitize(hidden, [-2, -0.7, 0.7, 2]),
            "stage": np.digitize(hidden + site % 4, [0, 1.5, 3]),
            "grade": np.array(["Low", "Medium", "High"])[np.digitize(hidden, [-1, 1])],
        }
    ).round(4)


@pytest.fixture
def show(window, settle, tmp_path):
    def show(formula, family="gaussian"):
        simulated().to_csv(tmp_path / "simulated.csv", index=False)
        window.files.open(tmp_path / "simulated.csv")
        settle()
        spec = spec_of(window.state.data.names, formula, family=family)
        window.state.perform("New model", NewAnalysis(Model(spec)))
        settle()
        return window.workspace.analyses

    return show


@pytest.mark.parametrize(
    ("outcome", "family", "code", "button", "kind"),
    [
        ("grouped", "gaussian", "independence", "Add a random intercept: site", "mixed"),
        ("serial", "gaussian", "independence", "Use AR(1) errors", "autoregressive"),
        ("curved", "gaussian", "linearity", "Add a smooth curve: x", "additive"),
        ("count", "poisson", "excess_zeros", "Use a zero-inflated model", "zeros"),
        ("count", "poisson", "excess_zeros", "Use a hurdle model", "zeros"),
        ("rating", "gaussian", "few_values", "Use ordinal", "ordinal"),
        ("rating", "gaussian", "few_values", "Use multinomial", "multinomial"),
    ],
)
def test_a_verdict_leads_to_the_model_that_mends_it(
    window, settle, show, outcome, family, code, button, kind
):
    pane = show(f"{outcome} ~ x", family)
    open_view(pane, "Diagnostics")
    settle()
    shown = {view.notice.code: view for view in pane.findChildren(NoticeView) if view.isVisible()}
    click(shown[code], button)
    settle()
    assert kind_of(window.state.current.analysis.spec).name == kind
    severities = {notice.code: notice.severity for notice in pane.report.find(Notice)}
    assert "headline" in severities
    assert severities.get(code) != "warning"
    open_view(pane, "Results")
    settle()
    assert pane.report.table("coefficients").row_count


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("kind", ["ordinal", "multinomial"])
def test_an_outcome_of_several_words_leads_to_a_model_of_levels(window, settle, show, family, kind):
    pane = show("grade ~ x", family)
    click(pane, f"Use {kind}")
    settle()
    assert window.state.current.analysis.spec.family == kind
    assert pane.report.table("coefficients").row_count


@pytest.mark.parametrize(
    ("formula", "family", "button", "mended"),
    [
        (
            "grouped ~ s(x)",
            "gaussian",
            "Add a random intercept: site, with splines",
            "grouped ~ ns(x, 4) + (1 | site)",
        ),
        ("stage ~ x", "ordinal", "Add site", "stage ~ x + site"),
    ],
)
def test_groups_have_a_remedy_in_models_that_take_no_random_effects(
    window, settle, show, formula, family, button, mended
):
    pane = show(formula, family)
    open_view(pane, "Diagnostics")
    settle()
    shown = {view.notice.code: view for view in pane.findChildren(NoticeView) if view.isVisible()}
    click(shown["independence"], button)
    settle()
    assert whole_formula(window.state.current.analysis.spec) == mended
    assert "warning" not in [
        n.severity for n in pane.report.find(Notice) if n.code == "independence"
    ]
