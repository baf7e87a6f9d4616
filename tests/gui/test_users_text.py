"""Names that look like markup or shortcuts stay text, on every tab of every kind of model."""

import re

import pytest
from msgspec import structs
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QGraphicsTextItem, QGraphicsView, QLabel, QWidget

from core.models.spec import Folds
from core.options import Model
from core.project.renaming import renamed
from core.report.controls import NewAnalysis
from core.views import views_of
from tests.gui.using import open_view
from tests.kinds import FRAME, SPECS

MARK = "<b>&Q"


def marked(name):
    return f"{MARK} {name}"


def as_shown(window):
    """What Qt makes of each text that it would read as more than text."""
    for each in (*window.findChildren(QWidget), *window.findChildren(QAction)):
        texts = [each.toolTip()] if isinstance(each, QWidget) else []
        if isinstance(each, QLabel) and each.textFormat() != Qt.TextFormat.PlainText:
            texts.append(each.text())
        for text in texts:
            yield each, QTextDocumentFragment.fromHtml(text).toPlainText()
        if isinstance(each, QAbstractButton | QAction):
            yield each, re.sub("&(.)", r"\1", each.text())
        if isinstance(each, QGraphicsView):
            items = (x for x in each.scene().items() if isinstance(x, QGraphicsTextItem))
            yield from ((item, item.toPlainText()) for item in items)


@pytest.mark.parametrize("kind", SPECS)
def test_no_name_is_read_as_markup_or_a_shortcut(kind, window, settle, tmp_path):
    frame = FRAME.copy()
    for name in ("won", "rating", "arm", "site"):
        frame[name] = frame[name].map(marked)
    frame.rename(columns=marked).to_csv(path := tmp_path / "marked.csv", index=False)
    spec = structs.replace(SPECS[kind], folds=Folds(count=2))
    spec = renamed(spec, {x: marked(x) for x in FRAME}, lambda _, level: level)
    model = Model(structs.replace(spec, order=tuple(map(marked, spec.order))))
    window.files.open(path)
    settle()
    window.state.perform("New model", NewAnalysis(model))
    settle()
    for view in views_of(model):
        open_view(window.workspace.analyses, view.title)
        settle()
        assert window.workspace.analyses.report, view.title
        shown = [(each, text) for each, text in as_shown(window) if re.search(r"Q \w", text)]
        assert shown
        assert not [x for x in shown if re.search(r"(?<!<b>&)Q [a-z]", x[1].replace("Q-Q", ""))]
