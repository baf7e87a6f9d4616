"""Whatever is done, and whenever its jobs end, the window shows what a fresh run would give."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.cells import cell_text
from core.data.dataset import Kind
from core.data.steps import ChangeKind, Compute, Filter, Rename
from core.engine import Engine, Request
from core.errors import UserError
from core.formula.parser import parse_expression
from core.models import editing
from core.options import Correlation, Description, Model
from core.project import correcting, preparing
from core.project.starting import new_document
from core.project.storage import load_project
from core.report.controls import NewAnalysis
from core.views import views_of
from gui.jobs import Jobs, Lane
from tests.gui.random_use.soundness import contents
from tests.gui.using import click
from tests.kinds import SPECS, simulated

GESTURES = (
    "predictor", "outcome", "kind", "rename", "compute", "filter", "correct", "exclude", "unstep",
    "add", "close", "tab", "undo", "undo", "redo", "save", "open", "replace", "finish", "finish",
    "model", "model", "view", "cancel", "shut",
)  # fmt: skip


class HeldJobs(Jobs):
    """Jobs end when the test says: in any order, and even after they have been cancelled."""

    def __init__(self):
        super().__init__()
        self.held = []

    def _queue(self, job, lane):
        self.drop(job.channel)
        self._wanted[job.channel] = job
        self.held.append((job, lane))

    def finish(self, choice):
        job, lane = self.held[choice % len(self.held)]
        if lane is Lane.FILES:  # files are written in the order asked for, by one thread
            job = next(job for job, lane in self.held if lane is Lane.FILES)
        self.held.remove((job, lane))
        error = None
        try:
            for value in () if lane is Lane.FILES and job.monitor.cancelled else job.work():
                self._deliver((job, value))
        except UserError as failure:
            error = failure
        self._finish((job, error))


@pytest.fixture
def jobs(qapp):
    jobs = HeldJobs()
    yield jobs
    jobs.shut_down()


def numbers(report):
    return report and contents(report)


def fresh_report(document, state):
    entry = state.current
    view = next(view for view in views_of(entry.analysis) if view.name == state.view_name)
    try:
        return Engine().report(Request.of(document, entry, view))
    except UserError:
        return None


def edit(state, gesture, number):
    document, entry = state.document, state.current
    names = preparing.prepared_names(document)
    name, steps = names[number % len(names)], document.recipe.steps
    if gesture in ("predictor", "outcome") and entry and isinstance(entry.analysis, Model):
        change = editing.add_predictors if gesture == "predictor" else editing.set_outcome
        state.perform(gesture, Model(change(entry.analysis.spec, name)))
    elif gesture == "kind":
        state.perform(gesture, ChangeKind(name, (Kind.NUMERIC, Kind.CATEGORICAL)[number % 3 > 0]))
    elif gesture == "rename":
        state.perform(gesture, Rename(name, f"v{number}"))
    elif gesture == "compute":
        state.perform(gesture, Compute(parse_expression(f"{name}^2", names), f"c{number}"))
    elif gesture == "filter":
        state.perform(gesture, Filter(parse_expression(f"{name} > -1", names)))
    elif gesture == "correct":
        state.edit(gesture, correcting.correct_cells(document, {name: {number: "2"}}))
    elif gesture == "exclude":
        state.edit(gesture, correcting.exclude_rows(document, [number]))
    elif gesture == "unstep" and steps:
        state.edit(gesture, preparing.remove_step(document, number % len(steps)))
    elif gesture == "add":
        kinds = (Model(), Correlation(names[:2]), Description())
        state.perform(gesture, NewAnalysis(kinds[number % 3]))
    elif gesture == "close" and entry:
        state.edit(gesture, document.without(entry.id))
    elif gesture == "tab" and entry:
        state.show_entry(document.entries[number % len(document.entries)].id)
    elif gesture == "model":
        state.perform(gesture, list(SPECS.values())[number % len(SPECS)])
    elif gesture in ("undo", "redo"):
        getattr(state, gesture)()


@settings(max_examples=12)
@given(st.lists(st.tuples(st.sampled_from(GESTURES), st.integers(0, 19)), min_size=12, max_size=30))
def test_random_edits_undo_save_and_open_agree_with_a_fresh_run(
    window, jobs, tmp_path, monkeypatch, gestures
):
    checked = []

    def finish_all():
        while jobs.held:
            jobs.finish(-1)

    def check_what_is_shown():
        now = pane.report, state.document, state.showing
        if (shown := pane.report) and now not in checked:
            checked.append(now)
            assert numbers(shown) == numbers(fresh_report(state.document, state))

    monkeypatch.setattr("gui.files.ask_about_changes", lambda _, __, ___, discard: discard())
    frame = simulated(90).round(2)
    frame[:80].to_csv(tmp_path / "first.csv", index=False)
    frame[:5:-1].to_csv(tmp_path / "second.csv", index=False)
    project = tmp_path / "work.fitbench"
    window.files.open(tmp_path / "first.csv")
    finish_all()
    state, pane = window.state, window.workspace.analyses
    state.load(new_document(state.document.recipe.source, "score ~ x"))
    window.files.save_to(project)
    finish_all()

    for gesture, number in gestures:
        if gesture == "finish" and jobs.held:
            jobs.finish(number)
        elif gesture == "save":
            window.files.save_to(project)
        elif gesture == "open":
            window.files.open(project)
        elif gesture == "shut":
            window.files.close()
            window.files.open(project)
            finish_all()
        elif gesture == "cancel":
            jobs.cancel()
        elif gesture == "view":
            pane.view_bar.step(number)
        elif gesture == "replace":
            window.replacer.replace(tmp_path / ("first.csv", "second.csv")[number % 2])
        else:
            with suppress(UserError):
                edit(state, gesture, number)
        check_what_is_shown()

    finish_all()
    if pane.page and pane.page.message.isVisible() and "cancelled" in pane.page.message.text.text():
        click(pane, "Run again")
        finish_all()
    if window.files.modified:
        window.files.save_to(project)
        finish_all()
    reopened = load_project(project)  # "Saved" has to mean that the file holds what is on screen
    assert (reopened.entries, reopened.recipe.steps) == (
        state.document.entries,
        state.document.recipe.steps,
    )
    expected = state.current and fresh_report(reopened, state)
    assert numbers(window.workspace.analyses.report) == numbers(expected)
    for column in Engine().prepared(reopened.recipe).data.columns:
        assert cells(state.data[column.name]) == cells(column)


def cells(column):
    return [cell_text(column, row) for row in range(len(column.values))]
