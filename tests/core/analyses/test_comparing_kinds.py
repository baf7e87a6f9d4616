"""Models of different kinds side by side, against statsmodels."""

import json
import warnings

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from core.cli import main
from core.engine import Engine
from core.models.inference.likelihood_ratio import likelihood_ratio
from core.models.spec import Errors
from core.models.validation import validation_of
from core.options import Comparison, Model
from core.report.blocks import Absent, Notice, Text
from core.report.controls import Controls
from core.report.figures import Figure
from tests.kinds import FRAME, GIVEN, SPECS, spec, zeros
from tests.modelling import fit_of
from tests.validating import document_of, request_of, study_of

ENGINE = Engine()
X = sm.add_constant(FRAME[["x"]])
POISSON, NEGBIN = (spec("visits ~ x", family=name) for name in ("poisson", "negbin"))


def compared(*specs, **choices):
    models = (Model(spec(each) if isinstance(each, str) else each) for each in specs)
    document = document_of(FRAME, *models, Comparison(**choices))
    return ENGINE.report(request_of(document, "comparison"))


def codes(report):
    return {notice.code for notice in report.find(Notice)}


def fitted(model, **options):
    with warnings.catch_warnings(action="ignore"):
        return model.fit(**options)


def mixed(formula, effects="1", reml=False):
    model = smf.mixedlm(formula, FRAME, effects, groups="site")
    return fitted(model, reml=reml, method="powell", ftol=1e-12)


def the_test(report):
    return [report.table("models")[key][1] for key in ("df", "statistic", "p_value")]


def test_mixed_models_with_other_fixed_effects_are_refitted_by_maximum_likelihood():
    small, large = mixed("score ~ x"), mixed("score ~ x + arm")
    report = compared("score ~ x + (1 | site)", "score ~ x + arm + (1 | site)")
    assert "refitted_by_ml" in codes(report)
    assert report.table("models")["aic"] == pytest.approx([small.aic, large.aic])
    ratio = 2 * (large.llf - small.llf)
    assert the_test(report) == pytest.approx([1, ratio, stats.chi2.sf(ratio, 1)], rel=1e-4)


def test_a_random_slope_is_tested_by_reml_on_the_boundary():
    small, large = (mixed("score ~ x", effects, reml=True) for effects in ("1", "x"))
    report = compared("score ~ x + (1 | site)", "score ~ x + (1 + x | site)")
    assert "refitted_by_ml" not in codes(report)
    ratio = 2 * (large.llf - small.llf)
    expected = [2, ratio, stats.chi2.sf(ratio, [1, 2]).mean()]
    assert the_test(report) == pytest.approx(expected, rel=1e-4)


def test_a_plain_model_never_meets_a_restricted_likelihood():
    ratio = 2 * (mixed("score ~ x").llf - smf.ols("score ~ x", FRAME).fit().llf)
    report = compared("score ~ x + (1 | site)", "score ~ x")
    assert the_test(report) == pytest.approx([1, ratio, stats.chi2.sf(ratio, 1) / 2], rel=1e-4)


def test_rho_lies_inside_its_range():
    theirs = fitted(sm.tsa.SARIMAX(FRAME.level, X, order=(1, 0, 0)), disp=False)
    ratio = 2 * (theirs.llf - sm.OLS(FRAME.level, X).fit().llf)
    report = compared("level ~ x", spec("level ~ x", ar1=True))
    assert the_test(report) == pytest.approx([1, ratio, stats.chi2.sf(ratio, 1)], rel=1e-3)
    table = report.table("side_by_side")
    rho = table["model_2"][table["label"].index("Rho")]
    assert rho.parts[0].value == pytest.approx(theirs.params["ar.L1"], abs=1e-3)


@pytest.mark.parametrize(
    ("larger", "theirs"),
    [
        (NEGBIN, sm.NegativeBinomial),
        (spec("visits ~ x", family="poisson", zeros=zeros("1")), sm.ZeroInflatedPoisson),
    ],
)
def test_poisson_lies_on_the_boundary(larger, theirs):
    large, small = (fitted(each(FRAME.visits, X), disp=False) for each in (theirs, sm.Poisson))
    ratio = 2 * (large.llf - small.llf)
    expected = [1, ratio, stats.chi2.sf(ratio, 1) / 2]
    assert the_test(compared(POISSON, larger)) == pytest.approx(expected, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (POISSON, spec("visits ~ x", family="poisson", zeros=zeros("z")), "mean nothing"),
        (POISSON, spec("visits ~ x", family="poisson", zeros=zeros("1", "hurdle")), "neither"),
        (spec("visits ~ x", family="poisson", errors=Errors("HC1")), NEGBIN, "standard errors"),
        ("score ~ x", "score ~ s(x) + arm", "smooth curve"),
        ("score ~ x + (1 | site)", "score ~ x + z + (1 | fold)", "neither"),
        ("score ~ z + (1 | site)", "score ~ x + arm + (1 | site)", "neither"),
        ("score ~ x + (1 | site)", spec("score ~ x + z", ar1=True), "neither"),
        (SPECS["ordinal"], SPECS["multinomial"], "differ"),
    ],
)
def test_without_a_valid_test_aic_still_ranks(first, second, reason):
    report = compared(first, second)
    assert reason in the_test(report)[2].reason
    assert min(report.table("models")["delta_aic"]) == 0


