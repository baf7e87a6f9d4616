import json
from dataclasses import replace as changed

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

import core.models.validation
from core.cli import main
from core.data.steps import AddNumbers, Compute, PutAside, Records
from core.engine import Engine
from core.errors import UserError
from core.formula.parser import parse_expression
from core.models.spec import Folds, Penalty, Selection
from core.options import Comparison
from core.report.blocks import Absent, Table
from core.report.controls import Controls
from core.report.formatting import field_texts
from tests.modelling import fit_of
from tests.validating import GIVEN, document_of, model_of, out_of_fold, patients, request_of, tab
from tests.wording import notices, words

FRAME = patients()
RISK = model_of(FRAME, "event ~ a + b", folds=GIVEN, rule={"threshold": 0.4})
LATE = PutAside("time", "day", start="2024-06-09")


def names(report):
    return {table.name for table in report.find(Table)}


def grouped_by(model, name):
    return replace(model, validation=replace(model.validation, by=name))


def test_training_out_of_fold_and_baseline_stand_side_by_side():
    table, scored = tab(FRAME, RISK).table("performance"), out_of_fold(FRAME, RISK).scored
    scores = (metrics.roc_auc_score, metrics.brier_score_loss, metrics.log_loss)
    p, usual = scored.predicted[0], scored.baseline[0]
    assert table["estimate"] == pytest.approx([score(FRAME.event, p) for score in scores])
    assert table["baseline"] == pytest.approx([0.5, *(s(FRAME.event, usual) for s in scores[1:])])
    trained = tab(FRAME, RISK, view="classification").table("classification")
    assert table["training_low"][0] == pytest.approx(trained["auc_low"][0])
    assert table["training"][2] < table["estimate"][2]
    losses = (FRAME.event - p) ** 2
    margin = stats.t.ppf(0.975, len(p) - 1) * stats.sem(losses) / losses.mean()
    assert table["high"][1] == pytest.approx(losses.mean() * np.exp(margin))


@pytest.mark.parametrize(
    ("outcome", "family", "deviance"),
    [
        ("count", "poisson", metrics.mean_poisson_deviance),
        ("cost", "gamma", metrics.mean_gamma_deviance),
    ],
)
def test_amounts_have_their_errors_and_deviance(outcome, family, deviance):
    model = model_of(FRAME, f"{outcome} ~ a + b", family=family)
    record, y = tab(FRAME, model).table("validation"), FRAME[outcome]
    p = out_of_fold(FRAME, model).scored.predicted[0]
    assert record["rmse"] == pytest.approx([metrics.root_mean_squared_error(y, p)])
    assert record["mae"] == pytest.approx([metrics.mean_absolute_error(y, p)])
    assert record["mean_deviance"] == pytest.approx([deviance(y, p)])


def test_each_subgroup_has_its_measures_and_limits_and_the_missing_are_one():
    frame = FRAME.assign(h=FRAME.h.mask(FRAME.index < 12))
    table = tab(frame, grouped_by(RISK, "h")).table("subgroups")
    assert table["label"] == ["h0", "h1", "h2", "(missing) †"]
    frame = frame.assign(p=out_of_fold(frame, RISK).scored.predicted[0])
    for at, (_, own) in enumerate(frame.groupby("h", dropna=False)):
        flagged = own.p >= 0.4
        assert table["n"][at] == len(own)
        assert table["auc"][at] == pytest.approx(metrics.roc_auc_score(own.event, own.p))
        assert table["precision"][at] == pytest.approx(metrics.precision_score(own.event, flagged))
        assert table["observed_over_expected"][at] == pytest.approx(own.event.sum() / own.p.sum())
        wilson = proportion_confint((own.event * flagged).sum(), own.event.sum(), method="wilson")
        limits = table["sensitivity_low"][at], table["sensitivity_high"][at]
        assert limits == pytest.approx(wilson)


def test_numbers_go_in_quarters_and_their_stand_in_is_found():
    model = model_of(FRAME, "y ~ b + c + g", by="a")
    report = tab(FRAME, model)
    assert report.table("subgroups")["n"] == [100] * 4
    proxies = report.table("proxies")
    f = stats.f_oneway(*(own for _, own in FRAME.b.groupby(pd.qcut(FRAME.a, 4)))).statistic
    assert proxies["predictor"][0] == "b"
    assert proxies["association"][0] == pytest.approx((3 * (f - 1) / (3 * f + 396)) ** 0.5)
    assert max(proxies["association"][1:]) < 0.15


