"""Robust errors: that their limits cover the truth, and the notices where they cannot."""

import re

import msgspec
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.signal import lfilter

from core.engine import Engine
from core.errors import UserError
from core.formula.terms import term_name
from core.models.inference.blind_spots import UNSEEN
from core.models.inference.hypotheses import term_tests
from core.models.inference.wald import coefficients
from core.models.predicting.equation import Equation, equation
from core.models.predicting.prediction import predict
from core.models.spec import Errors
from core.options import Comparison, Model
from core.report.blocks import Absent, Notice, Table, Text
from core.report.figures import Band, Figure
from core.report.raster import Frame
from core.report.shapes import band_outline
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, simulated, spec_of
from tests.validating import document_of, request_of

ROWS = 600
CLUSTERED = Errors("cluster", cluster="g")


def notices(frame, formula, errors):
    report = report_of(frame, Model(spec_of(frame, formula, errors=errors)))
    return {notice.code: notice.message for notice in report.find(Notice)}


@pytest.mark.parametrize(("levels", "few"), [(2, True), (29, True), (30, False)])
def test_under_30_clusters_give_a_result_with_a_notice(levels, few):
    found = notices(simulated(levels=levels), "y ~ a", CLUSTERED)
    assert list(found) == ["few_clusters"] * few
    assert all(f"“g” has only {levels} clusters" in message for message in found.values())


def lone(frame, formula, errors, **options):
    """The coefficients and the terms that have no test."""
    fit = fit_of(frame, formula, errors=errors, **options)
    found = zip(fit.parameters, coefficients(fit).errors, strict=True)
    tests = zip(fit.spec.main.terms, term_tests(fit), strict=True)
    return (
        {each.name for each, error in found if np.isnan(error)},
        {term_name(term) for term, test in tests if np.isnan(test.p_value)},
    )


