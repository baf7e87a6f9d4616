"""The folded parts of the Results tab, against statsmodels."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.formula.api import glm, ols

from core.data.source import Source
from core.engine import Engine, Request
from core.errors import UserError
from core.models.spec import Errors
from core.options import Model
from core.project.correcting import exclude_rows
from core.project.document import Document, Recipe
from core.report.blocks import Section, Table, Text
from core.report.controls import Controls
from core.report.figures import Figure, Points
from core.report.formatting import field_texts
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import report_of, simulated, spec_of

FRAME = simulated().assign(
    won=lambda f: (f.y > f.y.median()) * 1.0, count=lambda f: np.floor(np.exp(f.y / 5))
)


def results(formula, **options):
    return report_of(FRAME, Model(spec_of(FRAME, formula, **options)))


def named(report, kind, name):
    return next(block for block in report.find(kind) if block.name == name)


def test_standardised_coefficients_are_those_of_a_fit_to_scaled_columns():
    scaled = FRAME.assign(**{name: FRAME[name] / FRAME[name].std() for name in "yab"})
    theirs = ols("y ~ a * b + h", scaled).fit(cov_type="HC1", use_t=True)
    table = results("y ~ a * b + h", errors=Errors("HC1")).table("standardised")
    names = [name.replace("[", "[T.") for name in table["term"]]
    assert table["estimate"] == pytest.approx(theirs.params[names].tolist())
    assert table["conf_low"] == pytest.approx(theirs.conf_int()[0][names].tolist())


@pytest.mark.parametrize("method", ["classical", "HC3"])
def test_shares_and_the_anova_table_do_not_depend_on_the_errors(method):
    theirs = ols("y ~ a * h + b", FRAME).fit()
    report = results("y ~ a * h + b", errors=Errors(method))
    shares = report.table("term_shares")
    squares = sm.stats.anova_lm(theirs, typ=2).sum_sq[list(shares["term"])].to_numpy()
    assert shares["partial_r_squared"] == pytest.approx(squares / (squares + theirs.ssr))
    assert shares["semipartial_r_squared"] == pytest.approx(squares / theirs.centered_tss)
    anova = report.table("anova")
    assert anova["sum_of_squares"] == pytest.approx([theirs.ess, theirs.ssr, theirs.centered_tss])
    tested = theirs if method == "classical" else theirs.get_robustcov_results(method)
    assert anova["statistic"][0] == pytest.approx(tested.fvalue)


@pytest.mark.parametrize("family", ["poisson", "quasipoisson"])
@pytest.mark.parametrize("method", ["classical", "HC0"])
def test_a_generalised_model_shares_out_its_deviance(family, method):
    full, less = (
        glm(f, FRAME, family=sm.families.Poisson()).fit() for f in ("count ~ h + b", "count ~ b")
    )
    shares = results("count ~ h + b", family=family, errors=Errors(method)).table("term_shares")
    assert shares["partial_r_squared"][0] == pytest.approx(1 - full.deviance / less.deviance)


def test_a_coefficient_is_tested_against_a_typed_value():
    controls = named(results("y ~ a + b", errors=Errors("HC3")), Controls, "hypothesis").controls
    chosen = report_of(FRAME, controls[0].chosen("2"))
    field = named(chosen, Controls, "hypothesis").controls[1]
    table = report_of(FRAME, field.entered("−2")).table("hypothesis")
    theirs = ols("y ~ a + b", FRAME).fit(cov_type="HC3", use_t=True).t_test("b = -2")
    assert table["p_value"][0] == pytest.approx(theirs.pvalue)
    for text in ("", "two", "nan", "inf"):
        with pytest.raises(UserError, match="Type a number"):
            field.entered(text)


def test_a_ratio_is_typed_as_a_ratio():
    field = named(results("won ~ b", family="binomial"), Controls, "hypothesis").controls[1]
    theirs = glm("won ~ b", FRAME, family=sm.families.Binomial()).fit()
    z = (theirs.params["b"] - np.log(0.5)) / theirs.bse["b"]
    table = report_of(FRAME, field.entered("0.5")).table("hypothesis")
    assert table["statistic"][0] == pytest.approx(z, rel=1e-5)
    with pytest.raises(UserError, match="above zero"):
        field.entered("0")


def test_odds_ratios_and_calibration_stand_together_unfolded():
    report = results("won ~ a + b", family="binomial")
    forest, calibration = (block for block in report.blocks if isinstance(block, Figure))
    limits = np.exp(glm("won ~ a + b", FRAME, family=sm.families.Binomial()).fit().conf_int())
    assert (forest.x.scale, forest.y.categories, calibration.name) == (
        "log",
        ["a", "b"],
        "calibration",
    )
    assert forest.marks[1].low == pytest.approx(limits[0][1:].to_numpy(), rel=1e-5)


def test_excluded_rows_stay_in_the_picture_and_the_notes():
    document = Document(Recipe(Source(dataset_of(FRAME), "Test")))
    recipe = exclude_rows(document, np.array([3, 8]), "typing slip").recipe
    model = Model(spec_of(FRAME, "y ~ b"))
    report = Engine().report(Request(recipe, model, views_of(model)[0]))
    marks = named(report, Figure, "fitted_line").marks
    (crosses,) = (mark for mark in marks if isinstance(mark, Points) and mark.shape == "cross")
    assert [*crosses.x, *crosses.y] == [*FRAME.b[[3, 8]], *FRAME.y[[3, 8]]]
    assert "2 excluded (typing slip)" in report.table("coefficients").notes[0]
    slope = ols("y ~ b", FRAME.drop([3, 8])).fit().params["b"]
    assert report.table("worked_steps")["value"][-2] == pytest.approx(slope)


def test_the_line_is_worked_by_hand_only_where_that_gives_the_same_numbers():
    for formula, options in (("y ~ b", {"weights": "w"}), ("y ~ 0 + b", {}), ("y ~ a + b", {})):
        titles = [section.title for section in results(formula, **options).find(Section)]
        assert "How it was computed" not in titles


TERMS = (
    *("a", "g", "log(c)", "ns(b, 3)", "I(a^2)", "a:g", "g:h", "a * h", "poly(c, 2):h", "I(2 * a)"),
    *("scale(w)", "factor(round(w))", "I(a > 10)", "a:b:c", "sqrt(c)", "0", "offset(w / 9)"),
)
OUTCOMES = (
    ("y", {}),
    ("log(count + 1)", {"weights": "w"}),
    ("won", {"family": "binomial"}),
    ("won", {"family": "binomial", "link": "cloglog", "errors": Errors("HC1")}),
    ("count", {"family": "poisson", "exposure": "w"}),
    ("w", {"family": "gamma", "link": "inverse"}),
)


@given(st.lists(st.sampled_from(TERMS), min_size=1, max_size=3), st.sampled_from(OUTCOMES))
def test_any_model_that_fits_can_be_read(terms, outcome):
    try:
        report = results(f"{outcome[0]} ~ {' + '.join(terms)}", **outcome[1])
    except UserError:
        return
    texts = [text.text for text in report.find(Text)]
    assert not [text for text in texts if re.search(r"\b(nan|inf|None)\b|–| ,|  ", text)]
    for table in report.find(Table):
        assert all(len(field_texts(field)) == table.row_count for field in table.fields)
