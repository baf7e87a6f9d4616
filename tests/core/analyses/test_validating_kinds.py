"""Validation of the further kinds of model, against refits by other libraries."""

import numpy as np
import pytest
import statsmodels.api as sm
from msgspec.structs import replace
from sklearn import metrics

from core.data.steps.aside import PutAside, rows_aside
from core.engine import Engine
from core.models.fitting import fit_model
from core.models.validation import division_of, validation_of
from core.models.validation.final import on_the_test_set, rows_to_test
from core.models.validation.refitting import Refitter
from core.options import Model
from core.options.validation import ValidationOptions
from core.report.blocks import Notice
from tests.frames import dataset_of
from tests.kinds import FRAME, GIVEN, RATINGS, SPECS, spec
from tests.validating import document_of, request_of, study_of

CODES = FRAME.rating.map(RATINGS.index).to_numpy()
X = sm.add_constant(FRAME[["x"]]).to_numpy()
LEVELS = spec("rating ~ x", family="multinomial", order=RATINGS, folds=GIVEN)


def tab(own, frame=FRAME, by=None):
    model = Model(own, validation=ValidationOptions(wanted=True, by=by))
    return Engine().report(request_of(document_of(frame, model)))


def chances(train, test):
    return sm.MNLogit(CODES[train], X[train]).fit(disp=False).predict(X[test])


def test_levels_are_scored_out_of_fold():
    found = np.empty((len(FRAME), 4))
    for fold in range(3):
        found[FRAME.fold == fold] = chances(FRAME.fold != fold, FRAME.fold == fold)
    report, likeliest = tab(LEVELS, by="arm"), found.argmax(axis=1)
    row = report.table("validation")
    assert row["log_loss"][0] == pytest.approx(metrics.log_loss(CODES, found))
    assert row["accuracy"][0] == pytest.approx(metrics.accuracy_score(CODES, likeliest))
    assert row["brier"][0] == pytest.approx(((found - np.eye(4)[CODES]) ** 2).sum(axis=1).mean())
    table = report.table("confusion")
    counts = np.transpose([table[f"as_{place}"] for place in (1, 2, 3, 4)])
    assert (counts == metrics.confusion_matrix(CODES, likeliest)).all()
    assert (table.clicked(2, "as_1").rows == (CODES == 2) & (likeliest == 0)).all()
    treated = FRAME.arm == "treated"
    expected = metrics.log_loss(CODES[treated], found[treated])
    assert report.table("subgroups")["log_loss"][1] == pytest.approx(expected)


def test_the_ranked_score_of_no_predictors_is_the_spread_at_each_cut():
    own = replace(SPECS["ordinal"], folds=GIVEN)
    gaps = [
        (CODES[FRAME.fold == fold] <= cut) - (CODES[FRAME.fold != fold] <= cut).mean()
        for fold in range(3)
        for cut in range(3)
    ]
    expected = np.mean(np.concatenate(gaps) ** 2)
    assert tab(own).table("performance")["baseline"][-1] == pytest.approx(expected)


def test_levels_are_scored_on_the_test_set():
    study = study_of(FRAME, Model(LEVELS), [PutAside()])
    aside = rows_aside(study.data)
    scored, _ = on_the_test_set(study.fit(LEVELS), study.data, rows_to_test(LEVELS, study.data))
    assert np.transpose(scored.predicted[0]) == pytest.approx(chances(~aside, aside), abs=1e-7)
    assert (scored.observed[0] == CODES[aside]).all()


def test_a_level_that_a_fold_cannot_learn_is_named():
    frame = FRAME.assign(
        rating=FRAME.rating.mask((FRAME.rating == "top") & (FRAME.fold > 0), "good")
    )
    (notice,) = tab(LEVELS, frame).find(Notice)
    assert "“rating” is “top”" in notice.message


@pytest.mark.parametrize(
    ("kind", "how"),
    [
        ("mixed", "grouped by “site”"),
        ("autoregressive", "in the order of “week”"),
        ("ordinal", "stratified"),
        ("multinomial", "stratified"),
    ],
)
def test_automatic_folds_suit_the_model(kind, how):
    assert how in division_of(fit_model(dataset_of(FRAME), SPECS[kind])).description


def test_nested_groups_are_divided_by_the_outer_ones():
    fit = fit_model(dataset_of(FRAME), spec("score ~ x + (1 | site/arm)"))
    assert (FRAME.assign(part=division_of(fit).parts[0]).groupby("site").part.nunique() == 1).all()


@pytest.mark.parametrize("kind", SPECS)
def test_no_further_kind_is_validated_from_sums(kind):
    study = study_of(FRAME, Model(own := SPECS[kind]))
    fit = study.fit(own)
    assert not Refitter(fit, own, study, fit).learns_only_coefficients


def test_a_new_group_is_predicted_by_the_fixed_effects():
    own = spec("score ~ x + (1 | site)")
    found = validation_of(own, study_of(FRAME, Model(own)))
    test = found.division.parts[0] == 0
    theirs = sm.MixedLM(FRAME.score[~test], X[~test], FRAME.site[~test]).fit()
    assert found.scored.predicted[0, test] == pytest.approx(X[test] @ theirs.fe_params, abs=1e-4)
    assert not found.gaps
