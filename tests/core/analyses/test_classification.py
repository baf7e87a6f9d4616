import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from sklearn import metrics

from core.data.source import Source
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.terms import parse_formula
from core.models.spec import Errors, ModelSpec
from core.options import Model
from core.options.classification import ClassificationOptions
from core.project.document import Recipe
from core.report.blocks import Absent, Notice, Table
from core.report.figures import Band, Figure, Line, Rule
from core.report.formatting import field_texts
from core.report.scene import scene_of
from core.views import views_of
from tests.core.analyses.correlation.reports import control
from tests.frames import dataset_of
from tests.wording import words


def patients(rows=400):
    random = np.random.default_rng(1)
    x, ward = random.normal(size=rows), random.choice(list("abc"), rows)
    back = np.where(random.random(rows) < expit(x - 1 + (ward == "b")), "Yes", "No")
    times = random.integers(1, 5, rows)
    return pd.DataFrame({"back": back, "x": x, "ward": ward, "times": times, "part": times / 3})


def report_of(frame, formula="back ~ x + ward", rule=None, **options):
    spec = ModelSpec(*parse_formula(formula, list(frame)), **{"family": "binomial", **options})
    model = Model(spec, classification=ClassificationOptions(**rule or {}))
    (view,) = (view for view in views_of(model) if view.name == "classification")
    return Engine().report(Request(Recipe(Source(dataset_of(frame), "Test")), model, view))


def measures(report):
    tables = (report.table("forecast"), report.table("classification"))
    return {field.key: field.cells[0] for table in tables for field in table.fields}


def figure(report, name):
    return next(figure for figure in report.find(Figure) if figure.name == name)


def probabilities(frame, event="Yes", link=None):
    frame = frame.assign(y=(frame.back == event).astype(int)).dropna()
    return frame.y, smf.glm("y ~ x + ward", frame, family=sm.families.Binomial(link)).fit().mu


@pytest.mark.parametrize(("event", "link"), [("Yes", "logit"), ("No", "cloglog")])
def test_measures_agree_with_scikit_learn_and_name_the_event(event, link):
    report = report_of(patients(), rule={"threshold": 0.4}, event=event, link=link)
    links = {"logit": sm.families.links.Logit(), "cloglog": sm.families.links.CLogLog()}
    y, p = probabilities(patients(), event, links[link])
    expected = {
        "auc": metrics.roc_auc_score(y, p),
        "brier": metrics.brier_score_loss(y, p),
        "log_loss": metrics.log_loss(y, p),
        "sensitivity": metrics.recall_score(y, p >= 0.4),
        "specificity": metrics.recall_score(y, p >= 0.4, pos_label=0),
        "precision": metrics.precision_score(y, p >= 0.4),
        "accuracy": metrics.accuracy_score(y, p >= 0.4),
        "guessing_accuracy": (patients().back == "No").mean(),
    }
    assert {key: measures(report)[key] for key in expected} == pytest.approx(expected, rel=1e-5)
    assert f"back = {event}" in report.table("classification").title
    assert all("in-sample" in block.title for block in report.find(Table) + report.find(Figure))
    assert ("by construction" in str(report.table("forecast").notes)) == (link == "logit")


@pytest.mark.parametrize("rows", [400, 30_000])
def test_the_area_under_the_drawn_curve_is_the_reported_auc(rows):
    report = report_of(patients(rows))
    marks = scene_of(figure(report, "roc")).marks
    (curve,) = (mark for mark in marks if isinstance(mark, Line) and not mark.dashed)
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(measures(report)["auc"], abs=1e-13)


def test_a_cell_selects_its_rows_of_the_whole_table():
    frame = patients()
    frame.loc[::7, "x"] = np.nan
    table, (y, p) = report_of(frame).table("confusion"), probabilities(frame)
    for row, observed in enumerate((y == 1, y == 0)):
        for key, flagged in (("flagged", p >= 0.5), ("not_flagged", p < 0.5)):
            chosen = np.flatnonzero(table.clicked(row, key).rows)
            assert chosen.tolist() == list(y.index[observed & flagged])
            assert len(chosen) == table[key][row]


