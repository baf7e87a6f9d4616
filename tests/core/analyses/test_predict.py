import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from msgspec import structs

from core.analyses.predict import predictions
from core.data.reading import read_table
from core.data.source import ImportOptions
from core.data.steps import Compute, EditLevels, Filter, Rename
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.parser import parse_expression
from core.models.spec import Errors
from core.options import Model
from core.options.predict import PredictOptions
from core.project.document import Document, Recipe
from core.project.preparing import add_step
from core.project.storage import load_project, save_project
from core.report.blocks import Notice, Report, Text
from core.report.controls import Controls
from core.report.formatting import table_notes
from core.views import View
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, simulated, spec_of

LIMITS = ("prediction", "conf_low", "conf_high", "pred_low", "pred_high")
THEIRS = ["mean", "mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper"]


@pytest.fixture(scope="module")
def frame():
    frame = simulated(200)
    days = pd.to_timedelta(np.arange(200), "D")
    return frame.assign(cost=np.exp(frame.y / 4), day=pd.Timestamp("2024-01-01") + days)


def predicted(frame, formula, new, **options):
    blocks = predictions(fit_of(frame, formula, **options), dataset_of(new), 0.95)
    return Report("", list(blocks))


def numbers(table, prefix=""):
    return np.column_stack([table[prefix + key] for key in LIMITS])


def control(report, label):
    return next(c for row in report.find(Controls) for c in row.controls if c.label == label)


def notices(report):
    return {notice.code: notice.message for notice in report.find(Notice)}


def shown(document):
    request = Request.of(document, document.entries[0], View("predict", "Predict"))
    return Engine().report(request)


def with_model(document, model):
    return document.with_analysis(document.entries[0], model)


def test_limits_for_one_case_use_its_own_weight(frame):
    new = frame.head(4).assign(w=[0.5, 2, 9, 0])
    table = predicted(frame, "y ~ a + g", new, weights="w").table("predictions")
    oracle = smf.wls("y ~ a + g", frame, weights=frame.w).fit()
    expected = oracle.get_prediction(new[:3], weights=new.w[:3]).summary_frame()[THEIRS]
    assert numbers(table)[:3] == pytest.approx(expected.to_numpy())
    assert np.isnan(numbers(table)[3]).tolist() == [False] * 3 + [True] * 2
    assert "needs its weight “w”" in table_notes(table)[-1]
    assert list(table["column:g"]) == list(new.g)


def test_robust_errors_reach_the_limits_and_constant_spread_is_still_owned_up_to(frame):
    table = predicted(frame, "y ~ a", frame[:3], errors=Errors("HC1")).table("predictions")
    oracle = smf.ols("y ~ a", frame).fit(cov_type="HC1", use_t=True)
    expected = oracle.get_prediction(frame[:3]).summary_frame()[THEIRS]
    assert numbers(table) == pytest.approx(expected.to_numpy())
    assert "constant spread, whatever the standard errors" in table.notes[0]


@pytest.mark.parametrize(
    ("outcome", "back"),
    [
        ("log(cost)", np.exp),
        ("log10(cost)", lambda x: 10**x),
        ("log(cost + 2)", lambda x: np.exp(x) - 2),
        ("log1p(cost)", np.expm1),
        ("sqrt(cost)", lambda x: np.maximum(x, 0) ** 2),
        ("I(cost^-0.1)", lambda x: x[:, [0, 2, 1, 4, 3]] ** -10),
        ("I(1/(cost + 50))", lambda x: 1 / x[:, [0, 2, 1, 4, 3]] - 50),
    ],
)
def test_a_transformed_outcome_is_also_given_as_a_median(frame, outcome, back):
    table = predicted(frame, f"{outcome} ~ a + b", frame[:20]).table("predictions")
    assert numbers(table, "original_") == pytest.approx(back(numbers(table)))
    assert "gives the median, not the mean" in table.notes[0]


def test_the_mean_of_a_logged_outcome_is_duans(frame):
    table = predicted(frame, "log(cost) ~ a + b", frame[:5]).table("predictions")
    oracle = smf.ols("np.log(cost) ~ a + b", frame).fit()
    expected = np.exp(oracle.fittedvalues[:5]) * np.exp(oracle.resid).mean()
    assert table["original_mean"] == pytest.approx(expected.to_numpy())


def test_an_inverse_link_never_gives_a_negative_cost():
    x = np.linspace(0, 1, 60)
    frame = pd.DataFrame({"x": x, "y": np.random.default_rng(0).gamma(9, 1 / 9, 60) / (2 - x)})
    new = pd.DataFrame({"x": [0.5, 1.6, 9]})
    report = predicted(frame, "y ~ x", new, family="gamma", link="inverse")
    table = report.table("predictions")
    with pytest.warns(UserWarning, match="domain"):
        oracle = smf.glm("y ~ x", frame, family=sm.families.Gamma()).fit(tol=1e-13)
    assert table["prediction"][:2] == pytest.approx(oracle.predict(new[:2]).to_numpy(), rel=1e-6)
    assert table["conf_low"][1] < table["prediction"][1]
    assert np.isnan([table["conf_high"][1], table["prediction"][2]]).all()
    assert "row 3: the model gives a value" in notices(report)["not_predicted"]


