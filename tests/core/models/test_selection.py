from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.dataset import Dataset, Omission
from core.data.source import Source
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.terms import term_name
from core.models.fitting import fit_model
from core.models.inference.measures import criteria
from core.models.predicting.prediction import predict
from core.models.selection import judges
from core.models.spec import Penalty, Selection
from core.options import Comparison, Model
from core.progress import Cancelled, Monitor, monitored
from core.project.document import Document, Recipe
from core.report.blocks import Format, Notice, Table
from core.views import views_of
from tests.frames import dataset_of
from tests.modelling import fit_of, report_of, simulated, spec_of

TERMS = ("a", "b", "h", "z", "a:h", "b:z")
FAMILIES = {"binomial": sm.families.Binomial(), "poisson": sm.families.Poisson()}


def study(family="gaussian", seed=0, rows=150):
    frame, random = simulated(rows, seed), np.random.default_rng(seed + 1)
    frame["z"] = random.normal(size=rows)
    mean = np.exp((frame.y - frame.y.mean()) / 6)
    if family == "binomial":
        frame["y"] = random.binomial(1, mean**2 / (1 + mean**2))
    elif family == "gamma":
        frame["y"] = random.gamma(3, mean)
    elif family != "gaussian":
        frame["y"] = random.poisson(mean * random.gamma(4, 0.5, rows))
    return frame


def hierarchical(terms):
    return all(part in terms for term in terms for part in term.split(":"))


def by_brute_force(frame, family, criterion):
    """The criterion of every subset that keeps its main effects."""
    price, found = np.log(len(frame)) if criterion == "bic" else 2, {}
    for size in range(len(TERMS) + 1):
        for terms in filter(hierarchical, combinations(TERMS, size)):
            formula = f"y ~ {' + '.join(terms) or 1}"
            if family == "gaussian":
                fit = smf.wls(formula, frame, weights=frame.w).fit()
            else:
                fit = smf.glm(formula, frame, family=FAMILIES[family]).fit()
            count = len(fit.params) + (family == "gaussian")
            found[frozenset(terms)] = price * count - 2 * fit.llf
    return found


def walked(scores, search):
    path = [frozenset(() if search == "forward" else TERMS)]
    while True:
        here = path[-1]
        moves = {"forward": set(TERMS) - here, "backward": here}.get(search, TERMS)
        options = [here ^ {term} for term in moves if here ^ {term} in scores]
        if (best := min([here, *options], key=scores.get)) == here:
            return path
        path.append(best)


def names(terms):
    return frozenset(map(term_name, terms))


@pytest.mark.parametrize("family", ["gaussian", *FAMILIES])
@settings(max_examples=2)
@given(seed=st.integers(0, 1000), criterion=st.sampled_from(["aic", "bic"]))
def test_every_search_agrees_with_brute_force(family, seed, criterion):
    frame, weights = study(family, seed), "w" if family == "gaussian" else None
    scores = by_brute_force(frame, family, criterion)
    for search in ("stepwise", "forward", "backward", "subsets"):
        options = {"family": family, "weights": weights, "selection": Selection(criterion, search)}
        fit = fit_of(frame, f"y ~ {' + '.join(TERMS)}", **options)
        ranked = sorted(scores, key=scores.get)[:10]
        expected = ranked if search == "subsets" else walked(scores, search)
        models = fit.design.search.models
        assert [names(model.terms) for model in models] == expected
        assert [m.criterion for m in models] == pytest.approx(
            [scores[e] for e in expected], abs=1e-4
        )
        assert getattr(criteria(fit), criterion) == pytest.approx(min(map(scores.get, expected)))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("search", ["stepwise", "forward"])
def test_screened_moves_take_the_same_path(family, search, monkeypatch):
    monkeypatch.setattr(judges, "_MOST_TERMS_IN_FULL", 0)
    monkeypatch.setattr(judges, "SHORTLIST", 2)
    frame, selection = study(family), Selection("bic", search)
    found = fit_of(
        frame, f"y ~ {' + '.join(TERMS)}", family=family, selection=selection
    ).design.search
    assert found.screened
    assert [names(m.terms) for m in found.models] == walked(
        by_brute_force(frame, family, "bic"), search
    )


@pytest.mark.parametrize("family", ["gaussian", "negbin", "gamma"])
@pytest.mark.parametrize("formula", ["y ~ a * h + poly(b, 2) + z + g", "y ~ a:h + a:g + z"])
def test_the_kept_model_is_the_chosen_one(family, formula):
    frame = study(family)
    frame.loc[::7, ["a", "z"]] = np.nan
    frame.loc[::11, "z"] = np.nan
    spec = spec_of(frame, formula, family=family, missing="indicators", selection=Selection())
    report = report_of(frame, Model(spec))
    (button,) = next(n for n in report.find(Notice) if n.code == "after_selection").remedies
    kept = fit_model(dataset_of(frame), button.action)
    assert kept.spec.selection is None
    assert report.table("coefficients")["estimate"] == pytest.approx(kept.estimates, rel=1e-5)
    assert report.table("selection")["criterion"][-1] == pytest.approx(criteria(kept).aic, abs=1e-2)


