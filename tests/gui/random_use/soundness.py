"""Whether the window shows what its project gives when it is opened afresh, without a window."""

import re
from dataclasses import fields, is_dataclass

import numpy as np
from PySide6.QtWidgets import QLabel

from core.engine import Engine, Request
from core.errors import UserError
from core.project.storage import load_project, save_project
from core.report.blocks import Notice, Table, Text
from core.report.figures import Figure
from core.views import views_of
from gui.widgets.report.table import TableView

NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf)\b")


def assert_sound(window, project):
    """Once no job is left. `project` is a path to save to."""
    state, pane = window.state, window.workspace.analyses
    assert state.prepared_from == state.document.recipe
    assert len(state.selection) == state.data.row_count
    texts = [label.text() for label in window.findChildren(QLabel) if label.isVisible()]
    assert [text for text in texts if NOT_A_NUMBER.search(text) or text == "Working…"] == []
    assert window.minimumSizeHint().width() <= 1280

    save_project(state.document, project)
    document, engine = load_project(project), Engine()
    assert document.entries == state.document.entries
    assert cells(state.data) == cells(engine.prepared(document.recipe).data)
    if state.current:
        view = views_of(state.current.analysis)[pane.view_tabs.currentIndex()]
        _assert_current(pane, engine, Request.of(document, document.entry(state.current.id), view))


def _assert_current(pane, engine, request):
    page = pane.page
    has_message = page.currentWidget() is page.message
    if has_message and "cancelled" in page.message.text.text():
        return
    try:
        fresh = engine.report(request)
    except UserError as error:
        said = page.message.text.text() if has_message else page.report.blocks[-1].message
        assert (pane.report, said) == (None, error.message)
        return
    assert contents(pane.report) == contents(fresh)
    if has_message:
        assert all(hint.message in page.message.text.text() for hint in fresh.blocks)
        return
    assert not page.dimmed
    assert pane.report is page.report
    drawn = [view.body.table for view in page.findChildren(TableView) if view.isVisible()]
    assert [table.name for table in drawn if plain(table) not in contents(fresh)] == []


def cells(data):
    return [(column.name, column.kind, plain(column.values)) for column in data.columns]


def contents(report):
    return [plain(block) for block in report.find(Table | Figure | Text | Notice)]


def plain(value):
    """Its numbers and words, in a form that can be compared. Actions are left out."""
    if isinstance(value, Notice):
        return value.message, value.severity, [remedy.label for remedy in value.remedies]
    if is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return str(value) if isinstance(value, str | float | int | np.generic) else None
