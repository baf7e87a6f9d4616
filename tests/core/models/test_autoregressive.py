import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from core.errors import UserError
from core.models.autoregressive.autocorrelation import memory_after, memory_before
from core.models.autoregressive.inference import rho_limits, sigma
from core.models.autoregressive.wording import step_in_words
from core.models.inference.hypotheses import term_tests
from core.models.inference.measures import criteria
from core.models.inference.wald import coefficients
from core.models.residuals import pearson_residuals
from core.options import Model
from core.report.blocks import Notice
from tests.modelling import fit_of, report_of, spec_of

FOLDER = Path(__file__).parents[2] / "data" / "r"
FRAME = pd.read_csv(FOLDER / "autoregressive.csv")
CASES = json.loads((FOLDER / "autoregressive.json").read_text())


def serial(frame, formula, time="t", **options):
    return fit_of(frame, formula, ar1=True, time=time, **options)


def notices(frame, formula, view="results", **options):
    model = Model(spec_of(frame, formula, **{"ar1": True, "time": "t", **options}))
    report = report_of(frame, model, f"{view}.autoregressive")
    return {notice.code: notice for notice in report.find(Notice)}


def drifting(random, rows, rho):
    values = random.normal(size=rows)
    for row in range(1, rows):
        values[row] += rho * values[row - 1]
    return values


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_nlme_in_any_order_of_rows(name):
    case, shuffled = CASES[name], FRAME.sample(frac=1, random_state=1)
    fit = serial(shuffled, case["formula"], case["time"], series=case["series"])
    assert fit.rho == approx(case["rho"], abs=2e-5)
    assert rho_limits(fit, 0.95) == approx(case["limits"], abs=2e-3)
    assert sigma(fit) == approx(case["sigma"], rel=3e-4)
    assert criteria(fit) == approx((case["log_likelihood"], case["aic"], case["bic"]), rel=1e-8)
    assert fit.estimates == approx(case["estimates"], rel=1e-3, abs=1e-5)
    assert coefficients(fit).errors == approx(case["errors"], rel=1e-3)
    tests = [test.statistic for test in term_tests(fit)]
    assert tests == approx(case["f"][-len(tests) :], rel=1e-3)
    new = pearson_residuals(fit)[fit.timeline.order[:60]] / sigma(fit)
    assert new == approx(case["residuals"], abs=1e-3)


def test_autocorrelations_and_ljung_box_agree_with_r():
    fit, expected = serial(FRAME, "y ~ x + z + g"), CASES["plain"]["acf"]
    assert memory_before(fit).correlations == approx(expected["before"], abs=1e-8)
    assert memory_after(fit).correlations == approx(expected["after"], abs=1e-4)
    assert memory_after(fit).ljung_box(1)[2] == approx(expected["p"], rel=1e-3)


