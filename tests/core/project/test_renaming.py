import pandas as pd
import pytest

from core.data.source import Source
from core.data.steps import Compute, Cut, EditLevels, Filter, Rename, prepare
from core.errors import UserError
from core.formula.parser import parse_expression
from core.formula.syntax import Name
from core.models.spec import Errors, ModelSpec, Part
from core.options import Correlation, Description, Model
from core.project.document import Document, Recipe
from core.project.preparing import add_step, move_step, remove_step, replace_step
from tests.frames import dataset_of

FRAME = pd.DataFrame({"x": [1.0, 2, 3], "g": ["g", "m", "n"], "y": ["no", "yes", "no"]})
SOURCE = Source(dataset_of(FRAME), "Test")


def analyses(g="g", reference="g", event="no"):
    spec = ModelSpec(
        Name("y"),
        Part(((Name("x"),), (Name("x"), Name(g)))),
        references=((g, reference),),
        event=event,
        errors=Errors("cluster", g),
    )
    return [Model(spec), Correlation(("x", g)), Description((g,), by=g)]


def start(*steps):
    document = Document(Recipe(SOURCE, steps))
    for analysis in analyses():
        document = document.adding(analysis)
    return document


def held(document):
    return [entry.analysis for entry in document.entries]


def keep(text):
    return Filter(parse_expression(text, ["x", "g", "group", "kind", "z", "w"]))


def test_a_rename_is_followed_when_added_edited_moved_and_removed():
    document = add_step(add_step(start(), Rename("g", "group")), keep('group == "g"'))
    assert held(document) == analyses("group")
    document = replace_step(document, 0, Rename("g", "kind"))
    assert held(document) == analyses("kind")
    assert document.recipe.steps[1] == keep('kind == "g"')
    assert move_step(document, 0, 1).recipe.steps == (keep('g == "g"'), Rename("g", "kind"))
    assert remove_step(document, 0) == start(keep('g == "g"'))


def test_a_computed_column_is_followed_when_its_name_is_edited():
    document = start(Compute(Name("x"), "z"), keep("z > 1"))
    assert replace_step(document, 0, Compute(Name("x"), "w")).recipe.steps[1] == keep("w > 1")


def test_two_columns_can_swap_names():
    document = start()
    for step in (Rename("g", "spare"), Rename("x", "g"), Rename("spare", "x")):
        document = add_step(document, step)
    assert held(document)[1] == Correlation(("g", "x"))


def test_an_edit_that_would_give_two_columns_one_name_is_refused():
    document = add_step(add_step(start(), Rename("g", "group")), Compute(Name("x"), "g"))
    with pytest.raises(UserError, match="Two columns would be named “g”"):
        remove_step(document, 0)


def test_references_events_and_filters_follow_their_levels():
    document = add_step(start(), EditLevels("g", (("m", ("g",)), ("g", ("m",)))))
    document = add_step(document, EditLevels("y", (("stayed", ("no",)),)))
    document = add_step(document, keep('g %in% c("m", "n")'))
    assert held(document) == analyses(reference="m", event="stayed")
    kept = prepare(SOURCE.data, document.recipe.steps).data.in_use().tolist()

    document = replace_step(document, 0, EditLevels("g", (("first", ("g",)),)))
    assert held(document) == analyses(reference="first", event="stayed")
    assert prepare(SOURCE.data, document.recipe.steps).data.in_use().tolist() == kept
    assert remove_step(remove_step(document, 0), 0) == start(keep('g %in% c("g", "n")'))


def test_a_reference_that_is_split_again_is_not_given_to_one_half():
    document = add_step(start(), EditLevels("g", (("both", ("g", "m")),)))
    assert held(remove_step(document, 0)) == analyses(reference="both")


def test_the_default_event_stays_the_event_under_another_name():
    document = Document(Recipe(SOURCE)).adding(Model(ModelSpec(Name("y"), family="binomial")))
    document = add_step(document, EditLevels("y", (("back", ("yes",)),), ("back", "no")))
    assert held(document)[0].spec.event == "back"


def test_a_reference_follows_its_group_when_a_cut_is_renamed():
    document = Document(Recipe(SOURCE, (Cut("x", "band", groups=2),)))
    document = document.adding(analyses("band", "Q2")[0])
    named = replace_step(document, 0, Cut("x", "size", groups=2, labels=("low", "high")))
    assert held(named) == analyses("size", "high")[:1]
    assert held(replace_step(document, 0, Cut("x", "band", groups=3))) == held(document)


def test_a_model_without_an_event_is_not_given_one():
    document = Document(Recipe(SOURCE)).adding(Model(ModelSpec(Name("y"))))
    assert held(add_step(document, EditLevels("y", (("back", ("yes",)),)))) == held(document)
