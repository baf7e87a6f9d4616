"""What must not matter to any kind of model: units, names, threads, row order and references.

FITBENCH_SEEDS=40 makes a long run of it.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import get_args

import numpy as np
import pytest
from msgspec.structs import replace

from core.data.source import Source
from core.engine import Engine, Request
from core.models.families import FAMILIES
from core.models.fitting import fit_model
from core.models.kinds import KINDS
from core.models.residuals import fitted
from core.models.spec import ErrorMethod, Errors, Penalty, Selection
from core.options import Model
from core.project.document import Recipe
from core.project.stored_names import renamed
from core.report.blocks import Absent, Format, Notice, Table
from core.stats import sweep
from core.views import views_of
from tests.frames import dataset_of
from tests.kinds import GIVEN, RATINGS, SPECS, simulated, zeros
from tests.modelling import spec_of

SEEDS = range(int(os.environ.get("FITBENCH_SEEDS", "1")))
ODD_NAMES = {
    "x": "I(z) + `1`",
    "z": "Intercept",
    "arm": "<b>größe</b>: 体重",
    "site": "a | b",
    "week": "2024",
    "score": "y ~ .",
    "level": "{0} %s",
    "won": "TRUE",
    "visits": "s(x)",
    "rating": "=1+1",
    "cost": "a\\b $c$",
}
UNITLESS = (Format.P_VALUE, Format.PROPORTION, Format.COUNT, Format.PERCENT)


@cache
def table(seed):
    frame = simulated((240, 120, 360)[seed % 3], seed)
    noise = np.random.default_rng(seed).gamma(4, size=len(frame))
    return frame.assign(cost=noise * np.exp(frame.x / 4))


def outcome_for(family):
    if family.has_levels:
        return "rating"
    if family.takes_event:
        return "won"
    return "visits" if family.for_counts else "level" if family.least_squares else "cost"


def of_family(family, terms="x + z + arm", **options):
    order = RATINGS if family.ordered else ()
    formula = f"{outcome_for(family)} ~ {terms}"
    return spec_of(table(0), formula, family=family.name, order=order, **options)


def every_model():
    for kind in KINDS:
        yield kind.name, SPECS[kind.name]
    for family in FAMILIES.values():
        for link in family.links:
            if family.link(link).asymptotic or family.least_squares:
                yield f"{family.name} {link}", of_family(family, link=link)
        if family.takes_firth:
            yield f"{family.name} Firth", of_family(family, firth=True)
        if family.penalised:
            yield f"{family.name} tuned", of_family(family, penalty=Penalty(), folds=GIVEN)
        if not family.has_levels and not family.name.startswith("quasi"):
            yield f"{family.name} smooth", of_family(family, "s(x) + s(z) + arm")
    linear = FAMILIES["gaussian"]
    for method in get_args(ErrorMethod)[1:]:
        errors = Errors(method, "site", resamples=100)
        yield method, of_family(linear, errors=errors)
    for search in ("stepwise", "subsets"):
        yield search, of_family(linear, selection=Selection(search=search))
    yield "logistic selection", of_family(FAMILIES["binomial"], selection=Selection("bic"))
    yield "logistic cluster", of_family(FAMILIES["binomial"], errors=Errors("cluster", "site"))
    yield "hurdle", of_family(FAMILIES["poisson"], zeros=zeros("z + arm", "hurdle"))
    yield "ridge", of_family(FAMILIES["binomial"], penalty=Penalty("ridge", strength=0.1))


MODELS = {name: replace(model, time="week") for name, model in every_model()}
pytestmark = [pytest.mark.parametrize("name", MODELS), pytest.mark.parametrize("seed", SEEDS)]


def conclusions(frame, model):
    """From Results and Diagnostics: the notices, and every number that has no unit."""
    engine, recipe = Engine(), Recipe(Source(dataset_of(frame), "Test"))
    found = {}
    for view in views_of(Model(model)):
        if view.title in ("Results", "Diagnostics"):
            report = engine.report(Request(recipe, Model(model), view))
            found[view.title, "notices"] = sorted((n.code, n.severity) for n in report.find(Notice))
            for each in report.find(Table):
                found |= unitless(each)
    return found


def unitless(table):
    if table.name.endswith("coefficients"):  # the intercept is wherever zero is
        table = table.only(["(Intercept)" not in term for term in table["term"]])
    return {
        (table.name, field.key): [
            np.nan if cell is None or isinstance(cell, Absent | str) else cell
            for cell in field.cells
        ]
        for field in table.fields
        if field.format in UNITLESS
    }


@cache
def usual(name, seed):
    return conclusions(table(seed), MODELS[name])


def assert_same(found, expected, but=()):
    assert list(found) == list(expected)
    for key, values in expected.items():
        wanted = values if "notices" in key else pytest.approx(values, 1e-3, 1e-5, True)
        assert key[0] in but or found[key] == wanted, key


@pytest.mark.parametrize(("times", "plus"), [(1e6, 0), (1e-6, 0), (1, 1e6)])
def test_units(name, seed, times, plus):
    frame, model = table(seed), MODELS[name]
    changed = frame.assign(
        x=frame.x * times + plus,
        z=frame.z / times - plus,
        score=frame.score / times + plus,
        level=frame.level / times + plus,
        cost=frame.cost * times,
    )
    if model.columns[0] == "score" and (penalty := model.penalty):  # lambda is in its units
        model = replace(model, penalty=replace(penalty, strength=penalty.strength / times))
    at_zero = ("effect_correlations", "variances") if plus else ()  # of intercepts and slopes
    assert_same(conclusions(changed, model), usual(name, seed), at_zero)


def test_names_of_columns(name, seed):
    model = renamed(MODELS[name], ODD_NAMES, lambda _, level: level)
    assert_same(conclusions(table(seed).rename(columns=ODD_NAMES), model), usual(name, seed))


def test_order_of_rows(name, seed):
    if MODELS[name].errors.method == "bootstrap":
        pytest.skip("its seed draws rows by their places")
    shuffled = table(seed).sample(frac=1, random_state=seed)
    # A count's quantile residual holds a seeded draw, which goes by the row's place.
    drawn = ("Diagnostics",) if FAMILIES[MODELS[name].family].for_counts else ()
    assert_same(conclusions(shuffled, MODELS[name]), usual(name, seed), drawn)


def test_number_of_threads(name, seed, monkeypatch):
    monkeypatch.setattr(sweep, "_MOST_ROWS", 64)  # so that there are blocks to share out
    found = []
    for threads in (1, 5):
        with ThreadPoolExecutor(threads, sweep._WORKER) as pool:
            monkeypatch.setattr(sweep, "_THREADS", threads)
            monkeypatch.setattr(sweep, "_pool", lambda pool=pool: pool)
            found.append(conclusions(table(seed), MODELS[name]))
    np.testing.assert_equal(*found)
    assert_same(found[0], usual(name, seed))


def test_reference_level(name, seed):
    model, data = MODELS[name], dataset_of(table(seed))
    if model.penalty:
        pytest.skip("a penalty pulls towards the reference")
    fits = [
        fit_model(data, replace(model, references=(("arm", arm),)))
        for arm in ("control", "treated")
    ]
    assert fitted(fits[0]) == pytest.approx(fitted(fits[1]), rel=1e-5, abs=1e-7)
