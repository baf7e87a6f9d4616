from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from msgspec import structs
from sklearn.linear_model import ElasticNet, LogisticRegression, PoissonRegressor
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from core.data.dataset import Omission
from core.errors import UserError
from core.formula.syntax import Name
from core.models import editing
from core.models.fitting import fit_model
from core.models.folds import divide, training_data
from core.models.penalised.refits import selection_shares, tuning_of
from core.models.predicting.prediction import predict
from core.models.spec import Folds, Penalty
from tests.frames import dataset_of
from tests.modelling import fit_of, simulated, spec_of

A = (Name("a"),)


def table():
    frame = simulated(150)
    random = np.random.default_rng(5)
    return frame.assign(
        event=1 * (frame.y + random.normal(size=150) > frame.y.median()),
        count=random.poisson(frame.w * np.exp(0.2 * frame.a - 1.5)),
        noise=random.normal(size=150),
    )


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_coefficients_are_scikit_learns(family):
    frame, exact = table(), {"tol": 1e-12, "max_iter": 100_000}
    x = pd.get_dummies(frame[["a", "b", "c", "g"]], drop_first=True).astype(float)
    y, penalty, peer = {
        "gaussian": ("y", Penalty("elasticnet", 0.7, 0.2), ElasticNet(0.2, l1_ratio=0.7)),
        "binomial": (
            "event",
            Penalty("ridge", strength=0.2),
            LogisticRegression(C=1 / (0.2 * frame.w.sum())),
        ),
        "poisson": ("count", Penalty("ridge", strength=0.2), PoissonRegressor(alpha=0.2)),
    }[family]
    fit = fit_of(frame, f"{y} ~ a + b + c + g", family=family, penalty=penalty, weights="w")
    scaler = StandardScaler().fit(x, sample_weight=frame.w)
    peer.set_params(**exact).fit(scaler.transform(x), frame[y], sample_weight=frame.w)
    slopes = np.ravel(peer.coef_) / scaler.scale_
    expected = [*np.ravel(peer.intercept_ - slopes @ scaler.mean_), *slopes]
    assert fit.estimates == pytest.approx(expected, rel=1e-5, abs=1e-8)


def test_trials_are_the_same_as_their_rows():
    frame = table().assign(tries=3, events=lambda t: np.minimum(t["count"], 3))
    long = pd.concat([frame.assign(events=1 * (frame.events > i)) for i in range(3)])
    options = {"family": "binomial", "penalty": Penalty(strength=0.02)}
    grouped = fit_of(frame, "events ~ a + g", trials="tries", **options)
    assert grouped.estimates == pytest.approx(fit_of(long, "events ~ a + g", **options).estimates)


def test_under_a_huge_lambda_unpenalised_terms_get_their_ordinary_fit():
    frame, options = table(), {"family": "poisson", "exposure": "w"}
    fit = fit_of(
        frame, "count ~ a + b + g", penalty=Penalty(strength=1e3, unpenalised=(A,)), **options
    )
    plain = fit_of(frame, "count ~ a", **options).estimates
    assert fit.estimates == pytest.approx([*plain, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        ("y ~ a + scale(b) + g", "gaussian"),
        ("y ~ ns(c, 3) + center(a):b", "gaussian"),
        ("event ~ a + b + g", "binomial"),
    ],
)
def test_the_curve_equals_plain_refits_on_each_training_fold(formula, family):
    frame, folds = table(), Folds(count=4, repeats=2)
    data = dataset_of(frame)
    fit = fit_model(data, spec_of(frame, formula, family=family, penalty=Penalty(), folds=folds))
    tuning, y = tuning_of(fit), fit.design.y
    for place in (5, 40):
        spec = structs.replace(fit.spec, penalty=Penalty(strength=tuning.strengths[place]))
        losses = []
        for train, test in divide(fit.design):
            refit = fit_model(training_data(data, fit.design, train), spec)
            eta = predict(refit, data).linear.values
            each = (y - eta) ** 2 if family == "gaussian" else 2 * (np.logaddexp(0, eta) - y * eta)
            losses.extend(each[test])
        assert tuning.errors[place] == pytest.approx(np.mean(losses), rel=1e-4)


def test_the_two_rules_read_the_curve():
    frame = table()
    best, simple = (
        fit_of(frame, "y ~ a + b + noise + g", penalty=Penalty(rule=rule))
        for rule in ("best", "one_se")
    )
    curve = tuning_of(best)
    lowest = curve.errors.argmin()
    within = curve.errors <= curve.errors[lowest] + curve.standard_errors[lowest]
    assert best.shrinkage.strength == curve.strengths[lowest]
    assert simple.shrinkage.strength == curve.strengths[within].max() > best.shrinkage.strength


def test_held_out_rows_change_nothing_that_is_learnt():
    frame, held = table(), np.arange(150) % 4 == 0
    changed = frame.assign(y=frame.y + 50 * held, c=frame.c + 9 * held, a=frame.a * (1 + held))
    first, second = (
        fit_model(
            replace(dataset_of(each), omissions=(Omission("held out", held),)),
            spec_of(each, "y ~ a + ns(c, 3) + g", penalty=Penalty(), folds=Folds(count=3)),
        )
        for each in (frame, changed)
    )
    assert np.array_equal(first.estimates, second.estimates)


def test_tuning_on_noise_does_not_leak():
    areas = []
    for seed in range(12):
        x = np.random.default_rng(seed).normal(size=(100, 1000))
        frame = pd.DataFrame(x).add_prefix("x").assign(y=np.arange(100) % 2)
        spec = spec_of(frame, "y ~ .", family="binomial", penalty=Penalty(), folds=Folds(count=3))
        data, held = dataset_of(frame), np.arange(100) >= 50
        fit = fit_model(replace(data, omissions=(Omission("held out", held),)), spec)
        areas.append(roc_auc_score(frame.y[held], predict(fit, data).linear.values[held]))
    assert np.mean(areas) < 0.57


def test_a_real_term_is_selected_more_often_than_noise():
    fit = fit_of(table(), "y ~ b + noise", penalty=Penalty(strength=0.3))
    real, noise = selection_shares(fit, 100)
    assert real > 0.95
    assert 0 < noise < 0.6


def test_an_unpenalised_term_follows_its_edits():
    spec = spec_of(table(), "y ~ a + b", penalty=Penalty(unpenalised=(A,)))
    logged = editing.rescale(spec, Name("a"), "log")
    assert logged.penalty.unpenalised == logged.main.terms[:1] != (A,)
    assert editing.remove_predictors(spec, "a").penalty.unpenalised == ()


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("c ~ a", {"family": "gamma"}, "not with the gamma family"),
        ("event ~ a", {"family": "binomial", "link": "probit"}, "probit link"),
        ("y ~ 0 + a", {}, "needs its intercept"),
        ("y ~ 1", {}, "Add a predictor"),
        ("y ~ a", {"penalty": Penalty(strength=0)}, "Lambda must be above zero"),
        ("y ~ a", {"penalty": Penalty("elasticnet", 2)}, "from 0 to 1"),
        ("y ~ a + infinite", {}, "“infinite” is infinite in row 1"),
        (
            "I(a > 10) ~ a + b",
            {"family": "binomial", "penalty": Penalty(unpenalised=(A,))},
            "separate the outcomes",
        ),
    ],
)
def test_what_cannot_be_penalised_is_refused(formula, options, message):
    frame = table().assign(infinite=[np.inf, *range(149)])
    with pytest.raises(UserError, match=message):
        fit_of(frame, formula, **{"penalty": Penalty(), **options})