def test_a_copy_of_the_grouping_gives_it_away():
    frame = FRAME.assign(copy=FRAME.h.str.upper())
    proxies = tab(frame, model_of(frame, "y ~ a + copy", by="h")).table("proxies")
    assert (proxies["predictor"][0], proxies["association"][0]) == ("copy", pytest.approx(1))


def test_an_indicator_of_gaps_can_stand_in_for_a_group():
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.h == "h1"))
    report = tab(frame, model_of(frame, "y ~ a + b", by="h", missing="indicators"))
    assert report.table("validation")["n"] == [400]
    assert report.table("proxies")["predictor"][0] == "b missing"


def test_a_group_without_events_has_no_auc_and_says_why():
    table = tab(FRAME, grouped_by(RISK, "event")).table("subgroups")
    assert table["auc"] == [Absent("Only one of the two outcomes occurs among these cases.")] * 2


def test_a_monthly_capacity_counts_the_rows_put_aside_as_arrivals():
    rule = {"rule": "capacity", "capacity": 6, "period": "month", "dates": "day"}
    report = tab(FRAME, model_of(FRAME, "event ~ a + b", rule=rule), [PutAside()])
    share = 6 / (2 * 365.25 / 12)  # two rows a day
    assert sum(report.table("confusion")["flagged"]) == int(share * 320)
    assert "about 60.9 cases arrive a month" in words(report)


def test_a_threshold_or_a_grouping_never_repeats_the_validation(monkeypatch):
    runs, run = [], core.models.validation.cross_validate
    monkeypatch.setattr(
        core.models.validation, "cross_validate", lambda *a: runs.append(1) or run(*a)
    )
    engine, document = Engine(), document_of(FRAME, RISK)
    moved = replace(RISK, classification=replace(RISK.classification, rule="costs"))
    for model in (RISK, moved, grouped_by(RISK, "g"), grouped_by(moved, "day")):
        engine.report(request_of(document.with_analysis(document.entries[0], model)))
    assert len(runs) == 1


def test_too_few_groups_leave_the_controls_and_offer_fewer_folds():
    report = tab(FRAME, model_of(FRAME, "y ~ a", folds=Folds("grouped", column="g")))
    (remedy,) = notices(report)["not_validated"].remedies
    assert remedy.action.folds.count == 4
    assert [controls.name for controls in report.find(Controls)] == ["folds"]


def test_folds_without_events_are_mentioned_or_refused():
    frame = FRAME.assign(event=FRAME.event * (FRAME.fold != 1))
    report = tab(frame, RISK)
    assert "1 fold has only one" in notices(report)["fold_without_events"].message
    assert report.table("validation")["n"] == [400]
    report = tab(FRAME.assign(event=FRAME.event * (FRAME.fold == 1)), RISK)
    assert "Fold 2 has no row to learn from" in notices(report)["not_validated"].message


def test_numbers_saved_from_a_model_are_called_a_leak():
    source = document_of(FRAME).recipe.source.data
    saved = AddNumbers("saved", Records.of(source, range(400)), FRAME.y.to_numpy().tobytes())
    report = tab(FRAME, model_of(FRAME.assign(saved=0), "event ~ saved"), [saved])
    assert "“saved”" in notices(report)["leakage"].message and not report.find(Table)
    (show,) = notices(report)["leakage"].remedies
    shown = tab(FRAME, show.action, [saved])
    assert "too good" in notices(shown)["leakage"].message and "performance" in names(shown)


def test_a_leaked_model_is_ranked_nowhere_and_can_still_take_its_test():
    kept, plain = model_of(FRAME, "y ~ a + b", preselected=True), model_of(FRAME, "y ~ a")
    compared = document_of(FRAME, kept, plain, Comparison(validated=True))
    ranked = Engine().report(request_of(compared, "comparison")).table("cross_validated")
    assert ranked["model"] == ["Model 2"]
    assert "card_performance" in names(tab(FRAME, plain, view="card"))
    assert "card_performance" not in names(tab(FRAME, kept, view="card"))
    counts = model_of(FRAME, "count ~ a", family="poisson", preselected=True)
    assert "cross_validated" not in names(tab(FRAME, counts, view="comparison.counts"))
    report = Engine().report(request_of(looked(document_of(FRAME, kept, steps=[PutAside()]))))
    assert "test_performance" in names(report) and "performance" not in names(report)
    assert not [x for x in report.table("test_performance").fields if "out_of_fold" in x.key]