def test_a_bad_row_costs_only_itself_and_says_why(frame):
    new = frame.head(4).astype({"a": object})
    new.loc[0, "g"], new.loc[1, "c"], new.loc[2, "a"] = "never", -1, "ten"
    table = predicted(frame, "y ~ a + log(c) + g", new).table("predictions")
    assert np.isfinite(table["prediction"]).tolist() == [False, False, False, True]
    for note, named in zip(table["note"], ("“g”", "log(c)", "“a”"), strict=False):
        assert named in note
    with pytest.raises(UserError, match="no column “c”"):
        predicted(frame, "y ~ a + c", frame[["a"]])


def test_extrapolation_is_noticed_in_dates_and_in_combinations(frame):
    assert not notices(predicted(frame, "y ~ a + b + day", frame))
    new = frame.head(3).copy()
    new.loc[1, "day"] = pd.Timestamp("2030-01-01")
    new.loc[2, ["a", "b"]] = frame.a.max(), frame.b.min()
    report = predicted(frame, "y ~ a + b + day", new)
    message = notices(report)["extrapolation"]
    assert (
        "row 2, “day” lies outside the range that was fitted (2024-01-01 to 2024-07-18)" in message
    )
    assert "row 3, each value is within its range" in message
    notes = ["", "Outside the range of day", "Unusual combination"]
    assert list(report.table("predictions")["note"]) == notes


def test_a_separated_level_has_no_prediction(frame):
    frame = frame.assign(event=1.0 * ((frame.y > frame.y.median()) & (frame.h != "h0")))
    table = predicted(frame, "event ~ a + h", frame, family="binomial").table("predictions")
    rest = (frame.h != "h0").to_numpy()
    expected = smf.logit("event ~ a + h", frame[rest]).fit(disp=0).predict()
    assert table["prediction"][rest] == pytest.approx(expected)
    assert np.isnan(table["prediction"][~rest]).all()
    assert "separation" in table["note"][~rest][0]


def test_prediction_intervals_cover_95_in_100():
    random, covered = np.random.default_rng(2), []
    for _ in range(150):
        x, w = random.uniform(0, 3, 45), random.uniform(0.2, 5, 45)
        y = np.exp(1 + x + random.normal(size=45) / np.sqrt(w))
        rows = pd.DataFrame({"x": x, "w": w, "y": y})
        table = predicted(rows[:15], "log(y) ~ x", rows[15:], weights="w").table("predictions")
        covered.append(
            (table["original_pred_low"] < y[15:]) & (y[15:] < table["original_pred_high"])
        )
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)


def test_typed_cases_start_typical_and_stand_side_by_side(frame):
    def after(model):
        return report_of(frame, model, "predict")

    report = after("y ~ a + h + day")
    assert float(control(report, "a").value) == pytest.approx(frame.a.median(), abs=0.05)
    assert control(report, "h").value == frame.h.mode()[0]
    assert control(report, "day").value == "2024-04-09"
    report = after(control(report, "a").entered("12.5"))
    report = after(control(report, "Add a case").action)
    report = after(control(report, "h").chosen("h1"))
    report = after(control(report, "day").entered("2024-02-01"))
    oracle = smf.ols("y ~ a + h + t", frame.assign(t=np.arange(200))).fit()
    new = pd.DataFrame({"a": 12.5, "h": [frame.h.mode()[0], "h1"], "t": [99, 31]})
    expected = oracle.get_prediction(new).summary_frame()[THEIRS].to_numpy()
    assert numbers(report.table("cases")) == pytest.approx(expected)
    assert "For case 2, the mean of y is" in report.find(Text)[0].text
    for name, text in (("a", "tall"), ("a", "inf"), ("day", "soon")):
        with pytest.raises(UserError, match=f"“{name}” needs a"):
            control(report, name).entered(text)
    report = after(control(report, "Remove this case").action)
    assert numbers(report.table("cases")) == pytest.approx(expected[:1])


def test_a_model_without_predictors_predicts_its_mean(frame):
    table = report_of(frame, "y ~ 1", "predict").table("cases")
    assert table["prediction"] == pytest.approx([frame.y.mean()])


