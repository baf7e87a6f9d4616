import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import linprog

from core.cli import main
from core.data.steps import EditLevels
from core.errors import UserError
from core.models.fitting import fit_model
from core.models.inference.hypotheses import overall_test, term_tests
from core.models.inference.measures import criteria
from core.models.inference.wald import coefficients
from core.models.levels.proportional import overall_check, splits, term_checks
from core.models.ordinal import slopes, thresholds
from core.models.predicting.other_rows import at_rows
from core.models.residuals import fitted, quantile_residuals
from core.options import Model
from core.project.stored_names import renamed
from core.report.blocks import Absent, Notice
from core.report.figures import Figure
from core.stats import sampling
from core.stats.joint import newton
from core.stats.joint.problem import miniature
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, spec_of

FOLDER = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(FOLDER / "levels.csv")
CASES = json.loads((FOLDER / "levels.json").read_text())
FAMILIES = ["ordinal", "multinomial"]


def report(frame, formula, family, view="results", **options):
    model = Model(spec_of(frame, formula, family=family, **options))
    return report_of(frame, model, f"{view}.{family}")


def notices(*arguments, **options):
    return {notice.code: notice for notice in report(*arguments, **options).find(Notice)}


def refusal(frame, formula, family="ordinal", **options):
    with pytest.raises(UserError) as caught:
        fit_of(frame, formula, family=family, **options)
    return caught.value


def remedy(source, label):
    return next(button.action for button in source.remedies if button.label == label)


def rated(seed, rows=400, count=4, spread=0.0):
    """With `spread`, the latent error widens with x, which makes the slopes unequal."""
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, rows))
    latent = x - 0.5 * z + random.logistic(size=rows) * np.exp(spread * x)
    y = np.searchsorted(np.linspace(-1.5, 1.5, count - 1), latent) + 1.0
    return pd.DataFrame({"y": y, "x": x, "z": z, "g": random.choice(list("abc"), rows)})


def agrees_as_a_whole(fit, case):
    assert criteria(fit).log_likelihood == approx(case["log_likelihood"], rel=1e-8)
    assert criteria(fit).aic == approx(case["aic"], rel=1e-8)
    assert [test.df for test in term_tests(fit)] == case["df"]
    assert [test.statistic for test in term_tests(fit)] == approx(case["chi_squares"], abs=1e-5)
    assert fit.probabilities[:, :3] == approx(np.transpose(case["probabilities"]), abs=1e-5)


@pytest.mark.parametrize("case", CASES["ordinal"], ids=lambda x: f"{x['formula']} {x['link']}")
def test_ordinal_models_agree_with_mass(case):
    weights = "w" if case["weighted"] else None
    fit = fit_of(FRAME, case["formula"], family="ordinal", link=case["link"], weights=weights)
    agrees_as_a_whole(fit, case)
    assert coefficients(slopes(fit)).values == approx(case["estimates"], abs=2e-5)
    assert coefficients(slopes(fit)).errors == approx(case["errors"], rel=1e-4)
    assert thresholds(fit).values == approx(case["thresholds"], abs=2e-5)
    assert thresholds(fit).errors == approx(case["threshold_errors"], rel=1e-4)


def test_an_offset_agrees_with_mass():
    fit = fit_of(FRAME, "grade ~ x + offset(shift)", family="ordinal")
    assert [*slopes(fit).estimates, *thresholds(fit).values] == approx(CASES["offset"], abs=1e-5)


@pytest.mark.parametrize("case", CASES["multinomial"], ids=lambda x: x["formula"])
def test_multinomial_models_agree_with_nnet(case):
    options = {"order": (case["baseline"],), "weights": "w" if case["weighted"] else None}
    agrees_as_a_whole(fit_of(FRAME, case["formula"], family="multinomial", **options), case)
    table = report(FRAME, case["formula"], "multinomial", **options).table("coefficients")
    theirs = np.array([case["estimates"], case["errors"]])
    theirs[:, abs(theirs[0]) > 20] = np.nan  # where nnet stopped on its way to infinity
    for key, expected in zip(("estimate", "std_error"), theirs, strict=True):
        ours = [np.nan if isinstance(cell, Absent) else cell for cell in table[key]]
        assert ours == approx(expected, abs=2e-5, nan_ok=True)
    assert set(table["level"]) == {"bike", "bus", "car"} - {case["baseline"]}


def test_brants_test_agrees_with_his_formula_in_r():
    fit = fit_of(FRAME, "grade ~ x + z + g", family="ordinal")
    tests = [overall_check(fit, splits(fit)), *term_checks(fit, splits(fit))]
    assert [test.statistic for test in tests] == approx(CASES["brant"], rel=1e-6)
    assert [test.df for test in tests] == [8, 2, 2, 4]


