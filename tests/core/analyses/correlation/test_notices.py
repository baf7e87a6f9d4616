import numpy as np
import pytest
from scipy import stats

from core.formula.syntax import Name, Number, call
from core.report.figures import Figure
from tests.core.analyses.correlation.reports import control, report_of
from tests.wording import notices

# F. J. Anscombe, "Graphs in statistical analysis", The American Statistician 27 (1973).
X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    {"x": X, "y": [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]},
    {"x": X, "y": [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]},
    {"x": X, "y": [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]},
    {
        "x": [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        "y": [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    },
]


def test_anscombes_sets_share_a_number_and_nothing_else():
    reports = [report_of(columns) for columns in ANSCOMBE]
    for report in reports:
        assert report.table("correlations")["estimate"][0] == pytest.approx(0.816, abs=1e-3)
    codes = [list(notices(report)) for report in reports]
    assert codes == [[], ["curvature"], ["row_masks"], ["row_carries"]]
    assert "Without row 3, r goes from 0.816 to 1.000" in notices(reports[2])["row_masks"].message
    assert np.flatnonzero(control(reports[3], "Select row 8").action.rows).tolist() == [7]
    plots = [report.find(Figure)[0] for report in reports]
    assert [plot.marks[0].labelled for plot in plots] == [[], [], [2], [7]]
    assert ["see warning" in plot.title for plot in plots] == [False, True, True, True]
    spec = control(reports[1], "Fit a curve").action.analysis.spec
    assert spec.outcome == Name("y")
    assert spec.main.terms == ((call("poly", Name("x"), Number(2)),),)


def test_a_lone_row_is_named_by_its_number_in_the_table():
    columns = {name: [np.nan, *values] for name, values in ANSCOMBE[3].items()}
    selected = control(report_of(columns), "Select row 9").action.rows
    assert selected.tolist() == [row == 8 for row in range(12)]


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
@pytest.mark.parametrize("pair", [("x", "y"), ("y", "x")])
def test_a_u_shape_is_found_either_way_up(method, pair):
    x, noise = np.random.default_rng(1).normal(size=(2, 300))
    report = report_of({"x": x, "y": x**2 + noise / 2}, method=method, pair=pair)
    assert notices(report)["curvature"].message.startswith("A curve in x ")


def test_spearman_mends_a_steady_curve():
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 5, 200)
    columns = {"x": x, "y": np.exp(x + rng.normal(0, 0.1, 200))}
    assert not notices(report_of(columns, control(report_of(columns), "Use Spearman").action))


def test_a_cluster_of_outliers_makes_the_methods_disagree():
    x, y = np.random.default_rng(3).normal(size=(2, 2000))
    x[:5], y[:5] = x[:5] + 12, y[:5] + 12
    found = notices(report_of({"x": x, "y": y}))
    assert "methods_disagree" in found
    assert "curvature" not in found


def test_skewed_data_put_the_limits_in_doubt_only_while_they_are_wide():
    x, noise = np.random.default_rng(4).exponential(size=(2, 200_000))
    few = notices(report_of({"x": x[:400], "y": x[:400] + 2 * noise[:400]}))
    assert "is strongly skewed" in few["non_normal"].message
    assert not notices(report_of({"x": x, "y": x + 2 * noise}))


def test_a_reversal_within_groups_is_named_and_controlled_for():
    rng = np.random.default_rng(5)
    site = np.repeat([0, 1, 2], 60)
    x = rng.normal(size=180) + 2 * site
    columns = {"x": x, "y": 4 * site - x + rng.normal(size=180), "site": np.array([*"abc"])[site]}
    report = report_of(columns, group="site")
    assert report.table("correlations")["estimate"][0] > 0
    assert report.table("correlations_by_group")["estimate"][1] == pytest.approx(
        stats.pearsonr(x[60:120], columns["y"][60:120]).statistic
    )
    mended = report_of(columns, control(report, "Control for site").action)
    assert mended.table("correlations")["estimate"][0] < -0.5
    assert "sign_reversal" not in notices(mended)


def test_one_contrary_group_is_named():
    x, noise = np.random.default_rng(6).normal(size=(2, 400))
    arm = np.repeat([1.0, 2, 3, 4], 100)
    report = report_of({"x": x, "y": np.where(arm == 3, -x, x) + noise, "arm": arm}, group="arm")
    assert "where arm is 3 " in notices(report)["sign_reversal"].message


def test_a_fault_in_a_pair_that_is_not_on_show_is_pointed_out():
    columns = {**ANSCOMBE[1], "twin": np.array(X) + np.cos(np.arange(11)) / 9}
    report = report_of(columns, columns=("x", "y", "twin"))
    assert "curvature" not in notices(report)
    assert "curvature" in notices(report_of(columns, control(report, "Show x with y").action))


@pytest.mark.parametrize("n", [12, 50, 500])
def test_normal_data_seldom_raise_any_alarm(n):
    rng, alarms = np.random.default_rng(n), 0
    for repeat in range(150):
        x, y = rng.normal(size=(2, n)) + repeat % 3 * rng.normal(size=n)
        alarms += bool(notices(report_of({"x": x, "y": y, "g": np.arange(n) % 2}, group="g")))
    assert alarms <= 0.05 * 150


def test_checking_many_pairs_does_not_multiply_the_alarms():
    rng, names = np.random.default_rng(8), tuple("abcdefg")
    tables = rng.normal(size=(60, 7, 40)) + rng.normal(size=(60, 1, 40))
    reports = [report_of(dict(zip(names, table, strict=True)), columns=names) for table in tables]
    assert sum("other_pairs" in notices(report) for report in reports) <= 0.05 * 60


def test_a_million_rows_with_a_slight_bend_and_long_tails_raise_no_alarm():
    x, noise = np.random.default_rng(7).standard_t(8, size=(2, 1_000_000))
    assert not notices(report_of({"x": x, "y": x + 0.03 * x**2 + noise}))
