import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from core.data.steps import Compute, Cut, Filter, PutAside
from core.errors import UserError
from core.formula.parser import parse_expression
from core.models.fitting import fit_model
from core.models.folds import divide
from core.models.judging import performance
from core.models.spec import Errors, Folds, Penalty, Selection
from core.models.validation import cross_validate, validation_of
from core.models.validation.refitting import Refitter
from core.stats.glm.folded import fold_coefficients
from tests.validating import GIVEN, model_of, out_of_fold, patients, study_of


def refitter_of(frame, model, steps=()):
    study = study_of(frame, model, steps)
    fit = study.fit(model.spec)
    return Refitter(fit, model.spec, study, fit)


def by_hand(frame, predict):
    found = np.empty(len(frame))
    for fold in frame.fold.unique():
        test = (frame.fold == fold).to_numpy()
        found[test] = predict(frame[~test], frame[test])
    return found


def test_predictions_are_those_of_scikit_learn():
    frame = patients()
    x, split = pd.get_dummies(frame[["a", "b", "h"]], drop_first=True), PredefinedSplit(frame.fold)
    linear = cross_val_predict(
        LinearRegression(), x, frame.y, cv=split, params={"sample_weight": frame.w}
    )
    ours = out_of_fold(frame, model_of(frame, "y ~ a + b + h", folds=GIVEN, weights="w")).scored
    assert ours.predicted[0] == pytest.approx(linear, abs=1e-9)
    plain = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    logistic = cross_val_predict(plain, x, frame.event, cv=split, method="predict_proba")[:, 1]
    ours = out_of_fold(frame, model_of(frame, "event ~ a + b + h", folds=GIVEN)).scored
    assert ours.predicted[0] == pytest.approx(logistic, abs=1e-8)
    means = by_hand(frame, lambda train, test: train.event.mean())
    assert ours.baseline[0] == pytest.approx(means)


def test_counts_and_their_baseline_allow_for_the_exposure():
    frame = patients()
    model = model_of(frame, "count ~ a + b", family="poisson", exposure="w", folds=GIVEN)
    ours = out_of_fold(frame, model).scored

    def poisson(formula):
        def predict(train, test):
            fit = smf.glm(formula, train, family=sm.families.Poisson(), exposure=train.w).fit()
            return fit.predict(test, exposure=test.w)

        return by_hand(frame, predict)

    assert ours.predicted[0] == pytest.approx(poisson("count ~ a + b"), rel=1e-7)
    assert ours.baseline[0] == pytest.approx(poisson("count ~ 1"), rel=1e-7)


_MODELS = [
    ("y", {}),
    ("y", {"weights": "w"}),
    ("event", {}),
    ("event", {"link": "probit", "weights": "w"}),
    ("count", {"family": "poisson", "exposure": "w"}),
    ("cost", {"family": "gamma"}),
]
_TERMS = [
    "a + b",
    "scale(a) * h + log(c)",
    "poly(a, 2) + center(b)",
    "a + I(2 * a) + g",
    "0 + a + g",
]


@settings(max_examples=30)
@given(
    st.sampled_from(_MODELS),
    st.sampled_from(_TERMS),
    st.sampled_from([Folds(count=3, repeats=2), Folds("time", 3), Folds("grouped", 4, 1, "site")]),
    st.integers(0, 50),
)
def test_sums_give_what_refitting_gives(kind, terms, folds, seed):
    frame, (outcome, options) = patients(600, seed), kind
    refitter = refitter_of(frame, model_of(frame, f"{outcome} ~ {terms}", folds=folds, **options))
    assert refitter.learns_only_coefficients
    division = divide(refitter.fit.design)
    quick, slow = (cross_validate(refitter, division, quickly=q).scored for q in (True, False))
    assert quick.predicted == pytest.approx(slow.predicted, rel=1e-6, abs=1e-7)
    assert quick.baseline == pytest.approx(slow.baseline)


@pytest.mark.parametrize("outcome", ["y", "event"])
def test_sums_serve_nearly_collinear_predictors(outcome):
    frame = patients(3000).assign(twin=lambda f: f.a + 1e-5 * f.b)
    close, apart = (
        refitter_of(frame, model_of(frame, f"{outcome} ~ a + {other}", folds=GIVEN))
        for other in ("twin", "b")
    )
    fit, division = close.fit, divide(close.fit.design)
    places = fold_coefficients(fit.problem, fit.solution, division.parts[0], division.trains)
    assert np.isfinite(places).all()
    expected = cross_validate(apart, division, quickly=False).scored.predicted
    assert cross_validate(close, division).scored.predicted == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("formula", ["y ~ a + many", "event ~ a + many", "event ~ a + b"])
