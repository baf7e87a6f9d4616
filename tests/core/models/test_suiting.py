"""No run of edits makes a model whose kind, family and options clash."""

import random

import pytest
from msgspec.structs import replace

from core.errors import UserError
from core.formula.syntax import Name
from core.formula.two_parts import parse_parts, whole_formula
from core.models import editing, group_editing
from core.models.families import FAMILIES
from core.models.family_choice import set_family, set_penalty, switch_to, without_untaken
from core.models.spec import Errors, Selection
from core.models.suiting import obstacle, offered, require_suited
from core.options import Model
from core.project.stored_names import renamed
from tests.modelling import spec_of

NAMES = ["y", "a", "b", "g", "h|i"]


def edited(spec, chance):
    name = chance.choice([name for name in NAMES if Name(name) != spec.outcome])
    swap = editing.parts_swapped
    edits = [
        editing.add_predictors(spec, name),
        editing.remove_predictors(spec, name),
        editing.set_outcome(spec, name),
        editing.smooth(spec, Name(name)),
        editing.set_ar1(spec, not spec.ar1),
        editing.set_zeros(spec, chance.choice(["inflated", "hurdle", None])),
        swap(editing.add_predictors(swap(spec), name)),
        group_editing.add_groups(spec, name),
        *(group_editing.set_slope(spec, g, Name(name), True) for g in spec.main.groupings[:1]),
        *(group_editing.toggle(spec, g, "correlated") for g in spec.main.groupings[:1] if g.slopes),
        set_penalty(spec, "lasso"),
        replace(spec, errors=Errors("HC3"), weights="w", selection=Selection()),
        set_family(Model(spec), chance.choice([*FAMILIES, *["gaussian", "poisson"] * 5])).spec,
    ]
    return without_untaken(Model(chance.choice([x for x in edits if not obstacle(x)]))).spec


@pytest.mark.parametrize("seed", range(20))
def test_random_edits_stay_suited_and_read_back_from_their_formula(seed):
    chance, spec = random.Random(seed), spec_of(NAMES, "y ~ a")
    for _ in range(40):
        spec = edited(spec, chance)
        require_suited(spec)
        parts = (spec.outcome, spec.main, spec.zeros and spec.zeros.part)
        assert parse_parts(whole_formula(spec), NAMES) == parts
        assert not any(spec.outcome.name in part.columns for part in spec.parts)


def test_a_mistake_in_the_zero_part_is_marked_where_it_stands():
    text = "y ~ a + `h|i` | b + nothing"
    with pytest.raises(UserError) as caught:
        parse_parts(text, NAMES)
    assert text[slice(*caught.value.span)] == "nothing"


def test_a_remedy_names_what_it_drops_and_is_not_offered_where_it_cannot_be():
    weighted = spec_of(NAMES, "y ~ a", weights="b")
    (button,) = offered("Use AR(1)", weighted, editing.set_ar1(weighted, True))
    assert (button.label, button.action.weights) == ("Use AR(1), without weights", None)
    logistic = replace(weighted, family="binomial")
    assert not offered("Use AR(1)", logistic, editing.set_ar1(logistic, True))
    (button,) = switch_to(spec_of(NAMES, "y ~ a + (1 | g)"), "ordinal")
    assert button.label == "Use ordinal, without random effects"


def test_renames_reach_groups_series_the_zero_part_and_the_order_of_levels():
    spec = editing.set_zeros(spec_of(NAMES, "y ~ a + (a | g)", series="g"), "hurdle")
    spec = replace(spec, order=("lo", "mid", "hi"))
    merged = {("y", "lo"): "low", ("y", "mid"): "low"}
    found = renamed(spec, {"a": "A", "g": "G"}, lambda *pair: merged.get(pair, pair[1]))
    assert whole_formula(found) == "y ~ A + (1 + A | G) | A"
    assert (found.series, found.order) == ("G", ("low", "hi"))
