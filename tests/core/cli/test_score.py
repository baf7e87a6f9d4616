"""Freezing and scoring from the command line, against statsmodels, scikit-learn and pandas."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Lasso
from sklearn.metrics import roc_auc_score
from statsmodels.formula.api import glm, logit, ols

from core.cli import main
from core.project.storage import load_project, save_project


def people(seed, rows=400):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"id": [f"P{seed}-{row}" for row in range(rows)]})
    frame["x"], frame["z"] = random.normal(size=(2, rows))
    frame["g"] = random.choice(["a", "b", "c"], rows)
    frame["hours"] = random.uniform(1, 3, rows)
    signal = frame.x + 0.5 * (frame.g == "b")
    frame["y"] = np.exp(signal + random.normal(size=rows))
    frame["count"] = random.poisson(frame.hours * np.exp(signal / 2))
    frame["ill"] = np.where(random.logistic(size=rows) < signal, "yes", "no")
    frame["called"] = random.choice(["yes", "no"], rows)
    return frame


OLD, NEW = people(1), people(2, 300)


@pytest.fixture
def project(tmp_path):
    return tmp_path / "model.fitbench"


@pytest.fixture
def freeze(tmp_path, project, capsys):
    def run(*arguments, frame=OLD):
        frame.to_csv(tmp_path / "old.csv", index=False)
        assert main(["fit", str(tmp_path / "old.csv"), *arguments, "--save", str(project)]) == 0
        capsys.readouterr()

    return run


@pytest.fixture
def score(tmp_path, project, capsys):
    def run(frame, *arguments, status=0):
        frame.to_csv(tmp_path / "new.csv", index=False)
        words = ["score", str(project), str(tmp_path / "new.csv"), "--format", "json", *arguments]
        code, printed = main(words), capsys.readouterr()
        assert code == status, printed.err
        if status:
            return printed.err
        found = json.loads(printed.out)
        tables = {name: pd.DataFrame(rows) for name, rows in found["tables"].items()}
        return tables | {notice["code"]: notice["message"] for notice in found["notices"]}

    return run


def test_a_linear_model_keeps_its_knots_limits_and_way_back(freeze, score):
    freeze("log(y) ~ poly(x, 2) + scale(z) * g", "--se", "HC3")
    found = score(NEW)
    peer = ols("np.log(y) ~ x + I(x**2) + z * g", OLD).fit(cov_type="HC3", use_t=True)
    expected, table = peer.get_prediction(NEW).summary_frame(), found["predictions"]
    np.testing.assert_allclose(table.prediction, expected["mean"])
    np.testing.assert_allclose(table.conf_low, expected.mean_ci_lower)
    np.testing.assert_allclose(table.pred_high, expected.obs_ci_upper)
    np.testing.assert_allclose(table.original_prediction, np.exp(expected["mean"]))
    assert table["column:id"].tolist() == NEW.id.tolist()
    errors = np.log(NEW.y) - expected["mean"]
    assert found["errors"].rmse[0] == pytest.approx(np.sqrt((errors**2).mean()))
    assert "stable" in found


def test_a_rate_takes_the_new_rows_exposure(freeze, score):
    freeze("count ~ x + g", "--family", "poisson", "--exposure", "hours")
    peer = glm("count ~ x + g", OLD, family=sm.families.Poisson(), exposure=OLD.hours).fit()
    expected = peer.predict(NEW, exposure=NEW.hours)
    np.testing.assert_allclose(score(NEW)["predictions"].prediction, expected, rtol=1e-7)


def test_a_lasso_fills_gaps_with_the_training_median_and_has_no_limits(freeze, score):
    old, new = (frame.assign(x=frame.x.mask(frame.index % 7 == 0)) for frame in (OLD, NEW))
    new["x"] += 3
    freeze("y ~ x + z", "--penalty", "lasso", "--lambda", "0.05", "--missing", "median", frame=old)
    before, after = (frame[["x", "z"]].fillna(old.x.median()) for frame in (old, new))
    mean, spread = before.mean(), before.std(ddof=0)
    peer = Lasso(0.05, tol=1e-12).fit((before - mean) / spread, old.y)
    found = score(new)
    expected = peer.predict((after - mean) / spread)
    np.testing.assert_allclose(found["predictions"].prediction, expected, rtol=1e-5)
    assert "conf_low" not in found["predictions"]
    assert "“x”" in found["values_filled"]


def test_selected_terms_and_indicators_need_only_their_own_columns(freeze, score):
    old, new = (frame.assign(x=frame.x.mask(frame.y > 4)) for frame in (OLD, NEW))
    freeze("log(y) ~ x + z", "--missing", "indicators", "--select", "bic", frame=old)
    before, after = (f.assign(gap=f.x.isna(), x=f.x.fillna(old.x.median())) for f in (old, new))
    expected = ols("np.log(y) ~ x + gap", before).fit().predict(after)
    np.testing.assert_allclose(score(new[["id", "x"]])["predictions"].prediction, expected)


def test_contributions_flags_performance_and_overrides(freeze, score):
    freeze("ill ~ x + z + g", "--family", "binomial", "--threshold", "0.6")
    new = NEW.assign(ill=NEW.ill.mask(NEW.index < 50))
    found = score(new, "--decisions", "called")
    peer = logit("event ~ x + z + g", OLD.assign(event=1 * (OLD.ill == "yes"))).fit(disp=0)
    risk, table, b = peer.predict(NEW), found["predictions"], peer.params
    effects = {"a": 0, "b": b["g[T.b]"], "c": b["g[T.c]"]}
    parts = pd.DataFrame({name: b[name] * (NEW[name] - OLD[name].mean()) for name in "xz"})
    parts["g"] = NEW.g.map(effects) - OLD.g.map(effects).mean()
    assert table.term_1.tolist() == parts.abs().idxmax(axis=1).tolist()
    assert table.term_3.tolist() == parts.abs().idxmin(axis=1).tolist()
    total = table.filter(like="contribution").sum(axis=1)
    np.testing.assert_allclose(total, parts.sum(axis=1), atol=1e-7)
    assert (table.flagged == "Yes").tolist() == (risk >= 0.6).tolist()
    measures, ill = found["classification"].iloc[0], NEW.ill[50:] == "yes"
    assert measures.auc == pytest.approx(roc_auc_score(ill, risk[50:]))
    assert measures.sensitivity == pytest.approx((risk[50:][ill] >= 0.6).mean())
    assert "50 scored rows" in found["outcomes_missing"]
    counts = pd.crosstab(risk < 0.6, NEW.called == "no").to_numpy().ravel()
    assert found["overrides"].n.tolist() == counts.tolist()


def test_the_drift_notice_names_what_shifted_and_nothing_else(freeze, tmp_path, project, capsys):
    freeze("y ~ x + z + g + hours")
    new = NEW.assign(x=NEW.x + 1, z=NEW.z.mask(NEW.index < 60), g=NEW.g.mask(NEW.index < 30, "d"))
    new.to_csv(tmp_path / "new.csv", index=False)
    assert main(["score", str(project), str(tmp_path / "new.csv"), "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    (message,) = (notice["message"] for notice in found["notices"] if notice["code"] == "drift")
    assert all(words in message for words in ("“x” (PSI", "“z” (20.0% missing", "new: “d”"))
    assert "hours" not in message
    rows = found["tables"]["predictions"]
    assert [row["prediction"] is None for row in rows] == (NEW.index < 60).tolist()


def test_rows_that_separation_leaves_unscored_do_not_pass_for_drift(freeze, score):
    old, new = (frame.assign(ill=frame.ill.mask(frame.g == "c", "yes")) for frame in (OLD, NEW))
    freeze("ill ~ x + g", "--family", "binomial", frame=old)
    found = score(new)
    assert found["predictions"].prediction.isna().tolist() == (NEW.g == "c").tolist()
    assert "stable" in found


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda frame: frame.drop(columns="x"), "no column “x”"),
        (lambda frame: frame.assign(x=np.where(frame.x > 0, "high", "low")), "“x” held numbers"),
        (lambda frame: frame.assign(x="2024-03-01"), "“x” held numbers"),
        (lambda frame: frame.assign(g=frame.g.map({"a": 1, "b": 2, "c": 3})), "“g” has an unseen"),
        (lambda frame: frame.assign(x=np.nan), "“x” has no usable value"),
    ],
)
def test_a_missing_or_retyped_column_is_named(freeze, score, spoil, words):
    freeze("y ~ x + g")
    assert words in score(spoil(NEW), status=1)


def test_unreadable_cells_and_outcomes_are_counted_even_when_gaps_are_filled(freeze, score):
    freeze("ill ~ x", "--family", "binomial", "--missing", "median")
    spoilt = NEW.assign(x=NEW.x.astype(object).mask(NEW.index < 90, "pending"))
    found = score(spoilt.assign(ill=NEW.ill.mask(NEW.index < 4, "moved")))
    assert "“x”" in found["cells_unread"] and "90 rows" in found["cells_unread"]
    assert "In 4 rows" in found["outcomes_unread"]
    assert (len(found["predictions"]), found["classification"].n[0]) == (300, 296)


def test_several_models_need_a_name_and_only_log_changes_the_project(freeze, score, project):
    freeze("y ~ z", "--name", "April")
    (april,) = load_project(project).record.frozen
    freeze("y ~ x", "--name", "March")
    save_project(load_project(project).recording(april), project)
    before = project.read_bytes()
    assert "“March” and “April”" in score(NEW, status=1)
    assert "“May”" in score(NEW, "--model", "May", status=1)
    found = score(NEW, "--model", "March")["predictions"].prediction
    np.testing.assert_allclose(found, ols("y ~ x", OLD).fit().predict(NEW))
    assert project.read_bytes() == before
    for frame in (NEW, NEW, NEW[:100]):
        score(frame, "--model", "March", "--log")
    assert [run.rows for run in load_project(project).record.runs] == [300, 100]


def test_a_csv_of_scores_is_a_plain_table_and_drift_is_still_said(
    freeze, tmp_path, project, capsys
):
    freeze("y ~ x")
    NEW.assign(x=NEW.x + 2).to_csv(tmp_path / "new.csv", index=False)
    assert main(["score", str(project), str(tmp_path / "new.csv"), "-o", f"{tmp_path}/s.csv"]) == 0
    assert pd.read_csv(tmp_path / "s.csv").id.tolist() == NEW.id.tolist()
    assert "“x” (PSI" in capsys.readouterr().err


def test_the_training_rows_are_not_taken_for_new_ones(freeze, score):
    freeze("ill ~ x", "--family", "binomial")
    assert "shares 400 rows" in score(pd.concat([NEW, OLD[::-1]]))["not_new_rows"]
    assert "not_new_rows" not in score(NEW)
    freeze("ill ~ g", "--family", "binomial", frame=OLD[["ill", "g"]])
    assert "not_new_rows" not in score(NEW)


def test_each_row_is_told_what_it_lacked(freeze, score):
    freeze("y ~ x + z", "--missing", "indicators", frame=OLD.assign(x=OLD.x.mask(OLD.index < 50)))
    gaps = NEW.assign(x=NEW.x.mask(NEW.index < 1), z=NEW.z.mask(NEW.index < 1))
    rows = score(gaps)["predictions"]
    assert rows.note[0] == "Filled x; Filled z"
    terms = rows[["term_1", "term_2", "term_3"]].to_numpy()
    assert (set(terms[0]), set(terms[1])) == ({"x", "z", "x missing"}, {"x", "z", "x not missing"})


@pytest.mark.parametrize(("called", "acted"), [("Yes", 300), ("no", 0), (0, 0)])
def test_overrides_are_counted_when_all_decisions_are_alike(freeze, score, called, acted):
    freeze("ill ~ x", "--family", "binomial")
    counts = score(NEW.assign(called=called), "--decisions", "called")["overrides"].n
    assert (counts[0] + counts[2], counts.sum()) == (acted, 300)


def test_new_levels_can_be_scored_as_the_commonest(freeze, score):
    freeze("y ~ x + g")
    new = NEW.assign(g=["new", *NEW.g[1:]])
    assert np.isnan(score(new)["predictions"].prediction[0])
    found = score(new, "--new-levels", "commonest")
    expected = ols("y ~ x + g", OLD).fit().predict(new[:1].assign(g=OLD.g.mode()[0]))
    assert found["predictions"].prediction[0] == pytest.approx(expected[0])
    assert "row 1" in found["level_stood_in"]


def test_the_training_file_is_known_again_though_every_row_has_a_twin(freeze, score):
    frame = OLD[["g", "ill"]]
    freeze("ill ~ g", "--family", "binomial", frame=frame)
    assert "400 rows" in score(frame[::-1])["not_new_rows"]
    assert "not_new_rows" not in score(people(3)[["g", "ill"]])