def test_autocorrelations_count_steps_across_gaps_and_stay_within_a_series():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": drifting(random, 60_000, 0.5), "at": np.arange(60_000)})
    frame = frame.assign(t=frame["at"] % 500, s=frame["at"] // 500).sample(45_000, random_state=0)
    found = memory_before(serial(frame, "y ~ 1", series="s"))
    for lag in (1, 2, 30):
        both = frame.merge(frame.assign(t=frame.t + lag), on=["s", "t"])[["y_x", "y_y"]]
        products = (both - frame.y.mean()).prod(axis=1)
        assert found.pairs[lag - 1] == len(both)
        expected = products.sum() / (len(both) + lag) / frame.y.var(ddof=0)
        assert found.correlations[lag - 1] == approx(expected)


@pytest.mark.parametrize("seed", range(25))
def test_no_rho_has_a_higher_likelihood_by_brute_force(seed):
    random = np.random.default_rng(seed)
    y, x = drifting(random, 60, random.uniform(-0.95, 1)), drifting(random, 60, 0.8)
    frame = pd.DataFrame({"y": y + x, "x": x, "t": np.arange(60) % 30, "s": np.arange(60) // 30})
    frame["x"] = frame.y.shift() if seed % 3 == 0 else x
    frame = frame.dropna().sample(random.integers(35, 59), random_state=seed)
    design, t, s = np.c_[np.ones(len(frame)), frame.x], frame.t.to_numpy(), frame.s.to_numpy()

    def likelihood(rho):
        root = np.linalg.cholesky(rho ** abs(t - t[:, None]) * (s == s[:, None]))
        squares = np.linalg.lstsq(np.linalg.solve(root, design), np.linalg.solve(root, frame.y))[1]
        rows = len(t)
        return (
            -rows / 2 * np.log(2 * np.pi * np.e * squares[0] / rows) - np.log(root.diagonal()).sum()
        )

    fit = serial(frame, "y ~ x", series="s")
    assert criteria(fit).log_likelihood == approx(likelihood(fit.rho))
    assert criteria(fit).log_likelihood >= max(map(likelihood, np.linspace(-0.99, 0.99, 67)))


def test_scale_offsets_and_redundant_columns_change_nothing():
    frame = FRAME.assign(big=FRAME.x * 1e6 + 1e12, twice=2 * FRAME.z, far=FRAME.y + 1e8 + FRAME.t)
    fit, plain = serial(frame, "far ~ big + z + twice + offset(t)"), serial(frame, "y ~ x + z")
    assert fit.rho == approx(plain.rho, rel=1e-7)
    assert fit.estimates[1:] * [1e6, 1, 1] == approx([*plain.estimates[1:], np.nan], nan_ok=True)


def test_a_long_series_gives_the_same_sorted_or_shuffled():
    random = np.random.default_rng(0)
    x, errors = drifting(random, 70_000, 0.5), drifting(random, 70_000, 0.8)
    frame = pd.DataFrame({"y": x + errors, "x": x, "t": np.arange(70_000)})
    one, other = (serial(each, "y ~ x") for each in (frame, frame.sample(frac=1, random_state=0)))
    assert one.rho == approx(0.8, abs=0.01)
    assert (one.deviance, *one.estimates) == approx((other.deviance, *other.estimates), rel=1e-8)
    assert not {"linearity", "independence"} & {
        code
        for code, notice in notices(frame, "y ~ x", "diagnostics").items()
        if notice.severity != "good"
    }


def test_without_a_time_a_dropped_row_still_leaves_a_gap():
    assert serial(FRAME, "y ~ x + holey", None).rho == approx(CASES["gaps"]["rho"], abs=2e-5)
    mixed_up = FRAME.sort_values(["week", "shop"])
    fit = serial(mixed_up, "zigzag ~ x + holey", None, series="shop")
    assert fit.rho == approx(CASES["negative"]["rho"], abs=2e-5)


@pytest.mark.parametrize(
    ("frequency", "step"),
    {
        "15min": "15 minutes", "h": "1 hour", "D": "1 day", "B": "1 weekday", "W": "1 week",
        "4W": "4 weeks", "MS": "1 month", "ME": "1 month", "BME": "1 month", "QE": "1 quarter",
        "6MS": "2 quarters", "YS": "1 year",
    }.items(),
)  # fmt: skip
def test_dates_step_by_the_calendar(frequency, step):
    frame = FRAME.assign(date=pd.date_range("1800-01-01", periods=300, freq=frequency))
    fit = serial(frame, "y ~ x + holey", "date")
    assert step_in_words(fit) == step
    assert fit.rho == approx(CASES["gaps"]["rho"], abs=2e-5)


def test_months_written_as_rounded_years_are_even():
    fit = serial(FRAME.assign(t=(1990 + FRAME.t / 12).round(2)), "y ~ x + holey")
    assert fit.rho == approx(CASES["gaps"]["rho"], abs=2e-5)


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (FRAME, {"time": "week"}, "“week” repeats a time in rows 1, 2"),
        (FRAME, {"time": "week", "series": "g"}, "within one “g”"),
        (FRAME, {"series": "t"}, "has a single row"),
        (FRAME, {"time": "many"}, "“many” holds labels"),
        (FRAME[:4], {}, "need at least 5 rows"),
        (FRAME.assign(y=2 * FRAME.x), {}, "exactly"),
        (FRAME.assign(y=FRAME.x + (FRAME.shop == "a")), {"series": "shop"}, "rho has no estimate"),
    ],
)
def test_bad_input_is_named(frame, options, words):
    with pytest.raises(UserError, match=words):
        serial(frame, "y ~ x", **options)


def test_gaps_uneven_times_and_wandering_are_named():
    assert not notices(FRAME, "y ~ x + z")
    assert (
        "rows 5, 54, 122 and 201; the longest spans 5"
        in notices(FRAME, "y ~ holey")["gaps"].message
    )
    assert "uneven_times" in notices(FRAME, "y ~ x", time="moment")
    assert notices(FRAME, "walk ~ x")["near_unit_root"].remedies
    assert "Lag or Difference" in notices(FRAME, "walk ~ x + g")["near_unit_root"].message


def test_the_verdicts_find_what_was_planted_and_nothing_else():
    def warnings(frame):
        found = notices(frame, "y ~ x + z + g", "diagnostics").values()
        return {each.code for each in found if each.severity == "warning"} - {"headline"}

    assert not warnings(FRAME)
    assert warnings(FRAME.assign(y=FRAME.y + 2 * (FRAME.t % 12 == 0))) == {"independence"}
    assert warnings(FRAME.assign(y=FRAME.y + 0.4 * (FRAME.x - 5) ** 2)) == {"linearity"}
