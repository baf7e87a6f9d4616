import numpy as np
import pytest
from scipy import stats

from core.explain.worked import how_it_was_computed, worked_ranks, worked_tau
from core.report.blocks import Report, Table


def test_every_step_agrees_with_scipy():
    rng = np.random.default_rng(1)
    x = rng.normal(50, 5, 40)
    y = 3 - x + rng.normal(0, 4, 40)
    report = Report("", [how_it_was_computed(x, y, "dose", "pain", np.arange(40) + 5)])
    line = stats.linregress(x, y)
    assert report.table("worked_steps")["value"] == pytest.approx(
        [
            *(x.mean(), y.mean(), x.std(ddof=1), y.std(ddof=1), np.cov(x, y)[0, 1]),
            *(line.rvalue, line.slope / line.stderr, line.slope, line.intercept),
        ]
    )
    assert report.table("worked_rows")["row"][0] == "6"


@pytest.mark.parametrize(("y", "shortcut"), [([2, 1, 5, 3, 6, 4], 1), ([1, 1, 5, 3, 5, 4], 0)])
def test_ranks_use_the_shortcut_only_without_ties(y, shortcut):
    x = np.arange(1.0, 7)
    table = Report("", worked_ranks(x, stats.rankdata(y), "a", "b")).table("worked_rho")
    assert table["value"][0] == pytest.approx(stats.spearmanr(x, y).statistic)
    assert table["formula"][0].count("6 × Σd²") == shortcut


def test_a_constant_column_has_nothing_to_work_through():
    section = how_it_was_computed(np.ones(5), np.arange(5.0), "a", "b")
    assert not Report("", [section]).find(Table)


def test_tau_is_spelt_out_in_pairs_of_rows():
    # Of the 6 pairs, 4 agree, 1 disagrees and 1 is tied in x.
    x, y = np.array([1.0, 1, 2, 3]), np.array([1.0, 2, 4, 3])
    table = Report("", worked_tau(x, y, stats.kendalltau(x, y).statistic)).table("worked_tau")
    assert table["numbers"][0] == "3 / √(5 × 6)"
