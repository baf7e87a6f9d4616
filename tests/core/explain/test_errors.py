"""Robust errors: that their limits cover the truth, and the notices where they cannot."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from core.models.inference.wald import coefficients
from core.models.spec import Errors
from core.options import Model
from core.report.blocks import Notice
from tests.modelling import fit_of, report_of, simulated, spec_of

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


def test_errors_that_rest_on_one_cluster_or_one_row_are_disowned():
    frame = simulated(levels=30)
    assert "“g” is both" in notices(frame, "y ~ a + g", CLUSTERED)["errors_too_small"]
    assert not notices(frame, "y ~ a + h", Errors("HC1"))
    frame.loc[6, "h"] = "lone"
    assert "row 7" in notices(frame, "y ~ a + h", Errors("HC1"))["errors_too_small"]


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
