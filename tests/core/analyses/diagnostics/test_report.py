import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.formula.api import glm, ols, wls

from core.analyses.diagnostics.choosing import FURTHER_PLOTS
from core.analyses.diagnostics.without import with_and_without
from core.data.source import Source
from core.data.steps import ExcludeRows, Records, prepare
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.syntax import Name
from core.models.fitting import fit_model
from core.options import Model
from core.options.diagnostics import DiagnosticOptions
from core.project.document import Recipe
from core.report.blocks import Notice
from core.report.controls import Controls
from core.report.figures import Band, Bars, Figure, Line, Points
from core.report.scene import scene_of
from core.views import View
from tests.faults import FAMILIES, FORMULA, simulated
from tests.frames import dataset_of
from tests.modelling import spec_of

EVERY_PLOT = tuple(FURTHER_PLOTS)


def report(frame, formula=FORMULA, excluded=(), figures=True, options=None, **spec):
    data = dataset_of(frame)
    steps = (ExcludeRows(Records.of(data, excluded), "slip"),) if len(excluded) else ()
    choices = DiagnosticOptions(**{"plots": EVERY_PLOT, "term": (Name("b"),), **(options or {})})
    model = Model(spec_of(frame, formula, **spec), diagnostics=choices)
    view = View("diagnostics", "Diagnostics")
    return Engine().report(Request(Recipe(Source(data, "Test"), steps), model, view, (), figures))


def marks(made, name, kind=Points):
    figure = next(figure for figure in made.find(Figure) if figure.name == name)
    return [mark for mark in figure.marks if isinstance(mark, kind)]


@pytest.fixture
def frame():
    return simulated("gaussian", 80, 0)


def test_one_line_and_four_plots_come_first_and_others_only_when_chosen(frame):
    made = report(frame, options={"plots": ()})
    assert [type(block) for block in made.blocks[:5]] == [Notice, *[Figure] * 4]
    assert len(made.find(Figure)) == 4
    plain = report(frame, figures=False)
    assert not plain.find(Figure)
    assert len(plain.find(Notice)) == 6


def test_the_further_plots_agree_with_statsmodels(frame):
    made, peer = report(frame), ols(FORMULA, frame).fit()
    influence, column = peer.get_influence(), list(peer.params.index).index("b")
    standardised = influence.resid_studentized_internal
    np.testing.assert_allclose(marks(made, "dfbetas")[0].y, influence.dfbetas[:, column])
    np.testing.assert_allclose(marks(made, "scale_location")[0].y, abs(standardised) ** 0.5)
    np.testing.assert_allclose(marks(made, "residuals_leverage")[0].x, influence.hat_matrix_diag)
    np.testing.assert_allclose(marks(made, "residuals_leverage")[0].y, standardised)
    contour = marks(made, "residuals_leverage", Line)[0]
    np.testing.assert_allclose(contour.y**2 * contour.x / (1 - contour.x) / len(peer.params), 0.5)
    (bars,) = marks(made, "autocorrelation", Bars)
    np.testing.assert_allclose(bars.end, sm.tsa.acf(peer.resid, nlags=len(bars.end))[1:])
    partial = peer.resid + peer.params.b * (frame.b - frame.b.mean())
    np.testing.assert_allclose(marks(made, "partial_residuals")[0].y, partial)


def test_the_added_variable_plot_is_residuals_against_residuals(frame):
    frame["w"] = 1 + frame.c
    (points,) = marks(report(frame, weights="w"), "added_variable")
    for values, name in ((points.x, "b"), (points.y, "y")):
        np.testing.assert_allclose(
            values, wls(f"{name} ~ a + c + g", frame, weights=frame.w).fit().wresid
        )


def test_a_logistic_models_dfbetas_and_bins():
    frame = simulated("binomial", 400, 0)
    made = report(frame, family="binomial")
    peer = glm(FORMULA, frame, family=sm.families.Binomial()).fit(tol=1e-12)
    expected = peer.get_influence().dfbetas[:, list(peer.params.index).index("b")]
    np.testing.assert_allclose(marks(made, "dfbetas")[0].y, expected, atol=2e-3)
    bins = peer.resid_response[peer.fittedvalues.sort_values().index].to_numpy().reshape(20, 20)
    np.testing.assert_allclose(marks(made, "binned_residuals")[0].y, bins.mean(axis=1), atol=1e-7)


def test_a_rootogram_hangs_the_observed_from_the_expected():
    frame = simulated("poisson", 400, 0)
    made = report(frame, family="poisson")
    peer = glm(FORMULA, frame, family=sm.families.Poisson()).fit()
    (bars,) = marks(made, "rootogram", Bars)
    expected, observed = np.exp(-peer.fittedvalues).sum(), (frame.y == 0).sum()
    assert bars.start[0] ** 2 == pytest.approx(expected)
    assert (bars.start[0] - bars.end[0]) ** 2 == pytest.approx(observed)
    assert made.table("counts")["zeros_expected"][0] == pytest.approx(expected)
    assert made.table("counts")["dispersion"][0] == pytest.approx(peer.pearson_chi2 / peer.df_resid)


def test_a_quasi_family_has_deviance_residuals_and_no_band():
    frame = simulated("quasipoisson", 100, 0)
    made = report(frame, family="quasipoisson", options={"residuals": "quantile"})
    peer = glm(FORMULA, frame, family=sm.families.Poisson()).fit()
    np.testing.assert_allclose(marks(made, "residuals_fitted")[0].y, peer.resid_deviance, atol=1e-6)
    assert not marks(made, "qq", Band)