def test_weights_and_trials_count_as_that_many_rows():
    frame = patients().assign(x=lambda frame: frame.x.round(1))
    long = frame.loc[frame.index.repeat(frame.times)]
    groups = long.assign(back=long.back == "Yes").groupby(["x", "ward"]).back
    short = groups.agg(events="sum", n="size").reset_index()
    expected = pytest.approx(measures(report_of(long)), abs=1e-8)
    assert measures(report_of(frame, weights="times")) == expected
    by_trials = report_of(short, "events ~ x + ward", trials="n")
    assert measures(by_trials) == expected
    assert "Each trial" in by_trials.table("confusion").notes[0]


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"weights": "part"}, "“part” are not whole"),
        ({"errors": Errors("cluster", "times")}, "rows are related"),
        ({"family": "quasibinomial", "weights": "times"}, "vary together"),
    ],
)
def test_limits_are_withheld_unless_cases_are_independent_counts(options, reason):
    report = report_of(patients(), **options)
    assert reason in measures(report)["auc_low"].reason
    assert not any(isinstance(mark, Band) for mark in figure(report, "calibration").marks)


def test_weights_that_sum_to_one_leave_the_counts_readable():
    report = report_of(patients().assign(part=1 / 400), weights="part")
    assert field_texts(report.table("confusion").fields[-1]) == ["0.3425", "0.6575"]
    assert (patients().back == "Yes").mean() == 0.3425


def test_with_nobody_flagged_precision_is_absent_and_the_line_stays_in_reach():
    frame = patients(2000)
    report = report_of(frame[(frame.back == "No") | (frame.index < 60)], "back ~ ward")
    assert "No case is flagged" in measures(report)["precision"].reason
    assert "no better than always guessing back = No" in words(report)
    plot = figure(report, "risk_distribution")
    assert [mark.value for mark in plot.marks if isinstance(mark, Rule)] == [plot.x.limits[1]]


def test_complete_separation_says_so_and_invents_no_limits():
    report = report_of(patients().assign(back=lambda frame: frame.x > 0), "back ~ x")
    found = measures(report)
    assert [notice.code for notice in report.find(Notice)] == ["separation", "gives_outcome_away"]
    assert (found["auc"], found["brier"], found["log_loss"], found["accuracy"]) == (1, 0, 0, 1)
    assert {type(found[key]) for key in ("auc_low", "calibration_slope")} == {Absent}


@pytest.mark.parametrize("formula", ["back ~ 1", "back ~ ward", "back ~ x + ward"])
@pytest.mark.parametrize("rule", ["threshold", "capacity", "share", "sensitivity", "costs"])
def test_every_number_exists_or_has_a_reason(formula, rule):
    frame = patients(40)
    frame.loc[frame.ward == "c", "back"] = "No"
    report = report_of(frame, formula, {"rule": rule})
    assert all(isinstance(x, Absent) or math.isfinite(x) for x in measures(report).values())
    assert all(np.isfinite([scene_of(f).x, scene_of(f).y]).all() for f in report.find(Figure))


def test_ties_leave_a_capacity_unfilled_and_say_so():
    frame = patients()
    riskiest = (frame.ward == "b").sum()
    report = report_of(frame, "back ~ ward", {"rule": "capacity", "capacity": int(riskiest) + 20})
    assert sum(report.table("confusion")["flagged"]) == riskiest
    assert "the next cases tie" in words(report)
    report = report_of(frame, "back ~ ward", {"rule": "share", "share": 0.1})
    assert sum(report.table("confusion")["flagged"]) == 0
    assert isinstance(measures(report)["threshold"], Absent)


@pytest.mark.parametrize(
    ("rule", "label", "key", "accepted", "refused"),
    [
        ("threshold", "Threshold", "threshold", {"0,25": 0.25, "7%": 0.07, "0": 0}, ["30", "-1"]),
        ("capacity", "At most", "capacity", {" 200 ": 200}, ["0", "2.5", "1e99"]),
        ("share", "Top", "share", {"10": 0.1, "0.5%": 0.005}, ["0.1", "0%", "101"]),
        ("sensitivity", "Catch at least", "sensitivity", {"100 %": 1}, ["0.9"]),
        ("costs", "A miss", "miss_cost", {"2.5": 2.5}, ["0", "-4"]),
    ],
)
def test_what_is_typed_is_read_or_refused(rule, label, key, accepted, refused):
    field = control(report_of(patients(), rule={"rule": rule}), label)
    for text, value in accepted.items():
        assert getattr(field.entered(text).classification, key) == value
    for text in (*refused, "", "many", "nan", "inf"):
        with pytest.raises(UserError, match="Type a"):
            field.entered(text)