def test_an_astronomical_prediction_is_named_and_gives_no_error_to_read():
    frame = FRAME.assign(a=FRAME.a.mask(FRAME.index == 3, 1e6))
    report = tab(frame, model_of(frame, "count ~ a", family="poisson"))
    assert "row 4" in notices(report)["extrapolation"].message
    assert all(isinstance(cell, Absent) for cell in report.table("performance")["estimate"])


def looked(document):
    (button,) = notices(Engine().report(request_of(document)))["test_set"].remedies
    return document.recording(button.action.event)


def test_the_test_set_shows_only_for_what_was_looked_at():
    document = document_of(FRAME, RISK, steps=[LATE])

    def shown(model=RISK, document=None):
        document = document or seen
        report = Engine().report(request_of(document.with_analysis(document.entries[0], model)))
        return names(report) & {"test", "test_performance"}

    seen, both = looked(document), {"test", "test_performance"}
    assert (shown(document=document), shown()) == (set(), both)
    assert not shown(model_of(FRAME, "event ~ a", folds=GIVEN))
    assert not shown(document=seen.with_steps(PutAside()))
    other = document_of(patients(seed=5), steps=[LATE]).recipe
    assert not shown(document=changed(seen, recipe=other))
    unrelated = Compute(parse_expression("c + 1", ["c"]), "d")
    assert shown(grouped_by(RISK, "g"), seen.with_steps(LATE, unrelated)) == both
    moved = replace(RISK, classification=replace(RISK.classification, threshold=0.2))
    assert shown(moved) == {"test_performance"}
    again = Engine().report(request_of(looked(seen.with_analysis(seen.entries[0], moved))))
    assert "Looks so far: 2" in again.table("test_performance").notes[0]


def test_the_test_set_is_scored_by_the_training_fit_at_the_out_of_fold_threshold():
    model = model_of(FRAME, "event ~ a + b", rule={"rule": "share", "share": 0.25})
    report = Engine().report(request_of(looked(document_of(FRAME, model, steps=[LATE]))))
    train, test = FRAME[:320], FRAME[320:]
    level, a, b = fit_of(train, "event ~ a + b", family="binomial").estimates
    p, record = stats.logistic.cdf(level + a * test.a + b * test.b), report.table("test")
    (threshold,) = report.table("validation")["threshold"]
    assert (record["n"], record["threshold"]) == ([80], [threshold])
    assert record["auc"] == pytest.approx([metrics.roc_auc_score(test.event, p)])
    assert record["sensitivity"] == pytest.approx(
        [metrics.recall_score(test.event, p >= threshold)]
    )


def test_each_division_of_the_test_set_takes_a_look():
    document = looked(document_of(FRAME, grouped_by(RISK, "h"), steps=[LATE]))
    groups = Engine().report(request_of(document)).table("test_subgroups")
    test = FRAME[320:].groupby("h").event
    assert (groups["n"], groups["event_rate"]) == (list(test.size()), pytest.approx(test.mean()))
    other = document.with_analysis(document.entries[0], grouped_by(RISK, "g"))
    assert "test_subgroups" not in names(Engine().report(request_of(other)))
    assert "test_subgroups" in names(Engine().report(request_of(looked(other))))


def test_kept_terms_stay_marked_and_their_validation_warns():
    searched = model_of(FRAME, "y ~ a + b + c", selection=Selection())
    (keep,) = notices(tab(FRAME, searched, view="results"))["after_selection"].remedies
    kept = replace(searched, spec=keep.action)
    results = tab(FRAME, kept, view="results")
    assert "p†" in [field.heading for field in results.table("coefficients").fields]
    assert "earlier search" in words(tab(FRAME, kept, view="write_up"))
    assert "leakage" in notices(tab(FRAME, kept)).keys() - notices(tab(FRAME, searched)).keys()
    compared = document_of(FRAME, searched, kept, Comparison(validated=True))
    assert (
        notices(Engine().report(request_of(compared, "comparison")))["leakage"].title == "Model 2"
    )
    (unmark,) = notices(results)["after_selection"].remedies
    assert "leakage" not in notices(tab(FRAME, replace(kept, spec=unmark.action)))


@pytest.mark.parametrize(("strength", "said"), [(0.1, "is given"), (None, "choice of lambda")])
def test_it_says_whether_lambda_was_tuned_in_each_fold(strength, said):
    model = model_of(FRAME, "y ~ a + b", folds=GIVEN, penalty=Penalty(strength=strength))
    assert said in tab(FRAME, model).table("performance").notes[0]


