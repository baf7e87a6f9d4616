import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import json

from core.analyses.comparison.lineup import _refitted
from core.analyses.diagnostics.without import with_and_without
from core.analyses.predict.table import predictions
from core.data.dataset import Dataset, Omission
from core.errors import UserError
from core.models.fitting import fit_model
from core.models.penalised.refits import tuning_of
from core.models.predicting.columns import conformed, needed_columns
from core.models.predicting.equation import Equation, equation
from core.models.predicting.prediction import predict
from core.models.spec import Errors, Folds, Penalty
from core.options import Model
from core.options.validation import ValidationOptions
from core.report.blocks import Notice
from core.report.controls import Button
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, simulated, spec_of


def gappy(rows=200, seed=0, columns=("y", "a", "c", "g")):
    frame, random = simulated(rows, seed), np.random.default_rng(seed + 1)
    for name in columns:
        frame.loc[random.random(rows) < 0.15, name] = np.nan
    return frame


def by_pandas(training, frame):
    values = {name: training[name].median() for name in "abc"} | {"g": training.g.mode()[0]}
    marks = {f"no_{name}": frame[name].isna() * 1.0 for name in "acg"}
    return frame.assign(**marks).fillna(values)


def notices(blocks):
    return {block.code: block for block in blocks if isinstance(block, Notice)}


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), marked=st.booleans())
def test_fit_and_predictions_agree_with_pandas_and_statsmodels(seed, marked):
    frame, new = gappy(seed=seed), gappy(30, seed + 5, "abcg")
    used = frame.dropna(subset="y")
    formula = "y ~ a * b + np.log(c) + g" + " + no_a + no_c + no_g" * marked
    expected = smf.ols(formula, by_pandas(used, used)).fit()
    fit = fit_of(frame, "y ~ a * b + log(c) + g", missing="indicators" if marked else "median")
    assert (fit.n, fit.deviance) == (len(used), pytest.approx(expected.ssr))

    wanted, data = expected.get_prediction(by_pandas(used, new)), dataset_of(new)
    frozen = json.decode(json.encode(equation(fit)), type=Equation)
    for found in (predict(fit, data), predict(frozen, data), predict(fit, conformed(fit, data))):
        assert found.linear.values == pytest.approx(wanted.predicted_mean)
        assert found.linear.errors == pytest.approx(wanted.se_mean)
    assert needed_columns(frozen) == ("a", "b", "c", "g")


def test_rows_that_are_not_in_use_teach_nothing():
    frame, hidden = gappy(), np.arange(200) % 3 == 0
    changed = frame.assign(a=frame.a.mask(hidden, 1e6), g=frame.g.mask(hidden, "g0003"))
    spec = spec_of(frame, "y ~ a + g", missing="indicators")
    first, second = (
        fit_model(Dataset(dataset_of(each).columns, (Omission("held", hidden),)), spec)
        for each in (frame, changed)
    )
    assert first.design.blueprint == second.design.blueprint
    assert first.design.blueprint.fills[0].value == frame[~hidden].dropna(subset="y").a.median()


@pytest.mark.parametrize(
    "role", [{"weights": "c"}, {"errors": Errors("cluster", "g")}, {"time": "c"}]
)
def test_a_column_with_another_role_still_drops_its_rows(role):
    frame, name = gappy(), "g" if "errors" in role else "c"
    fit = fit_of(frame, "y ~ a + c + g", missing="median", **role)
    assert fit.n == len(frame.dropna(subset=["y", name]))


def test_only_columns_with_gaps_are_copied():
    frame = gappy()
    data = dataset_of(frame)
    design = fit_model(data, spec_of(frame, "y ~ a + b", missing="median")).design
    assert design.data["b"] is data["b"]
    assert data["a"].missing().sum() == frame.a.isna().sum()


def test_dates_get_their_median_and_numbered_levels_their_commonest():
    days = pd.to_datetime(["2024-01-01", "2024-01-03", None, "2024-01-09", "2024-01-05", None] * 2)
    frame = pd.DataFrame({"y": np.arange(12.0) ** 2, "day": days})
    frame["k"] = [1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, np.nan]
    model = Model(spec_of(frame, "y ~ day + factor(k)", missing="median"))
    assert report_of(frame, model).table("filled")["text"] == ["2024-01-04", "1"]