def test_brants_test_holds_its_level():
    fits = [fit_of(rated(seed), "y ~ x + z", family="ordinal") for seed in range(60)]
    p_values = np.array([overall_check(fit, splits(fit)).p_value for fit in fits])
    assert 0.35 < p_values.mean() < 0.65 and (p_values < 0.05).sum() <= 8


def test_unequal_slopes_name_their_term_and_lead_to_a_multinomial_model():
    frame = rated(1, 2000, spread=0.5)
    for view in ("results", "diagnostics"):
        verdict = notices(frame, "y ~ x + g", "ordinal", view)["proportional_odds"]
        assert verdict.severity == "warning" and "points to “x”." in verdict.message
    fit = fit_model(dataset_of(frame), remedy(verdict, "Use a multinomial model"))
    assert len(fit.parts) == 3 and fit.levels == ("1", "2", "3", "4")
    assert "proportional_odds" not in notices(rated(1, 2000), "y ~ x + g", "ordinal")


@pytest.mark.parametrize("seed", range(8))
def test_what_must_not_matter_does_not(seed):
    frame = rated(seed, count=3 + seed % 4).assign(w=lambda d: 1.0 + d.index % 3)
    link = ("logit", "probit")[seed % 2]
    fit = fit_of(frame, "y ~ x + g", family="ordinal", link=link, weights="w")
    assert fit.probabilities.sum(axis=0) == approx(1)

    repeated = frame.loc[frame.index.repeat(frame.w)].assign(x=lambda d: 1e6 * d.x + 1e9)
    other = fit_of(repeated, "y ~ x + g", family="ordinal", link=link, order=fit.levels[::-1])
    assert other.deviance == approx(fit.deviance, rel=1e-10)
    assert -slopes(other).estimates * [1e6, 1, 1] == approx(slopes(fit).estimates, rel=1e-6)

    first = fit_of(frame, "y ~ x + g", family="multinomial")
    last = fit_of(frame, "y ~ x + g", family="multinomial", order=first.levels[::-1])
    assert last.probabilities[::-1] == approx(first.probabilities, abs=1e-8)
    assert np.ravel(term_tests(last)[0][:2]) == approx(np.ravel(term_tests(first)[0][:2]))


@pytest.mark.parametrize("family", FAMILIES)
def test_the_overall_test_is_against_the_shares_of_the_levels(family):
    fit, counts = fit_of(FRAME, "grade ~ x + g", family=family), FRAME.grade.value_counts()
    null = -2 * (counts * np.log(counts / len(FRAME))).sum()
    assert overall_test(fit).statistic == approx(null - fit.deviance)
    assert report(FRAME, "grade ~ 1", family).table("summary")["deviance"] == approx([null])