@pytest.fixture
def document(frame, tmp_path):
    frame.to_csv(tmp_path / "old.csv", index=False)
    source = read_table(tmp_path / "old.csv", ImportOptions(missing=("-999",)))
    steps = (
        Rename("a", "age"),
        Compute(name="z", expression=parse_expression("scale(c)", ["c"])),
        Filter(parse_expression("b > 3", ["b"])),
    )
    spec = spec_of(["y", "age", "z", "h"], "y ~ age + z + h")
    return Document(Recipe(source, steps)).adding(Model(spec))


def opening(document, path):
    deferred = control(shown(document), "Predict for a file…").chosen(str(path))
    return with_model(document, deferred.make())


def test_a_typed_case_follows_a_renamed_column_and_level(document):
    document = with_model(document, control(shown(document), "h").chosen("h1"))
    document = with_model(document, control(shown(document), "age").entered("8"))
    before = numbers(shown(document).table("cases"))
    document = add_step(document, EditLevels("h", merges=(("middle", ("h1",)),)))
    document = add_step(document, Rename("age", "years"))
    assert control(shown(document), "h").value == "middle"
    assert numbers(shown(document).table("cases")) == pytest.approx(before)


def test_a_file_is_prepared_like_the_data_and_outlives_its_original(frame, document, tmp_path):
    new, path = frame[["a", "c", "h"]].head(6).copy(), tmp_path / "new.csv"
    new.loc[5, "a"] = -999
    new.to_csv(path, index=False)
    document = opening(document, path)
    expected = smf.ols("y ~ a + c + h", frame[frame.b > 3]).fit().get_prediction(new[:5])
    table = shown(document).table("predictions")
    assert numbers(table)[:5] == pytest.approx(expected.summary_frame()[THEIRS].to_numpy())
    assert table["note"][5] == "“age” has no usable value"

    new[:2].to_csv(path, index=False)
    assert shown(document).table("predictions").row_count == 6
    again = control(shown(document), "Read it again").action
    assert shown(with_model(document, again.make())).table("predictions").row_count == 2

    path.unlink()
    save_project(document, tmp_path / "work.fitbench")
    reopened = shown(load_project(tmp_path / "work.fitbench")).table("predictions")
    np.testing.assert_array_equal(numbers(reopened), numbers(table))
    with pytest.raises(UserError, match=r"new\.csv"):
        again.make()


def test_a_file_that_does_not_fit_names_the_column_and_leaves_a_way_out(frame, document, tmp_path):
    frame[["a", "h"]].to_csv(tmp_path / "new.csv", index=False)
    document = opening(document, tmp_path / "new.csv")
    report = shown(document)
    assert "no column named “c”" in notices(report)["not_predicted"]
    assert shown(with_model(document, control(report, "Type values instead").action)).table("cases")


def test_a_damaged_copy_of_the_file_is_refused_in_words(frame, document, tmp_path):
    frame.to_csv(tmp_path / "new.csv", index=False)
    model = opening(document, tmp_path / "new.csv").entries[0].analysis
    copy = structs.replace(model.predict.file, cells=b"not Parquet")
    model = structs.replace(model, predict=PredictOptions(file=copy))
    assert "damaged" in notices(shown(with_model(document, model)))["not_predicted"]


def test_a_stray_word_costs_one_row_even_before_a_computed_column(document, tmp_path):
    (tmp_path / "new.csv").write_text("a,c,h\n10,1.5,h0\n10,lots,h0\n10,little,h0\n")
    table = shown(opening(document, tmp_path / "new.csv")).table("predictions")
    assert np.isfinite(table["prediction"]).tolist() == [True, False, False]


@pytest.mark.parametrize("first_day", ["25/03/2024", "2024-03-25"])
def test_doubt_in_a_short_file_is_settled_as_for_the_data_or_by_a_button(first_day, tmp_path):
    days = pd.date_range("2024-03-25", periods=5, freq="9D")
    written = days.strftime("%d/%m/%Y" if "/" in first_day else "%Y-%m-%d")
    old = pd.DataFrame({"y": [1, 2, 4, 3, 7], "d": written, "x": [1.5, 2.25, 3.5, 1.1, 1.7]})
    old.to_csv(tmp_path / "old.csv", sep=";", decimal=",", index=False)
    (tmp_path / "new.csv").write_text("d;x\n01/04/2024;1,250\n02/04/2024;2,500\n")
    document = Document(Recipe(read_table(tmp_path / "old.csv")))
    document = opening(document.adding(Model(spec_of(old, "y ~ d + x"))), tmp_path / "new.csv")
    doubts = [notice for notice in shown(document).find(Notice) if notice.code == "ambiguous_dates"]
    assert len(doubts) == ("-" in first_day)
    for doubt in doubts:
        document = with_model(document, doubt.remedies[0].action.make())
    table = shown(document).table("predictions")
    assert list(table["column:d"]) == ["2024-04-01", "2024-04-02"]
    assert list(table["column:x"]) == [1.25, 2.5]
