from threading import Event

import numpy as np
import pandas as pd

from core.data.steps import Rename
from core.models.spec import ModelSpec
from core.options import Model
from core.project.replacing import with_source
from core.report.controls import Deferred

FRAME = pd.DataFrame({"x": [1.0, 2, 3], "y": [2.0, 1, 5]})


def test_a_spec_goes_into_the_current_model_and_keeps_its_other_choices(state):
    state = state(FRAME, Model(level=0.9))
    state.perform("Use Poisson", ModelSpec(family="poisson"))
    assert state.current.analysis == Model(ModelSpec(family="poisson"), level=0.9)


def test_a_deferred_action_reaches_the_tab_it_was_chosen_in(state, settle):
    state = state(FRAME, Model(), Model())
    state.perform("Widen", Deferred(lambda: Model(level=0.99)))
    state.show_entry(2)
    settle()
    assert [entry.analysis.level for entry in state.document.entries] == [0.99, 0.95]


def test_a_deferred_action_never_overwrites_a_later_edit(state, settle):
    state, edited = state(FRAME, Model()), Event()
    state.perform("Widen", Deferred(lambda: edited.wait(5) and Model(level=0.99)))
    state.perform("Narrow", Model(level=0.8))
    edited.set()
    settle()
    assert state.current.analysis.level == 0.8


def test_a_step_that_cannot_be_added_is_explained(state, qtbot):
    state = state(FRAME)
    with qtbot.waitSignal(state.jobs.failed) as failed:
        state.perform("Rename", Rename("x", "y"))
    assert "“y”" in failed.args[0].message
    assert state.document.recipe.steps == ()


def test_the_selection_does_not_pass_to_other_records(state):
    first, other = state(FRAME), state(FRAME[::-1])
    first.select(np.array([True, False, False]))
    first.edit("Replace", with_source(first.document, other.document.recipe.source))
    assert not first.selection.any()
