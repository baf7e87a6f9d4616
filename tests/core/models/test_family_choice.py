from itertools import product

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from core.formula.terms import parse_formula
from core.models.families import FAMILIES
from core.models.family_choice import (
    set_family,
    suggested_family,
    suited_to_outcome,
    without_untaken,
)
from core.models.spec import Errors, ModelSpec
from core.options.model import Model
from tests.frames import dataset_of


def model(formula="y ~ x", **fields):
    return Model(ModelSpec(*parse_formula(formula, ["y", "x"]), **fields))


def table(values):
    return dataset_of(pd.DataFrame({"y": values}))


@pytest.mark.parametrize(
    ("values", "before", "after", "suggested"),
    [
        ([0, 1, np.nan, 1], "gaussian", "binomial", None),
        (["ill", "well"], "poisson", "binomial", None),
        ([1, 2, 2], "quasibinomial", "quasibinomial", None),
        ([0, 1, 5, np.nan], "binomial", "gaussian", "poisson"),
        ([0, 1, 5], "quasipoisson", "quasipoisson", None),
        ([0, 1.5, 5], "poisson", "gaussian", None),
        ([-1, 1, 5], "gamma", "gaussian", None),
        (["a", "b", "c"], "binomial", "multinomial", None),
        (["High", "Low", "Medium"], "multinomial", "ordinal", None),
        ([f"name {i}" for i in range(30)], "ordinal", "gaussian", None),
        ([1, 2, 3, 4, 5] * 5, "gaussian", "gaussian", "ordinal"),
        ([1, 2, 3, 4, 5] * 5, "ordinal", "ordinal", None),
        ([1.5, 2, 3, 4, 5] * 5, "ordinal", "gaussian", None),
        ([np.nan, np.nan], "poisson", "gaussian", None),
    ],
)
def test_the_family_for_a_new_outcome(values, before, after, suggested):
    spec = suited_to_outcome(model(family=before), table(values)).spec
    better = suggested_family(spec, table(values))
    assert (spec.family, better and better.name) == (after, suggested)


@pytest.mark.parametrize(("before", "after"), list(product(FAMILIES, repeat=2)))
def test_a_change_of_family_keeps_only_what_the_new_one_takes(before, after):
    full = model(
        family=before, link=FAMILIES[before].links[-1], trials="n", exposure="t", firth=True
    )
    changed, family = set_family(replace(full, intervals="profile"), after), FAMILIES[after]
    assert changed.spec.link in (None, *family.links)
    assert bool(changed.spec.trials) == family.takes_trials
    assert bool(changed.spec.exposure) == family.takes_exposure
    assert changed.spec.firth == family.takes_firth
    assert (changed.intervals == "profile") == family.takes_profile


def test_the_link_takes_the_place_of_a_logged_outcome():
    assert set_family(model("log(y) ~ x"), "gamma") == model(family="gamma")


def test_a_link_survives_only_between_kindred_families():
    assert (
        set_family(model(family="binomial", link="probit"), "quasibinomial").spec.link == "probit"
    )
    assert set_family(model(family="poisson", link="identity"), "gamma").spec.link is None


def test_robust_errors_have_no_profile_intervals():
    robust = replace(model(family="poisson", errors=Errors("HC3")), intervals="profile")
    assert without_untaken(robust).intervals == "wald"


def test_a_constant_outcome_is_not_taken_for_counts():
    assert suggested_family(model().spec, table([3, 3, np.nan, 3])) is None