def test_levels_and_amounts_are_not_ranked():
    report = compared("fold ~ x", spec("fold ~ x", family="ordinal"), validated=True)
    assert all(isinstance(cell, Absent) for cell in report.table("models")["aic"])
    assert report.table("cross_validated").row_count == 1


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        ("mixed", "site"),
        ("zeros", "excess zero: z"),
        ("ordinal", "Threshold poor | fair"),
        ("multinomial", "top vs"),
        ("additive", "Effective df"),
    ],
)
def test_the_journal_table_has_each_kinds_further_rows(kind, label):
    table = compared("level ~ x", SPECS[kind]).table("side_by_side")
    row = next(at for at, text in enumerate(table["label"]) if label in text)
    assert table["model_1"][row] is None and table["model_2"][row].parts
    assert not any("s(z):" in text for text in table["label"])


def test_a_mixed_models_groups_divide_the_rows_for_all():
    table = compared("score ~ x", "score ~ x + (1 | site)", validated=True).table("cross_validated")
    assert "grouped by “site”" in table.notes[0]


def count_models(own):
    return ENGINE.report(request_of(document_of(FRAME, Model(own)), "comparison.counts"))


def test_count_models_are_ranked_by_aic_and_by_their_log_score_out_of_fold():
    report = count_models(spec("visits ~ x", family="poisson", folds=GIVEN))
    makers = {
        0: lambda rows: sm.Poisson(FRAME.visits[rows], X[rows]),
        1: lambda rows: sm.NegativeBinomial(FRAME.visits[rows], X[rows]),
        2: lambda rows: sm.ZeroInflatedPoisson(FRAME.visits[rows], X[rows], X[rows]),
    }
    for row, make in makers.items():
        options = {"disp": False, "maxiter": 500, "method": "bfgs", "gtol": 1e-8}
        whole = fitted(make(FRAME.fold >= 0), **options)
        assert report.table("count_models")["aic"][row] == pytest.approx(whole.aic)
        total = 0
        for fold in range(3):
            tested = make(FRAME.fold == fold)
            fitted(tested, maxiter=0, disp=False, skip_hessian=True)  # which settles how it reads
            tested._transparams = False
            total += tested.loglike(np.asarray(fitted(make(FRAME.fold != fold), **options).params))
        score = report.table("cross_validated")["log_score"][row]
        assert score == pytest.approx(-total / len(FRAME), rel=1e-5)
    assert len(report.find(Figure)) == 6 and len({f.y.limits for f in report.find(Figure)}) == 1
    assert "negative binomial" in report.find(Text)[0].text
    assert len(report.find(Controls)[0].controls) == 5


def test_without_zeros_the_other_count_models_stay():
    report = count_models(spec("I(visits + 1) ~ x", family="negbin", folds=GIVEN))
    assert report.table("count_models")["model"] == ["Poisson", "Negative binomial"]
    (notice,) = report.find(Notice)
    assert "no zeros" in notice.message


def test_an_exposure_also_predicts_the_zeros():
    own = spec("visits ~ x + offset(week / 900)", family="poisson", folds=GIVEN)
    taken = count_models(own).find(Controls)[0].controls[-1].action.spec
    assert taken.zeros == zeros("x + I(week / 900)", "hurdle")


def test_the_command_line_sets_count_models_side_by_side(tmp_path, capfd):
    FRAME.to_csv(path := tmp_path / "visits.csv", index=False)
    command = ["fit", str(path), "visits ~ x", "--count-models", "--format=json"]
    assert main([*command, "--family=negbin", "--folds=2"]) == 0
    tables = json.loads(capfd.readouterr().out)["tables"]
    assert len(tables["count_models"]) == len(tables["cross_validated"]) == 6
    assert main(command) == 1 and "--family poisson" in capfd.readouterr().err


def test_a_variance_that_is_zero_is_found_no_more_often_than_the_level_says():
    random, p_values = np.random.default_rng(1), []
    for _ in range(120):
        frame = FRAME[["x", "site"]].assign(y=random.normal(size=len(FRAME)))
        pair = fit_of(frame, "y ~ x"), fit_of(frame, "y ~ x + (1 | site)", reml=False)
        p_values.append(likelihood_ratio(*pair).test.p_value)
    assert 0.08 < np.mean(np.less(p_values, 0.2)) < 0.28
    assert 0.4 < np.mean(np.equal(p_values, 1)) < 0.75


def test_limits_allow_for_groups_even_if_a_plain_model_predicts_best():
    specs = (spec("level ~ x", folds=GIVEN), spec("level ~ 1 + (1 | site)", folds=GIVEN))
    study = study_of(FRAME, Model(specs[0]))
    plain, grouped = (validation_of(each, study).scored.predicted[0] for each in specs)
    gaps = (FRAME.level - grouped) ** 2 - (FRAME.level - plain) ** 2
    means = gaps.groupby(FRAME.site).mean()
    table = compared(*specs, validated=True).table("cross_validated")
    limits = (table["behind_low"][1], table["behind_high"][1])
    assert limits == pytest.approx(stats.ttest_1samp(means, 0).confidence_interval())


def test_separation_in_any_kind_is_noted():
    separated = spec("rating ~ x + I(rating == 'top' & x > 1)", family="multinomial")
    assert "separation" in codes(compared(SPECS["multinomial"], separated))
