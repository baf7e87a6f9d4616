import dataclasses
from itertools import product

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace
from pytest import approx
from statsmodels.api import GLS, MixedLM, MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from core.analyses.diagnostics import residual_plots
from core.analyses.diagnostics.choosing import FURTHER_PLOTS
from core.analyses.diagnostics.subject import Subject
from core.analyses.diagnostics.without import with_and_without
from core.data.dataset import Omission
from core.errors import UserError
from core.models.assumptions.collinearity import inflation
from core.models.assumptions.influence import dfbetas
from core.models.fitting import fit_model
from core.models.folds import divide
from core.models.inference.measures import criteria
from core.models.predicting.other_rows import at_excluded_rows
from core.models.predicting.prediction import predict
from core.models.residuals import cooks_distance, fitted, leverage
from core.options import Model
from core.options.diagnostics import DiagnosticOptions
from core.report.blocks import Notice, Text
from core.report.figures import Figure, Points
from tests.frames import dataset_of
from tests.kinds import FRAME, RATINGS, SPECS, spec
from tests.modelling import fit_of, report_of, spec_of

KINDS = ["ordinal", "multinomial", "mixed", "autoregressive", "zeros", "additive"]
LEVELS = KINDS[:2]
X = np.column_stack([np.ones(len(FRAME)), FRAME.x, FRAME.arm == "treated"])


def without(rows):
    left_out = Omission("excluded", FRAME.index.isin(rows), by_hand=True)
    return dataclasses.replace(dataset_of(FRAME), omissions=(left_out,))


@pytest.mark.parametrize("kind", KINDS)
def test_excluded_rows_are_crosses_at_their_predictions(kind):
    data, rows = without([3, 50]), [3, 50]
    fit = fit_model(data, SPECS[kind])
    expected = predict(fit, data).means[..., rows]
    if kind in LEVELS:
        expected = expected[[fit.levels.index(x) for x in FRAME.rating[rows]], [0, 1]]
    assert fitted(at_excluded_rows(fit)) == approx(expected)
    crosses = residual_plots.order_plot(Subject(Model(SPECS[kind]), fit, data)).marks[-1]
    assert (crosses.shape, crosses.rows.tolist()) == ("cross", rows)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_more_plots_in_colour(kind):
    options = DiagnosticOptions(plots=tuple(FURTHER_PLOTS), colour="arm")
    report = report_of(FRAME, Model(SPECS[kind], diagnostics=options), f"diagnostics.{kind}")
    (figure,) = (each for each in report.find(Figure) if each.name == "residuals_column")
    assert next(x for x in figure.marks if isinstance(x, Points)).groups.names == [
        "control",
        "treated",
    ]


def theirs(kind, frame, terms=X):
    y = frame.rating.map(RATINGS.index).to_numpy()
    if kind == "ordinal":
        return OrderedModel(y, terms[:, 1:], distr="logit").fit(method="newton", disp=0)
    return MNLogit(y, terms).fit(disp=0)


@pytest.mark.parametrize("kind", LEVELS)
def test_cooks_distance_of_levels_is_that_of_refitting(kind):
    fit, whole = fit_model(dataset_of(FRAME), SPECS[kind]), theirs(kind, FRAME)
    for row in np.argsort(cooks_distance(fit))[[0, 200, -1]]:
        rest = theirs(kind, FRAME.drop(row), np.delete(X, row, 0))
        shift = (whole.params - rest.params).T.ravel()
        distance = shift @ np.linalg.solve(whole.cov_params(), shift) / len(shift)
        assert cooks_distance(fit)[row] == approx(distance, rel=0.03)
    assert leverage(fit).sum() == approx(len(shift), rel=0.02)


@pytest.mark.parametrize("kind", LEVELS)
def test_the_vif_of_levels_is_fox_and_monettes_over_all_slopes(kind):
    frame = FRAME.assign(near=FRAME.x + FRAME.z / 2)
    covariance = theirs(kind, frame, np.column_stack([X, frame.near])).cov_params()
    slopes = np.arange(3) if kind == "ordinal" else np.flatnonzero(np.arange(12) % 4)

    def determinant(places):
        return np.linalg.det(covariance[np.ix_(places, places)])

    own = slopes[::3]
    vif = determinant(own) * determinant(np.setdiff1d(slopes, own)) / determinant(slopes)
    found = inflation(fit_of(frame, "rating ~ x + arm + near", family=kind, order=RATINGS))
    assert (found[0].df, found[0].vif) == (len(own), approx(vif, rel=1e-4))