@pytest.mark.parametrize("family", FAMILIES)
def test_a_start_from_a_sample_changes_nothing(family, monkeypatch):
    frame = rated(3, 30_000)
    plain = fit_of(frame, "y ~ x + z + g", family=family)
    tests = [test.statistic for test in term_tests(plain)]
    for name, rows in (("_LEAST_ROWS", 1000), ("_SAMPLE_ROWS", 2000), ("_ROWS_AN_OUTCOME", 500)):
        monkeypatch.setattr(sampling, name, rows)
    sampled = fit_of(frame, "y ~ x + z + g", family=family)
    assert miniature(sampled.joint) is not None
    assert sampled.maximum.coefficients == approx(plain.maximum.coefficients, abs=1e-8)
    assert [test.statistic for test in term_tests(sampled)] == approx(tests, rel=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_redundant_column_is_named_and_can_stand_in(family):
    frame = FRAME.assign(twice=2 * FRAME.x + 1)
    fit = fit_of(frame, "grade ~ x + twice + z", family=family)
    plain = fit_of(frame, "grade ~ x + z", family=family)
    assert criteria(fit) == approx(criteria(plain))
    assert [test.df for test in term_tests(fit)] == [0, 0, term_tests(plain)[1].df]
    assert term_tests(fit)[2].statistic == approx(term_tests(plain)[1].statistic)
    found = notices(frame, "grade ~ x + twice + z", family)["aliased"]
    assert "“twice”: perfectly collinear with “x”" in found.message


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
@pytest.mark.parametrize("level", ["poor", "excellent"])
def test_a_group_at_one_end_has_no_slope_and_the_rest_come_from_the_other_rows(link, level):
    frame = FRAME.assign(grade=FRAME.grade.mask(FRAME.g == "r", level))
    fit = fit_of(frame, "grade ~ x + g", family="ordinal", link=link)
    rest = fit_of(frame[frame.g != "r"], "grade ~ x + g", family="ordinal", link=link)
    found = coefficients(slopes(fit))
    assert np.isnan(found.values[2]) and np.isnan(found.errors[2])
    assert found.values[:2] == approx(slopes(rest).estimates, abs=1e-6)
    assert thresholds(fit).errors == approx(thresholds(rest).errors, rel=1e-5)
    message = notices(frame, "grade ~ x + g", "ordinal", link=link)["separation"].message
    assert f"only “{level}” occurs where “g” is “r”" in message


def test_an_empty_cell_leaves_one_multinomial_coefficient_absent():
    frame = FRAME[(FRAME.g != "q") | (FRAME["mode"] != "car")].reset_index(drop=True)
    shown = report(frame, "mode ~ x + g", "multinomial")
    table = shown.table("coefficients")
    cells = zip(table["level"], table["term"], table["p_value"], strict=True)
    assert [(a, b) for a, b, cell in cells if isinstance(cell, Absent)] == [("car", "g[q]")]
    assert "no row has “car” where “g” is “q”" in shown.find(Notice)[0].message
    assert "separation" in notices(frame, "mode ~ x + g", "multinomial", "diagnostics")


@pytest.mark.parametrize("family", FAMILIES)
def test_complete_separation_is_refused(family):
    frame = FRAME.assign(y=np.digitize(FRAME.x, [4, 6]) + 0.0)
    assert "predicted perfectly by “x” and “z”" in str(refusal(frame, "y ~ x + z", family))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_fit_that_does_not_converge_gives_no_numbers(family, monkeypatch):
    monkeypatch.setattr(newton, "_MOST_STEPS", 2)
    assert "did not converge" in str(refusal(FRAME, "grade ~ x", family))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    ("formula", "order", "words"),
    [
        ("x ~ z", (), "at most 20 levels"),
        ("many ~ z", (), "“many” has 45 different values"),
        ("two ~ z", (), "only two levels"),
        ("one ~ z", (), "nothing to explain"),
        ("grade ~ one", (), "cannot explain anything"),
        ("grade ~ z", ("poor", "fiar"), "has no level “fiar”"),
        ("grade ~ z", ("poor", "fair", "poor"), "“poor” more than once"),
        ("grade ~ gappy", ("poor", "fair", "good", "excellent"), "No row in use has “fair”"),
    ],
)
def test_bad_outcomes_are_refused_by_name(family, formula, order, words):
    frame = FRAME.assign(two=FRAME.w % 2 + 0.0, one=1.0, gappy=FRAME.z.mask(FRAME.grade == "fair"))
    assert words in str(refusal(frame, formula, family, order=order))


def test_an_empty_level_is_named_where_no_order_asks_for_it():
    frame = FRAME.assign(z=FRAME.z.mask(FRAME.grade == "fair"))
    assert "“fair”" in notices(frame, "grade ~ z", "ordinal")["empty_level"].message


def test_options_without_meaning_are_refused():
    assert "its thresholds are its intercepts" in str(refusal(FRAME, "grade ~ x - 1"))
    assert "no offset" in str(refusal(FRAME, "mode ~ x + offset(z)", "multinomial"))


def test_an_alphabetical_order_is_asked_about_and_never_assumed():
    data, asked = dataset_of(FRAME), refusal(FRAME, "mode ~ x")
    assert "nothing in the table says what it is" in str(asked)
    with pytest.raises(UserError, match="does not place “bike” and “bus”") as again:
        fit_model(data, remedy(asked, "car"))
    assert fit_model(data, remedy(again.value, "bike")).levels == ("car", "bike", "bus")
    missing = refusal(FRAME, "mode ~ x", order=("car", "bus"))
    assert remedy(missing, "Below “bus”").order == ("car", "bike", "bus")


def test_a_rename_does_not_pass_the_alphabet_off_as_an_order():
    data, step = dataset_of(FRAME), EditLevels("mode", (("walk", ("bike",)),))
    data = data.with_column(step.apply(None, data).columns["mode"])
    with pytest.raises(UserError, match="Which is the lowest"):
        fit_model(data, spec_of(FRAME, "mode ~ x", family="ordinal"))