def test_sums_serve_every_fold_of_a_large_table_even_with_many_levels(formula):
    frame = patients(20_000).assign(many=lambda f: [f"m{row % 45}" for row in range(len(f))])
    refitter = refitter_of(frame, model_of(frame, formula, folds=Folds(count=3)))
    fit, division = refitter.fit, divide(refitter.fit.design)
    parts = division.parts[0]
    assert np.isfinite(fold_coefficients(fit.problem, fit.solution, parts, division.trains)).all()
    quick, slow = (cross_validate(refitter, division, quickly=q).scored for q in (True, False))
    assert quick.predicted == pytest.approx(slow.predicted, abs=1e-7)


@pytest.mark.parametrize(
    "formula",
    ["y ~ ns(a, 3)", "y ~ 0 + center(a)", "y ~ center(a):b", "y ~ I(a > mean(a))", "scale(y) ~ a"],
)
def test_whatever_learns_more_than_a_centre_is_refitted(formula):
    frame = patients(100)
    assert not refitter_of(frame, model_of(frame, formula)).learns_only_coefficients


def test_preparation_is_learnt_inside_each_fold_outcome_and_filter_included():
    frame = patients()
    steps = [
        Filter(parse_expression("c < quantile(c, 0.9)", list(frame))),
        Cut("a", "half", "quantile", 2),
        Compute(parse_expression("y - median(y)", list(frame)), "gap"),
    ]
    model = model_of(frame.assign(half=0, gap=0), "gap ~ half", folds=GIVEN)
    ours = out_of_fold(frame, model, steps).scored

    def kept(train):
        return train[train.c < train.c.quantile(0.9)]

    def predict(train, test):
        train = kept(train)
        means = (train.y - train.y.median()).groupby(train.a > train.a.median()).mean()
        return (test.a > train.a.median()).map(means)

    rows = kept(frame).index
    assert ours.rows.tolist() == rows.tolist()
    assert ours.predicted[0] == pytest.approx(by_hand(frame, predict)[rows])
    observed = by_hand(frame, lambda train, test: test.y - kept(train).y.median())
    assert ours.observed[0] == pytest.approx(observed[rows])


_LEARNERS = [
    {"penalty": Penalty()},
    {"missing": "indicators"},
    {"selection": Selection()},
    {"family": "negbin"},
]


@pytest.mark.parametrize("options", _LEARNERS)
def test_changing_held_out_rows_changes_nothing_that_was_learnt(options):
    frame = patients(200)
    frame.loc[::9, "b"] = np.nan
    steps = [Cut("c", "band"), Compute(parse_expression("w - mean(w)", ["w"]), "z")]
    formula = "count ~ ns(a, 3) + scale(b) + band + z"
    model = model_of(frame.assign(band=0, z=0), formula, folds=GIVEN, **options)
    changed, held = frame.copy(), frame.fold == 0
    changed.loc[held, ["a", "b", "c", "w", "count"]] *= 3
    fits = []
    for table in (frame, changed):
        refitter = refitter_of(table, model, steps)
        data = refitter.table_for(*next(iter(divide(refitter.fit.design))))
        fits.append(fit_model(data, model.spec))
    assert fits[0].design.blueprint == fits[1].design.blueprint
    assert fits[0].estimates == pytest.approx(fits[1].estimates, rel=1e-12, nan_ok=True)


def test_a_held_out_outcome_has_no_bearing_on_its_own_prediction_from_sums():
    frame = patients()
    flipped = frame.assign(event=frame.event.where(frame.fold != 0, 1 - frame.event))
    model, held = model_of(frame, "event ~ a + b + g", folds=GIVEN), frame.fold == 0
    one, other = (out_of_fold(each, model).scored.predicted[0] for each in (frame, flipped))
    assert one[held] == pytest.approx(other[held], abs=1e-8)
    assert one[~held] != pytest.approx(other[~held], abs=1e-3)


def test_steps_learn_nothing_from_incomplete_rows_of_the_future():
    frame = patients(200)
    frame.loc[190:, "y"] = np.nan
    later = frame.assign(a=frame.a.where(frame.y.notna(), 99))
    model = model_of(frame.assign(band=0), "y ~ band", folds=Folds("time", 3, column="day"))
    one, other = (out_of_fold(f, model, [Cut("a", "band")]).scored for f in (frame, later))
    assert one.predicted.tolist() == other.predicted.tolist()