def test_excluded_rows_are_crosses_where_the_other_rows_put_them(frame):
    frame.loc[9, "a"] = np.nan
    made = report(frame, excluded=[3, 9, 20])
    peer, out = ols(FORMULA, frame.drop([3, 9, 20])).fit(), frame.loc[[3, 20]]
    _, crosses = marks(made, "residuals_fitted")
    assert (crosses.shape, crosses.rows.tolist()) == ("cross", [3, 20])
    np.testing.assert_allclose(crosses.x, peer.predict(out))
    np.testing.assert_allclose(crosses.y, out.y - peer.predict(out))
    surprise = abs(crosses.y) / peer.get_prediction(out).se_obs
    np.testing.assert_allclose(marks(made, "scale_location")[1].y, surprise**0.5)


@pytest.mark.parametrize("family", FAMILIES[1:])
def test_an_excluded_row_of_a_glm_lies_about_where_it_did(family):
    frame = simulated(family, 2000, 0)
    before = marks(report(frame, family=family), "residuals_fitted")[0]
    cross = marks(report(frame, family=family, excluded=[0]), "residuals_fitted")[1]
    assert cross.x[0] == pytest.approx(before.x[0], rel=0.05)
    assert cross.y[0] == pytest.approx(before.y[0], abs=0.1)


def test_a_row_of_leverage_one_is_named_in_the_plots(frame):
    frame["g"] = ["alone", *frame.g[1:]]
    made = report(frame)
    for name in ("cooks_distance", "residuals_leverage"):
        assert marks(made, name)[1].name.endswith("row 1")


def test_colours_are_quarters_of_a_number_and_the_commonest_levels(frame):
    groups = marks(report(frame, options={"colour": "a"}), "qq")[0].groups
    assert groups.codes.tolist() == pd.qcut(frame.a, 4).cat.codes.tolist()
    frame["town"] = ["York"] * 30 + [f"t{i}" for i in range(49)] + [None]
    groups = marks(report(frame, options={"colour": "town"}), "qq")[0].groups
    assert [groups.names[groups.codes[row]] for row in (0, 78)] == ["York", "44 others"]
    assert groups.codes[79] == -1


def test_choices_that_no_longer_exist_give_way(frame):
    stale = {"colour": "gone", "against": "gone", "term": (Name("gone"),), "plots": ("x", "column")}
    assert report(frame, options=stale).find(Figure)[-1].title == "Residuals against a"


def test_saved_numbers_stand_beside_their_records(frame):
    frame.loc[2, "y"] = frame.loc[5, "a"] = np.nan
    row = next(each for each in report(frame).find(Controls) if each.name == "saving")
    steps = {button.label: button.action.make() for button in row.controls}
    peer = ols(FORMULA, frame).fit()
    shuffled = frame.sample(frac=1, random_state=0)
    for label, expected in (
        ("Add residuals", peer.resid),
        ("Add fitted values", peer.fittedvalues),
        ("Add predictions", peer.predict(frame)),
    ):
        column = prepare(dataset_of(shuffled), [steps[label]]).data.columns[-1]
        np.testing.assert_allclose(column.values, expected.reindex(shuffled.index))


def test_with_and_without_are_the_two_fits_whether_or_not_the_rows_are_excluded(frame):
    data, rows = dataset_of(frame), np.arange(80) < 3
    excluded = prepare(data, [ExcludeRows(Records.of(data, [0, 1]))]).data
    whole, rest = ols("y ~ a + b", frame).fit(), ols("y ~ a + b", frame[3:]).fit()
    for each in (data, excluded):
        made = with_and_without(each, spec_of(frame, "y ~ a + b"), rows, fit_model)
        table = made.table("with_and_without")
        np.testing.assert_allclose(table["with"], whole.params)
        np.testing.assert_allclose(table["without"], rest.params)
        np.testing.assert_allclose(table["shift"], (rest.params - whole.params) / whole.bse)


def test_no_change_is_claimed_across_different_reference_levels(frame):
    data, spec = dataset_of(frame), spec_of(frame, "y ~ a + g")
    made = with_and_without(data, spec, (frame.g == "p").to_numpy(), fit_model)
    assert np.isfinite(made.table("with_and_without")["shift"]).tolist() == [0, 1, 0, 0]
    with pytest.raises(UserError, match="there is no fit"):
        with_and_without(data, spec, np.ones(80, dtype=bool), fit_model)


@settings(max_examples=80)
@given(
    st.sampled_from(FAMILIES),
    st.sampled_from([3, 6, 9, 14, 40]),
    st.sampled_from(
        [
            "y ~ 1",
            "y ~ g",
            "y ~ a - 1",
            "y ~ a * g",
            "y ~ poly(a, 2) + b",
            "y ~ a + twin",
            "y ~ day",
        ]
    ),
    st.sampled_from(["a", "g", "day", "empty", "site"]),
    st.booleans(),
    st.integers(0, 5),
)
def test_awkward_models_give_a_report_or_a_message(family, rows, formula, column, exact, seed):
    frame = simulated(family, rows, seed).round(0 if seed % 2 else 3)
    frame["twin"], frame["empty"] = 2 * frame.a, np.nan
    frame["day"] = pd.date_range("2020-01-01", periods=rows)
    if exact and family == "gaussian":
        frame["y"] = 1 + 2 * frame.a
    try:
        made = report(
            frame, formula, [1], options={"colour": column, "against": column}, family=family
        )
    except UserError:
        return
    for figure in made.find(Figure):
        assert np.isfinite([scene_of(figure).x, scene_of(figure).y]).all()
    words = " ".join(notice.message for notice in made.find(Notice)).split()
    assert not {"nan", "inf", "–"} & {word.strip(".,;()") for word in words}