def test_all_models_share_the_rows_and_new_rows_need_only_what_was_chosen():
    frame = study()
    frame.loc[:29, "z"] = np.nan
    fit = fit_of(frame, "y ~ b + z", selection=Selection("bic"))
    expected = smf.ols("y ~ b", frame.dropna()).fit()
    found = predict(fit, dataset_of(frame[["b"]])).linear.values
    assert found == pytest.approx(expected.predict(frame).to_numpy())


@pytest.mark.parametrize("search", ["stepwise", "backward", "subsets"])
def test_a_square_keeps_its_base_and_a_copy_goes(search):
    frame = study()
    frame["y"] = frame.z**2 + 0.1 * frame.w
    frame["copy"] = frame.z
    fit = fit_of(frame, "y ~ z + copy + I(z^2)", selection=Selection("bic", search))
    assert names(fit.spec.main.terms) == {"z", "I(z^2)"}


@pytest.mark.parametrize("search", ["stepwise", "backward", "subsets"])
def test_an_exact_relation_takes_no_further_terms(search):
    frame = study().assign(y=lambda f: 2 * f.a - f.b)
    model = Model(spec_of(frame, "y ~ a + b + c + z", selection=Selection("aic", search)))
    assert report_of(frame, model).table("terms")["term"] == ["a", "b"]


def noise(seed, rows=100, columns=1000):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    return frame.assign(y=random.permutation(np.arange(rows) % 2))


def test_forward_selection_with_more_columns_than_rows():
    frame = noise(0)
    search = fit_of(frame, "y ~ .", selection=Selection("aic", "forward")).design.search
    x, chosen = frame.drop(columns="y"), []
    for model in search.models[1:5]:
        known = sm.add_constant(x[chosen]) if chosen else np.ones(100)
        left = x - np.linalg.multi_dot([q := np.linalg.qr(np.c_[known])[0], q.T, x])
        chosen.append(left.drop(columns=chosen).corrwith(frame.y).abs().idxmax())
        assert names(model.terms) == set(chosen)
    assert search.chosen.rank == 50


def test_a_wide_logistic_search_stops_short_of_separation_and_sees_only_its_rows():
    frame, hidden = noise(1), np.arange(100) < 10
    spec = spec_of(frame, "y ~ .", family="binomial", selection=Selection("aic", "forward"))
    changed = frame.copy()
    changed.loc[hidden] = noise(2).loc[hidden]
    first, second = (
        fit_model(Dataset(dataset_of(each).columns, (Omission("held", hidden),)), spec)
        for each in (frame, changed)
    )
    assert first.separation is None
    assert first.design.search == second.design.search
    assert np.isfinite(predict(first, dataset_of(frame)).linear.values).all()


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x1 + x2", {"penalty": Penalty()}, "does not combine with a penalty"),
        ("y ~ x1", {"family": "binomial", "firth": True}, "Firth"),
        ("y ~ x1", {"family": "quasipoisson"}, "no likelihood"),
        ("y ~ 0 + x1", {}, "needs the intercept"),
        ("y ~ .", {"selection": Selection("aic", "backward")}, "too many for 30 rows"),
        (
            "y ~ (x1 + x2 + x3 + x4 + x5 + x6)^2",
            {"selection": Selection("aic", "subsets")},
            "up to 20 terms",
        ),
    ],
)
def test_refusals_come_with_remedies_that_work(formula, options, message):
    frame = noise(0, 30, 40)
    with pytest.raises(UserError, match=message) as refusal:
        fit_of(frame, formula, **{"selection": Selection(), **options})
    for button in refusal.value.remedies:
        assert fit_model(dataset_of(frame), button.action).n == 30


def test_a_search_can_be_cancelled():
    with monitored(Monitor(cancelled=True)), pytest.raises(Cancelled):
        fit_of(study(), "y ~ a + b", selection=Selection())


@pytest.mark.parametrize(
    ("family", "formula"),
    [("gaussian", "y ~ a * h + b + z"), ("binomial", "y ~ a + b + z"), ("gaussian", "w ~ z")],
)
def test_every_tab_marks_its_p_values_and_intervals(family, formula):
    frame = study(family)
    spec = spec_of(frame, formula, family=family, selection=Selection("bic"))
    document = Document(Recipe(Source(dataset_of(frame), "Test")))
    for analysis in (Model(spec_of(frame, formula, family=family)), Model(spec), Comparison()):
        document = document.adding(analysis)
    engine, seen = Engine(), 0
    for entry in document.entries[1:]:
        for view in views_of(entry.analysis):
            report = engine.report(Request.of(document, entry, view))
            if not view.in_sample:
                continue
            assert "after_selection" in [notice.code for notice in report.find(Notice)]
            for table in report.find(Table):
                for field in table.shown_fields:
                    if field.format is Format.P_VALUE or "%" in field.heading[:4]:
                        assert field.heading.endswith("†"), (view.name, table.name)
                        assert "After selection" in " ".join(table.notes)
                        seen += 1
    assert seen > 5