@pytest.mark.parametrize("method", ["HC0", "HC1"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_a_level_of_one_row_has_no_robust_error_and_the_others_keep_theirs(method, weights):
    frame, errors = simulated(), Errors(method)
    assert not notices(frame, "y ~ a + h", errors)
    frame.loc[6, "h"] = "lone"
    assert "row 7" in notices(frame, "y ~ a + h", errors)["errors_too_small"]
    assert lone(frame, "y ~ a + h", errors, weights=weights) == ({"h[lone]"}, {"h"})
    theirs = smf.wls("y ~ a + h", frame, weights=frame.w if weights else 1).fit(cov_type=method)
    ours = coefficients(fit_of(frame, "y ~ a + h", errors=errors, weights=weights))
    assert ours.errors[1] == pytest.approx(theirs.bse["a"])


def test_a_mark_for_a_single_time_has_no_newey_west_error():
    frame = simulated().assign(strike=1.0 * (np.arange(300) == 40))
    assert lone(frame, "y ~ a + strike", Errors("hac")) == ({"strike"}, {"strike"})


def test_effects_neither_draw_nor_read_limits_that_are_absent():
    frame = simulated(levels=30)
    model = Model(spec_of(frame, "y ~ a + g", errors=CLUSTERED))
    report = report_of(frame, model, "effects")
    assert "errors_too_small" in {notice.code for notice in report.find(Notice)}
    assert not [x for x in report.find(Text) if re.search(r"no clear difference.*\bg\b", x.text)]
    band = next(x for x in report.find(Figure)[0].marks if isinstance(x, Band))
    assert np.isnan(band.low[np.argmin(abs(band.x - frame.a.mean()))])


def test_a_band_does_not_bridge_a_gap():
    low = np.array([1, 1, np.nan, 1, 1])
    x, y = band_outline(Band(np.arange(5.0), low, low + 1), Frame(0, 4, 4, 0, 400, 400))
    area = abs(np.dot(x, np.roll(y, 1)) - np.dot(y, np.roll(x, 1))) / 2
    assert area == pytest.approx(2 * 100 * 100, rel=0.02)


@pytest.mark.parametrize("levels", [30, 50])
def test_clusters_that_are_also_predictors_leave_only_the_slopes_an_error(levels):
    frame = simulated(levels=levels)
    absent, terms = lone(frame, "y ~ a + g", CLUSTERED)
    assert "a" not in absent and len(absent) >= levels - 1 and terms == {"g"}
    assert "single cluster of “g”" in notices(frame, "y ~ a + g", CLUSTERED)["errors_too_small"]


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize("marks", [(1.0, 0.0), (0.0, 1.0), ("yes", "no"), ("a", "b")])
def test_a_single_treated_cluster_has_no_test_however_it_is_coded(marks, family):
    frame = simulated(levels=30)
    frame = frame.assign(y=frame.c.round(), t=np.where(frame.g == "g0007", *marks))
    assert lone(frame, "y ~ a + t", CLUSTERED, family=family)[1] == {"t"}
    frame["t"] = np.where(frame.g < "g0002", *marks)
    assert lone(frame, "y ~ a + t", CLUSTERED, family=family) == (set(), set())


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize("marks", [("a", "b"), ("b", "a"), (0.0, 1.0), (2.0, 1.0)])
def test_a_cell_in_a_single_cluster_has_no_test_even_as_the_reference(marks, family):
    frame = simulated(ROWS, levels=30)
    site = frame.g.str[1:].astype(int)
    frame = frame.assign(y=frame.c.round(), s=np.where(site < 15, *marks))
    frame["t"] = np.where((site == 0) | (site > 22), *marks)
    assert "s:t" in lone(frame, "y ~ a + s * t", CLUSTERED, family=family)[1]
    assert lone(frame, "y ~ a + s + t", CLUSTERED, family=family) == (set(), set())
    frame["t"] = np.where(site == 0, *marks)
    assert "a:t" in lone(frame, "y ~ a * t", CLUSTERED, family=family)[1]


def test_effects_comparisons_and_stored_predictions_leave_the_same_limits_out():
    frame = simulated(levels=30)
    frame["t"] = np.where(frame.g == "g0007", "yes", "no")
    small, large = (Model(spec_of(frame, x, errors=CLUSTERED)) for x in ("y ~ a", "y ~ a + t"))
    tables = {table.name: table for table in report_of(frame, large, "effects").find(Table)}
    effects = {field.key: field for field in tables["marginal_effects"].fields}
    assert np.isnan(effects["std_error"].cells).tolist() == [False, True]
    assert np.isfinite(effects["estimate"].cells).all() and effects["p_value"].absent == UNSEEN

    document = document_of(frame, small, large, Comparison())
    tables = Engine().report(request_of(document, "comparison")).find(Table)
    models = next(table for table in tables if table.name == "models")
    p_value = next(field for field in models.fields if field.key == "p_value").cells[1]
    assert isinstance(p_value, Absent) or np.isnan(p_value)

    stored = msgspec.json.encode(equation(fit_of(frame, "y ~ a + t", errors=CLUSTERED)))
    found = predict(msgspec.json.decode(stored, type=Equation), dataset_of(frame))
    assert (np.isnan(found.linear.errors) == (frame.t == "yes")).all()
    assert np.isfinite(found.means + found.new_row.errors).all()


def funnel(random):
    x = random.normal(size=ROWS)
    return x, x * random.normal(size=ROWS)


def clusters(random):
    return random.normal(size=(2, ROWS)) + random.normal(size=(2, ROWS // 10)).repeat(10, axis=1)


def serial(random):
    return lfilter([1], [1, -0.5], random.normal(size=(2, ROWS)))


@pytest.mark.parametrize(
    ("draw", "errors"), [(funnel, Errors("HC3")), (clusters, CLUSTERED), (serial, Errors("hac"))]
)
def test_limits_cover_95_in_100_where_the_classical_ones_do_not(draw, errors):
    random, covered = np.random.default_rng(1), []
    for _ in range(300):
        x, noise = draw(random)
        frame = pd.DataFrame({"x": x, "y": 2 * x + noise, "g": np.arange(ROWS) // 10})
        fits = (fit_of(frame, "y ~ x", errors=each) for each in (errors, Errors()))
        limits = (coefficients(fit).limits(0.95) for fit in fits)
        covered.append([low[1] < 2 < high[1] for low, high in limits])
    robust, classical = np.mean(covered, axis=0)
    assert robust == pytest.approx(0.95, abs=0.035)
    assert classical < 0.91


def test_default_lags_reach_earlier_times_when_many_rows_share_each():
    random, covered = np.random.default_rng(2), []
    for _ in range(150):
        x, noise = lfilter([1], [1, -0.6], random.normal(size=(2, 10, 200))).reshape(2, -1)
        frame = pd.DataFrame({"x": x, "y": 2 * x + noise, "week": np.arange(2000) % 200})
        both = (Errors("hac"), Errors("hac", lags=7))  # 7 is the rule's answer for 2,000 rows
        fits = (fit_of(frame, "y ~ x", errors=each, time="week") for each in both)
        limits = (coefficients(fit).limits(0.95) for fit in fits)
        covered.append([low[1] < 2 < high[1] for low, high in limits])
    by_times, by_rows = np.mean(covered, axis=0)
    assert by_times > 0.9 and by_rows < 0.87
    with pytest.raises(UserError, match="only 5 different times"):
        coefficients(fit_of(frame[frame.week < 5], "y ~ x", errors=Errors("hac"), time="week"))