def test_a_chosen_order_follows_renamed_and_merged_levels():
    spec = spec_of(
        FRAME, "grade ~ x", family="ordinal", order=("poor", "fair", "good", "excellent")
    )
    new = {"poor": "bad", "good": "fine", "excellent": "fine"}
    assert renamed(spec, {}, lambda _, level: new.get(level, level)).order == (
        "bad",
        "fair",
        "fine",
    )


def test_a_files_own_codes_are_offered_as_the_order_and_never_assumed(tmp_path, capsys):
    coded, path = pd.Categorical(FRAME["mode"], ["car", "bike", "bus"]), tmp_path / "coded.parquet"
    FRAME.assign(mode=coded).to_parquet(path)
    assert main(["fit", str(path), "mode ~ x", "--family", "ordinal"]) == 1
    assert "“car”, “bike” and “bus”" in capsys.readouterr().err
    with pytest.raises(UserError) as asked:
        fit_of(FRAME.assign(mode=coded), "mode ~ x", family="ordinal")
    answers = {button.label: button.action for button in asked.value.remedies}
    assert answers["They are in order as listed"].order == ("car", "bike", "bus")


@pytest.mark.parametrize("link", ["probit", "cloglog"])
def test_a_far_out_row_leaves_the_plots_of_probabilities_finite(link):
    frame = rated(2)
    frame.loc[0, ["x", "y"]] = 90.0, 4.0
    lines = report(frame, "y ~ x", "ordinal", link=link).find(Figure)[0].marks[1::2]
    assert sum(line.y for line in lines) == approx(1)


def separable(fit):
    """Whether a linear programme finds a direction that harms no row and helps some."""
    x, count = fit.design.matrix.block(slice(0, fit.n)).dense.T, len(fit.levels)
    cuts, parts, sides = np.eye(count - 1), np.eye(count)[:, 1:], []
    for row, own in zip(x, fit.design.y.astype(int), strict=True):
        if fit.family.ordered:
            sides += [np.r_[-row[1:], cut] for cut in cuts[own : own + 1]]
            sides += [np.r_[row[1:], -cut] for cut in cuts[:own][-1:]]
        else:
            sides += [np.kron(parts[own] - other, row) for other in parts]
    sides = np.array(sides)
    return linprog(-sides.sum(axis=0), -sides, np.zeros(len(sides)), bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("family", FAMILIES)
def test_separation_is_found_just_where_a_linear_programme_finds_it(family):
    frames = (rated(seed, 18 if family == "ordinal" else 40, 3) for seed in range(40))
    fits = [fit_of(frame, "y ~ x + g", family=family) for frame in frames if frame.y.nunique() == 3]
    expected = [separable(fit) for fit in fits]
    assert [fit.maximum.unbounded.any() for fit in fits] == expected
    assert any(expected) and not all(expected)


def test_the_order_is_always_stated():
    stated = notices(FRAME, "grade ~ x", "ordinal")["level_order"]
    assert "poor < fair < good < excellent, as their names suggest" in stated.message
    assert remedy(stated, "Reverse it").order == ("excellent", "good", "fair", "poor")
    numbers = FRAME.assign(w=FRAME.w**2 + 0.0)
    assert (
        "1 < 4 < 9 < 16, by number" in notices(numbers, "w ~ x", "ordinal")["level_order"].message
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_other_rows_get_their_own_probabilities(family):
    fit, rows = fit_of(FRAME, "grade ~ x + g", family=family), np.array([7, 3, 500])
    assert fitted(at_rows(fit, rows)) == approx(fitted(fit)[rows])


@pytest.mark.parametrize("family", FAMILIES)
def test_the_right_model_has_normal_residuals_linked_plots_and_no_warning(family):
    frame = rated(5, 3000)
    residuals = quantile_residuals(fit_of(frame, "y ~ x + z", family=family))
    assert (residuals.mean(), residuals.std()) == approx((0, 1), abs=0.04)
    shown = report(frame, "y ~ x + z", family, "diagnostics")
    assert "warning" not in {notice.severity for notice in shown.find(Notice)}
    marks = [mark for figure in shown.find(Figure) for mark in figure.marks]
    assert sum(getattr(mark, "rows", None) is not None for mark in marks) >= 2


@pytest.mark.parametrize("family", FAMILIES)
def test_a_missed_curve_is_found_and_its_remedy_fits(family):
    frame = rated(6, 1500).assign(bent=lambda d: np.exp(d.x))
    verdict = notices(frame, "y ~ bent + z", family, "diagnostics")["linearity"]
    assert verdict.severity == "warning" and "bent" in verdict.message
    before = fit_of(frame, "y ~ bent + z", family=family)
    assert fit_model(dataset_of(frame), verdict.remedies[0].action).deviance < before.deviance - 20