def test_columns_that_are_missing_together_share_an_indicator():
    frame = gappy(columns="a")
    frame["b"] = frame.b.mask(frame.a.isna())
    fit = fit_of(frame, "y ~ a + b", missing="indicators")
    assert [p.label for p in fit.parameters] == ["Intercept", "a", "b", "a missing: yes"]


def test_a_new_file_need_not_hold_the_commonest_level():
    frame = gappy()
    fit = fit_of(frame, "y ~ g", missing="median")
    used = frame.dropna(subset="y")
    level = used.g.mode()[0]
    other = next(each for each in used.g.dropna() if each != level)
    found = list(predictions(fit, dataset_of(pd.DataFrame({"g": [None, other]})), 0.95))
    assert found[-1]["prediction"][0] == pytest.approx(used.y[used.g.fillna(level) == level].mean())
    assert f"“g” with {level} in 1 row" in notices(found)["values_filled"].message


def test_a_predictor_with_no_values_is_refused():
    frame = gappy()
    with pytest.raises(UserError, match="“b” has no values"):
        fit_of(frame.assign(b=frame.b.where(frame.y.isna())), "y ~ a + b", missing="median")


def test_the_notice_offers_filling_and_the_results_say_what_was_done():
    frame = gappy()
    (button,) = notices(report_of(frame, "y ~ a + b").blocks)["rows_dropped"].remedies
    report, used = report_of(frame, Model(button.action)), frame.dropna(subset="y")
    said = notices(report.blocks)
    assert f"median ({used.a.median():.6g}) in {used.a.isna().sum()} rows" in (
        said["values_filled"].message
    )
    assert not said["rows_dropped"].remedies
    assert "leave out the uncertainty" in report.table("coefficients").notes[0]


def test_refits_on_fewer_rows_learn_afresh():
    frame, rows = gappy(columns="a"), np.arange(200) < 120
    again = _refitted(fit_of(frame, "y ~ a", missing="indicators"), rows)
    expected = smf.ols("y ~ a + no_a", by_pandas(frame[rows], frame[rows])).fit()
    assert again.estimates == pytest.approx(expected.params.to_numpy())


def test_each_tuning_fold_has_its_own_medians():
    frame = gappy(60, columns="a").assign(fold=np.arange(60) % 2)
    frame["a"] += 5 * frame.fold
    options = {"penalty": Penalty(), "folds": Folds("column", column="fold")}
    found, errors = tuning_of(fit_of(frame, "y ~ a", missing="median", **options)), []
    for fold in (0, 1):
        own = by_pandas(frame[frame.fold != fold], frame)
        train, test = own[own.fold != fold], own[own.fold == fold]
        spread = train.a.std(ddof=0)
        slope = train.a.cov(train.y, ddof=0) / spread
        slope = np.sign(slope) * max(abs(slope) - found.strengths[-1], 0) / spread
        errors.append(((test.y - train.y.mean() - slope * (test.a - train.a.mean())) ** 2).mean())
    assert found.errors[-1] == pytest.approx(np.mean(errors), rel=1e-5)


def test_leaving_out_the_only_gap_leaves_out_its_indicator():
    frame = simulated(50)
    frame.loc[3, "a"] = np.nan
    spec = spec_of(frame, "y ~ a", missing="indicators")
    report = with_and_without(dataset_of(frame), spec, np.arange(50) == 3, fit_model)
    assert np.isnan(report.table("with_and_without")["without"]).tolist() == [False, False, True]


@pytest.mark.parametrize(
    "options", [{}, {"family": "binomial"}, {"penalty": Penalty(), "folds": Folds(count=2)}]
)
def test_every_tab_works_and_no_button_names_an_indicator(options):
    frame = gappy(columns="acg")
    frame["y"] = frame.y > frame.y.median() if "family" in options else frame.y
    model = Model(
        spec_of(frame, "y ~ a * h + c + g", missing="indicators", **options),
        validation=ValidationOptions(wanted=True, by="h"),
    )
    for view in views_of(model):
        report = report_of(frame, model, view.name)
        assert report.blocks
        buttons: list[Button] = [b for notice in report.find(Notice) for b in notice.remedies]
        assert "a missing" not in repr([button.action for button in buttons])
