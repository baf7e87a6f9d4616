"""Predictions, effects and scores of every kind of model, against tests/data/r/predictions.R."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import linalg, special

from core.analyses.card import frozen_version
from core.analyses.predict import predictions
from core.analyses.scoring import drift, performance, scores
from core.analyses.scoring.subject import run_of
from core.data.source import Source
from core.data.steps import EditLevels, Lag
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.terms import parse_formula
from core.models.fitting import fit_model
from core.models.inference.delta import Derived
from core.models.predicting.parts import estimated, linear_parts
from core.models.predicting.prediction import predict
from core.models.predicting.scales import response_scale, zero_scale
from core.models.scoring.scores import score
from core.models.spec import Zeros
from core.options import Model, Scoring
from core.options.effects import EffectOptions
from core.options.validation import ValidationOptions
from core.project.document import Document, Recipe
from core.project.sharing import without_rows
from core.project.storage import load_project, save_project
from core.report.blocks import Report, Text
from core.report.figures import Figure, Line
from core.views import views_of
from tests import kinds
from tests.frames import dataset_of
from tests.modelling import report_of, spec_of

FOLDER = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(FOLDER / "predictions.csv")
R = json.loads((FOLDER / "predictions.json").read_text())
NEW = pd.DataFrame(R["new"])
GRADES = ("g1", "g2", "g3", "g4")


def counts(kind, family):
    zeros = Zeros(kind, parse_formula("visits ~ z", list(FRAME))[1])
    return spec_of(FRAME, "visits ~ x + arm", family=family, exposure="days", zeros=zeros)


COUNTS = {f"{k} {f}": counts(k, f) for k in ("inflated", "hurdle") for f in ("poisson", "negbin")}
SPECS = COUNTS | {
    "mixed": spec_of(FRAME, "y ~ x + arm + (1 + x | school) + (1 | school:class)"),
    "ordinal": spec_of(FRAME, "grade ~ x + arm", family="ordinal", order=GRADES),
    "multinomial": spec_of(FRAME, "grade ~ x + arm", family="multinomial"),
    "serial": spec_of(FRAME, "flow ~ x + arm", ar1=True, time="t"),
    "smooth": spec_of(FRAME, "event ~ s(z) + x", family="binomial"),
}
FITS = {}


def fit(name):
    if name not in FITS:
        FITS[name] = fit_model(dataset_of(FRAME), SPECS[name])
    return FITS[name]


def table_for(name, new=NEW):
    return Report("", list(predictions(fit(name), dataset_of(new), 0.95))).table("predictions")


def effects(name, **options):
    return report_of(FRAME, Model(SPECS[name], effects=EffectOptions(**options)), "effects")


def frozen(model, folder, steps=()):
    """As it comes back from its file."""
    document = Document(Recipe(Source(dataset_of(FRAME), "Simulated"), steps))
    study = Engine().study(Request(document.recipe, model, views_of(model)[0]))
    version = frozen_version(model, study, "First", validated=model.validation.wanted)
    save_project(document.recording(version), folder / "frozen.fitbench")
    return load_project(folder / "frozen.fitbench").record.frozen[0]


def test_a_mixed_model_predicts_for_known_and_new_groups_as_lme4_does():
    table = table_for("mixed")
    assert_allclose(table["prediction"], R["mixed"]["predicted"], rtol=1e-5)
    assert list(table["group_status"]) == ["Known", "New class within school", "New"]
    nameless = table_for("mixed", NEW.drop(columns=["school", "class"]))
    assert nameless["prediction"][2] == table["prediction"][2]
    assert (np.diff([nameless["conf_high"], table["conf_high"]], axis=0) != 0).sum() == 2


def test_a_groups_limits_are_those_of_hendersons_equations():
    both, r = pd.concat([FRAME, NEW]), R["mixed"]
    schools = pd.get_dummies(both.school).to_numpy(float)
    classes = pd.get_dummies(both.school + both["class"]).to_numpy(float)
    x = np.c_[both.x, pd.get_dummies(both.arm).to_numpy(float)]
    whole = np.c_[x, schools, schools * both.x.to_numpy()[:, None], classes]
    prior = linalg.block_diag(
        np.zeros((4, 4)),
        np.kron(np.linalg.inv(r["school"]), np.eye(schools.shape[1])),
        np.eye(classes.shape[1]) / r["class"],
    )
    old, new = whole[:-3], whole[-3:]
    variances = np.diag(new @ np.linalg.solve(old.T @ old / r["sigma"] ** 2 + prior, new.T))
    found = predict(fit("mixed"), dataset_of(NEW))
    assert_allclose(found.linear.errors**2, variances, rtol=1e-4)
    assert_allclose(found.new_row.errors**2, variances + r["sigma"] ** 2, rtol=1e-4)


def test_adjusted_means_of_a_mixed_model_have_satterthwaites_df():
    report, r = effects("mixed", predictor="arm"), R["mixed"]
    means = report.table("adjusted_means:arm")
    margin = special.stdtrit(r["means"]["df"], 0.975) * r["means"]["se"]
    assert_allclose(means["conf_high"], r["means"]["estimate"] + margin, rtol=1e-4)
    assert_allclose(report.table("contrasts:arm")["p_value"], r["p"], rtol=1e-3)


@pytest.mark.parametrize("name", ["ordinal", "multinomial"])
def test_each_level_has_its_probability_and_effects(name):
    table, report, r = table_for(name), effects(name), R[name]
    chances = np.array([table[f"probability[{grade}]"] for grade in GRADES])
    assert_allclose(chances.T, r["predicted"], rtol=1e-5)
    assert list(table["prediction"]) == r["likeliest"]
    p, error = np.array(r["case"]["estimate"]), np.array(r["case"]["se"])
    low = special.expit(special.logit(p) - 1.959964 * error / (p * (1 - p)))
    assert_allclose([table[f"conf_low[{grade}]"][0] for grade in GRADES], low, rtol=1e-4)
    for key, expected in (("adjusted_means:arm", r["means"]), ("contrasts:arm", r["contrasts"])):
        assert_allclose(report.table(key)["estimate"], expected["estimate"], atol=1e-6)
        assert_allclose(report.table(key)["std_error"], expected["se"], rtol=1e-4)
    changes = report.table("marginal_effects")
    assert_allclose(changes["estimate"], r["changes"], atol=1e-6)
    assert list(changes["outcome"]) == list(GRADES) * 3
    one = effects(name, answer="g3").table("marginal_effects")
    assert_allclose(one["std_error"], changes["std_error"][2::4])
    assert [x.name for x in report.find(Figure)[0].marks if isinstance(x, Line)] == list(GRADES)


@pytest.mark.parametrize("name", COUNTS)
def test_a_zero_model_gives_the_count_the_chance_of_a_zero_and_effects(name):
    table, changes = table_for(name), effects(name).table("marginal_effects")
    values, errors = np.reshape(R[name]["values"], (3, 3)), np.reshape(R[name]["se"], (3, 3))
    found = [table["prediction"], table["zero_probability"], changes["estimate"][:3]]
    assert_allclose(found, values, rtol=1e-4)
    count, zero, margin = *values[:2], 1.959964 * errors
    assert_allclose(table["conf_high"], count * np.exp(margin[0] / count), rtol=1e-4)
    low = special.expit(special.logit(zero) - margin[1] / (zero * (1 - zero)))
    assert_allclose(table["zero_conf_low"], low, rtol=1e-4)
    assert_allclose(changes["std_error"][:3], errors[2], rtol=1e-4)
    assert changes["predictor"][3] == "z"
    assert effects(name, answer="0").table("marginal_effects")["estimate"][3] > 0


def test_what_separation_drives_to_a_bound_is_absent_and_spoils_no_average():
    frame = FRAME.assign(visits=FRAME.visits * (FRAME.arm != "c"))
    zeros = Zeros("hurdle", parse_formula("visits ~ arm", list(frame))[1])
    model = Model(spec_of(frame, "visits ~ x", family="poisson", zeros=zeros))
    report = report_of(frame, model, "effects")
    # The count part is not separated, so it is still averaged over every row.
    rate = np.exp(np.dot(fit_model(dataset_of(frame), model.spec).estimates, [1, frame.x.mean()]))
    expected = (frame.visits > 0).groupby(frame.arm).mean()[:2] * rate / -np.expm1(-rate)
    assert_allclose(report.table("adjusted_means:arm")["estimate"], [*expected, np.nan], rtol=1e-6)
    assert report.blocks[0].code == "separation"
    (table,) = predictions(fit_model(dataset_of(frame), model.spec), dataset_of(NEW), 0.95)
    assert np.isnan(table["conf_high"]).tolist() == [False, False, True]
    assert "separation" in table.fields[1].absent


def test_ar1_predictions_are_the_trend_with_the_errors_whole_spread():
    table, found = table_for("serial"), predict(fit("serial"), dataset_of(NEW))
    assert_allclose(table["prediction"], R["serial"]["predicted"], rtol=1e-5)
    spread = np.sqrt(found.new_row.errors**2 - found.linear.errors**2)
    assert_allclose(spread, R["serial"]["sigma"], rtol=0.01)
    assert "No error is carried over" in table.notes[0]


def test_a_smooth_predicts_with_mgcvs_band():
    found = predict(fit("smooth"), dataset_of(NEW)).linear
    assert_allclose(found.values, R["smooth"]["fit"], atol=1e-5)
    assert_allclose(found.errors, R["smooth"]["se.fit"], rtol=1e-5)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.sampled_from(["ordinal", "multinomial", *COUNTS]), st.floats(-1e4, 1e4))
def test_limits_of_a_probability_enclose_it_within_0_and_1(name, x):
    found = predict(fit(name), dataset_of(NEW.assign(x=x)))
    scale = zero_scale(fit(name)) or response_scale(fit(name))
    middle, low, high = np.swapaxes([scale.with_limits(e, 0.95) for e in found.on(scale)], 0, 1)
    assert ((low >= 0) & (low <= middle) & (middle <= high) & (high <= 1)).all()
    assert not scale.levels or np.allclose(middle.sum(axis=0), 1)


@pytest.mark.parametrize("name", SPECS)
def test_a_frozen_model_scores_like_the_live_one_and_sees_drift(name, tmp_path):
    version, new = frozen(Model(SPECS[name]), tmp_path), pd.concat([NEW, NEW[:1].assign(x=None)])
    table, live = scores.predictions(score(version, dataset_of(new), "new")), table_for(name, new)
    for field in (x for x in live.fields if x.key.startswith(("pr", "conf", "zero", "group"))):
        np.testing.assert_array_equal(table[field.key], field.cells)
    assert "“x” has no usable value" in table["note"][3]
    again = score(version, dataset_of(FRAME), "again")
    assert max(shift.index for shift in again.shifts) < 1e-3
    report = Report("", [*performance.blocks(again, figures=True), scores.reading(again)])
    assert report.find(Figure)
    assert run_of(again, Scoring()).outcomes == len(FRAME)
    if again.scale.levels:
        assert run_of(again, Scoring()).log_loss == pytest.approx(R[name]["log_loss"])
    moved = score(version, dataset_of(FRAME.assign(x=FRAME.x + 2)), "moved")
    assert "“x”" in next(drift.blocks(moved, figures=False)).message
    assert any(shift.shifted for shift in moved.score_shifts)


def test_a_contribution_is_what_the_term_moves_in_all_parts(tmp_path):
    version, row = frozen(Model(SPECS["multinomial"]), tmp_path), NEW[:1]
    labels, terms, amounts = score(version, dataset_of(row), "new").contributions
    own, average = (
        predict(version.equation, dataset_of(x)).means for x in (row, row.assign(x=FRAME.x.mean()))
    )
    expected = (special.logit(own) - special.logit(average))[own.argmax()]
    assert amounts[terms == labels.index("x")] == pytest.approx(expected)


def test_a_shared_copy_knows_no_group_and_says_so(tmp_path):
    model = Model(SPECS["mixed"], validation=ValidationOptions(True, "school"))
    version = frozen(model, tmp_path, (EditLevels("school", (("school99", ("school01",)),)),))
    assert "school99" in repr(version)
    save_project(without_rows(version), tmp_path / "shared.fitbench")
    with ZipFile(tmp_path / "shared.fitbench") as archive:
        text = archive.read("project.json").decode()
    assert not any(name in text for name in ("school0", "school1", "school9", '"k1"'))
    (shared,) = load_project(tmp_path / "shared.fitbench").record.frozen
    table = scores.predictions(score(shared, dataset_of(NEW), "new"))
    assert set(table["group_status"]) == {"New"}
    assert table["prediction"][2] == pytest.approx(R["mixed"]["predicted"][2], rel=1e-5)
    assert "holds no group’s name" in table.notes[0]


def test_a_copy_whose_predictors_need_a_step_that_names_groups_is_refused(tmp_path):
    steps = EditLevels("school", (("A", ("school01",)),)), Lag("x", "before", within="school")
    spec = spec_of(FRAME.assign(before=0), "y ~ before + (1 | school)")
    with pytest.raises(UserError, match="could name its groups"):
        without_rows(frozen(Model(spec), tmp_path, steps))


def test_a_groups_line_and_its_reading_stop_where_its_rows_do():
    frame = FRAME[(FRAME.arm != "a") | (FRAME.x < 5)]
    options = EffectOptions(predictor="x", by="arm")
    report = report_of(frame, Model(spec_of(frame, "y ~ x * arm"), effects=options), "effects")
    lines = [mark for mark in report.find(Figure)[0].marks if isinstance(mark, Line)]
    ends = frame.groupby("arm").x.agg(["min", "max"]).to_numpy()
    assert_allclose([line.x[[0, -1]] for line in lines], ends)
    assert f"to {ends[0, 1]:g}" in report.find(Text)[0].text


@pytest.mark.parametrize("name", ["ordinal", "multinomial", "zeros"])
def test_an_error_too_large_to_compute_is_absent(name):
    fit = fit_model(dataset_of(kinds.FRAME), kinds.SPECS[name])
    width = sum(part.design.matrix.width for part in linear_parts(fit))
    found = estimated(fit, Derived(np.zeros(2), np.outer([1, 1e200], np.ones(width))))
    assert np.isfinite(found.errors).tolist() == [True, False]