def test_dfbetas_of_a_mixed_model_are_those_of_refitting_at_the_same_variances():
    fit = fit_of(FRAME, "score ~ x + arm + (1 | site)")
    same = FRAME.site.to_numpy()[:, None] == FRAME.site.to_numpy()
    errors = np.eye(len(X)) + same * fit.random[0].covariance[0, 0] / fit.point.variance
    y = FRAME.score.to_numpy()
    whole, rest = GLS(y, X, errors).fit(), GLS(y[1:], X[1:], errors[1:, 1:]).fit()
    error = np.sqrt(rest.scale * whole.normalized_cov_params[1, 1])
    assert dfbetas(fit, 1)[0] == approx((whole.params - rest.params)[1] / error)


def test_dfbetas_with_ar1_errors_are_those_of_the_whitened_rows():
    fit = fit_model(dataset_of(FRAME), SPECS["autoregressive"])
    lags = abs(np.subtract.outer(*[np.arange(len(X))] * 2))
    whole = GLS(FRAME.level.to_numpy(), X, fit.rho**lags).fit()
    rest = GLS(whole.model.wendog[:-1], whole.model.wexog[:-1]).fit()
    error = np.sqrt(rest.scale * whole.normalized_cov_params[1, 1])
    assert dfbetas(fit, 1)[-1] == approx((whole.params - rest.params)[1] / error)


@pytest.mark.parametrize("kind", LEVELS)
def test_a_table_of_counts_is_judged_as_its_cases_are(kind):
    cases = FRAME.assign(x=FRAME.x.round())[["x", "arm", "rating"]]
    table = cases.value_counts().sort_index().rename("count").reset_index()
    model = replace(SPECS[kind], weights="count")
    counted, listed = fit_model(dataset_of(table), model), fit_model(dataset_of(cases), SPECS[kind])
    each = np.repeat(cooks_distance(counted), table["count"])
    assert np.sort(each) == approx(np.sort(cooks_distance(listed)), rel=1e-5)
    assert criteria(counted).bic == approx(criteria(listed).bic)
    notices = report_of(table, Model(model), f"diagnostics.{kind}").find(Notice)
    assert "warning" not in {notice.severity for notice in notices}
    folds = pd.Series(divide(counted.design).parts[0])
    assert (folds.groupby([table.x, table.arm]).nunique() == 1).all()


def test_a_model_of_six_groups_is_validated_in_six_folds():
    fit = fit_of(FRAME[FRAME.site < "site 06"], "score ~ x + (1 | site)")
    assert len(divide(fit.design)) == 6


def test_with_and_without_a_group_shows_the_variances_too():
    formula, rows = "score ~ x + (1 | site)", (FRAME.site == "site 00").to_numpy()
    report = with_and_without(dataset_of(FRAME), spec(formula), rows, fit_model)
    rest = MixedLM.from_formula("score ~ x", FRAME[~rows], groups="site").fit()
    between, within = rest.cov_re.iloc[0, 0], rest.scale
    expected = [between**0.5, within**0.5, between / (between + within)]
    assert report.table("further_with_and_without")["without"] == approx(expected, rel=1e-3)


def test_short_series_are_offered_folds_of_whole_series():
    panel = FRAME.assign(week=FRAME.week // 24).query("week < 4")
    with pytest.raises(UserError, match="4 times") as caught:
        divide(fit_of(panel, "score ~ x", ar1=True, time="week", series="site").design)
    fit = fit_model(dataset_of(panel), caught.value.remedies[0].action)
    assert "grouped by “site”" in divide(fit.design).description


@pytest.mark.parametrize(
    ("family", "levels"), [("binomial", 2), ("ordinal", 3), ("multinomial", 4)]
)
def test_a_table_of_counts_without_its_weights_is_offered_them(family, levels):
    table = pd.DataFrame(list(product("abc", RATINGS[:levels])), columns=["g", "rating"])
    table["n"] = 2 + np.arange(len(table)) ** 2
    model = Model(spec_of(table, "rating ~ g", family=family))
    view = "results" if family == "binomial" else f"results.{family}"
    notices = {notice.code: notice for notice in report_of(table, model, view).find(Notice)}
    weighted = Model(notices["unweighted_table"].remedies[0].action)
    assert "unweighted_table" not in {x.code for x in report_of(table, weighted, view).find(Notice)}
    words = " ".join(text.text for text in report_of(table, weighted, "write_up").find(Text))
    assert f"N = {table.n.sum()})" in words