def test_a_third_outcome_in_the_test_set_is_named():
    frame = FRAME.assign(event=FRAME.event.mask(FRAME.index == 399, 2))
    report = Engine().report(request_of(looked(document_of(frame, RISK, steps=[LATE]))))
    assert "row 400" in notices(report)["test_set"].message


@pytest.mark.parametrize("view", ["results", "diagnostics", "effects", "predict", "validate"])
def test_no_tab_depends_on_the_rows_put_aside(view):
    altered = FRAME.copy()
    altered.loc[320:, ["y", "a", "b", "c"]] *= 7
    altered.loc[320:, "g"] = "other"
    model = model_of(FRAME, "y ~ ns(a, 3) + b + g", by="c")
    documents = (document_of(frame, model, steps=[LATE]) for frame in (FRAME, altered))
    one, other = (Engine().report(request_of(document, view)) for document in documents)
    assert [list(map(field_texts, t.fields)) for t in one.find(Table)] == [
        list(map(field_texts, t.fields)) for t in other.find(Table)
    ]
    assert words(one) == words(other)


def test_models_are_compared_on_the_same_folds_and_rows():
    frame = FRAME.assign(b=FRAME.b.mask(FRAME.index % 10 == 0))
    models = model_of(frame, "y ~ a"), model_of(frame, "y ~ ns(a, 3) + b", folds=GIVEN)
    document = document_of(frame, *models, model_of(frame, "c ~ a"), Comparison(validated=True))
    table = Engine().report(request_of(document, "comparison")).table("cross_validated")
    shared = frame.dropna().reset_index()
    errors = [
        (shared.y - out_of_fold(shared, model_of(shared, f, folds=GIVEN)).scored.predicted[0]) ** 2
        for f in ("y ~ a", "y ~ ns(a, 3) + b")
    ]
    assert table["n"] == [360, 360]
    assert table["rmse"] == pytest.approx([each.mean() ** 0.5 for each in errors])
    paired = stats.ttest_rel(*errors).confidence_interval()
    assert (table["behind_low"][0], table["behind_high"][0]) == pytest.approx(tuple(paired))
    assert "Model 3" in table.notes[1]


def test_the_command_line_validates_only_when_asked_and_fails_loudly(tmp_path, capsys):
    FRAME.to_csv(path := tmp_path / "patients.csv", index=False)

    def tables(*words):
        status = main([*words[:1], str(path), *words[1:], "--format", "json"])
        return set(json.loads(capsys.readouterr().out)["tables"]) if status == 0 else status

    assert "validation" not in tables("fit", "y ~ a")
    assert {"validation", "subgroups"} <= tables("fit", "y ~ a", "--by", "g")
    assert "cross_validated" in tables("compare", "y ~ a", "y ~ b", "--folds", "4")
    assert tables("fit", "y ~ a", "--fold-groups", "g") == 1
    assert tables("compare", "y ~ a", "y ~ b", "--fold-groups", "g") == 1
    assert tables("fit", "y ~ a", "--by", "ward") == 1


@settings(max_examples=40)
@given(
    st.integers(6, 40),
    st.sampled_from(
        ["y ~ a + h", "event ~ a", "event ~ h", "event ~ 1", "count ~ a + g", "cost ~ a"]
    ),
    st.sampled_from([Folds(count=3), Folds(count=2, repeats=2), Folds("time", 2), GIVEN]),
    st.sampled_from(["site", "day", "event", "empty", "c"]),
    st.integers(0, 99),
)
def test_small_tables_give_numbers_or_reasons(rows, formula, folds, by, seed):
    frame = patients(rows, seed).assign(empty=np.nan)
    family = {"y": "gaussian", "event": "binomial", "count": "negbin", "cost": "gamma"}
    model = model_of(frame, formula, by, folds=folds, family=family[formula.split()[0]])
    try:
        report = tab(frame, model)
    except UserError:
        with pytest.raises(UserError):
            fit_of(frame, formula, family=model.spec.family)
        return
    if "not_validated" not in notices(report):
        assert sum(report.table("subgroups")["n"]) == report.table("validation")["n"][0]
    cells = [cell for t in report.find(Table) for field in t.fields for cell in field.cells]
    assert np.isfinite([cell for cell in cells if isinstance(cell, float)]).all()