def test_no_step_learns_from_a_test_set_that_comes_after_it():
    frame = patients(200)
    steps = [Cut("a", "band"), PutAside("time", "day", start="2024-03-21")]
    model = model_of(frame.assign(band=0), "y ~ band + b")
    changed = frame.assign(a=frame.a.where(frame.day < "2024-03-21", 99))
    one, other = (study_of(f, model, steps).fit(model.spec) for f in (frame, changed))
    assert one.n == 160
    assert one.estimates.tolist() == other.estimates.tolist()


def noise(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(100, 1000)), columns=[f"x{i}" for i in range(1000)])
    return frame.assign(event=np.arange(100) % 2 * 1.0)


def test_selection_finds_nothing_in_noise_while_a_leaky_pipeline_does():
    """The leak is to select on all rows, and then to validate only the chosen terms."""
    honest, leaky = [], []
    for seed in range(10):
        frame, folds = noise(seed), Folds(count=2)
        model = model_of(frame, "event ~ .", folds=folds, selection=Selection("bic", "forward"))
        study = study_of(frame, model)
        honest.append(performance.auc(validation_of(model.spec, study).scored).estimate)
        chosen = " + ".join(study.fit(model.spec).spec.main.predictors)
        after = model_of(frame, f"event ~ {chosen}", folds=folds, penalty=Penalty(strength=0.01))
        leaky.append(performance.auc(out_of_fold(frame, after).scored).estimate)
    assert np.mean(honest) < 0.57 < np.mean(leaky)


def test_a_level_in_one_fold_only_is_named_and_its_rows_stay():
    frame = patients()
    rows = frame.index[frame.fold == 2][:3]
    frame.loc[rows, "h"] = "rare"
    found = out_of_fold(frame, model_of(frame, "y ~ a + h", folds=GIVEN))
    assert len(found.scored) == len(frame)
    assert {gap: at.tolist() for gap, at in found.gaps.items()} == {("h", "rare"): rows.tolist()}
    train = frame[frame.fold != 2]
    usual = frame.loc[rows].assign(h=train.h.mode()[0])
    expected = smf.ols("y ~ a + h", train).fit().predict(usual)
    assert found.scored.predicted[0, rows] == pytest.approx(expected)


def test_a_predictor_that_is_the_grouping_is_refused():
    frame = patients()
    with pytest.raises(UserError, match=r"most rows cannot be predicted.*“site”"):
        out_of_fold(frame, model_of(frame, "y ~ a + site", errors=Errors("cluster", "site")))


def test_a_fold_that_separates_keeps_its_rows():
    frame = patients().assign(rare=0.0)
    frame.loc[:5, ["rare", "event"]] = [1.0, 0.0]
    frame.loc[0, "event"] = 1.0
    frame.loc[:5, "fold"] = np.arange(6.0) % 5
    found = out_of_fold(frame, model_of(frame, "event ~ a + rare", folds=GIVEN))
    ((reason, _),) = found.gaps
    assert "separation" in reason
    assert len(found.scored) == len(frame)
    assert np.isfinite(performance.log_loss(found.scored).estimate)


def test_repeats_are_pooled_and_count_each_row_once():
    frame = patients()
    scored = out_of_fold(frame, model_of(frame, "event ~ a", folds=Folds(repeats=3))).scored
    assert len({line.tobytes() for line in scored.predicted}) == 3
    area = performance.auc(scored)
    assert area.estimate == pytest.approx(
        roc_auc_score(np.tile(frame.event, 3), scored.predicted.ravel())
    )
    once = performance.auc(out_of_fold(frame, model_of(frame, "event ~ a")).scored)
    assert area.error == pytest.approx(once.error, rel=0.05)


def test_copies_of_a_row_in_one_group_add_no_certainty():
    frame = patients().assign(person=lambda f: 1.0 * f.index)
    copied = pd.concat([frame] * 4, ignore_index=True)
    alone = out_of_fold(frame, model_of(frame, "event ~ a + b")).scored
    model = model_of(copied, "event ~ a + b", errors=Errors("cluster", "person"))
    grouped = out_of_fold(copied, model).scored
    for measure in (performance.auc, performance.brier):
        assert measure(grouped).error == pytest.approx(measure(alone).error, rel=0.05)
    cases = (performance.rates(s, 0.4)["sensitivity"].cases for s in (grouped, alone))
    assert next(cases) == pytest.approx(next(cases), rel=0.02)
