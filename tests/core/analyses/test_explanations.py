"""Every statistic and every option says what it means, where it appears."""

import ast
import re
from pathlib import Path

import pytest

import core
from core.data.source import Source
from core.engine import Engine, Request
from core.options import Comparison, Correlation, Description, Model
from core.project.document import Document, Recipe
from core.report.blocks import Format, Table, flattened
from core.report.controls import Button, Controls
from core.report.figures import Figure
from core.report.glossary import meaning
from core.views import views_of
from tests.frames import dataset_of
from tests.kinds import FRAME, SPECS, spec

SOURCE = Source(dataset_of(FRAME), "Test")
MODELS = {
    **SPECS,
    "simple": spec("score ~ x"),
    "linear": spec("score ~ x * arm + z"),
    "logistic": spec("won ~ x + arm", family="binomial"),
    "poisson": spec("visits ~ x + arm", family="poisson"),
}
ANALYSES = {
    **{name: [Model(each)] for name, each in MODELS.items()},
    "correlation": [Correlation(("score", "x", "z"), holm=True, group="arm")],
    "description": [Description(by="arm")],
    "comparison": [Model(MODELS["simple"]), Model(MODELS["linear"]), Comparison(validated=True)],
}
SAYS_LIMITS = re.compile(r"\blimits\b(?!:)", re.IGNORECASE)  # for an interval; a card has "Limits:"
HELP_COMES_AT = {"Choice": 4, "Choices": 4, "Toggle": 3, "TextInput": 3, "FileInput": 2, "Field": 4}


def unexplained(report):
    for table in report.find(Table):
        for field in table.shown_fields:
            if field.format is not Format.TEXT and not field.explanation:
                yield f"{table.name}: {field.heading}"
    for row in report.find(Controls):
        yield from (c.label for c in row.controls if not isinstance(c, Button) and not c.help)
    yield from (figure.title for figure in report.find(Figure) if not figure.help)


def words(report):
    for block in flattened(report.blocks):
        yield from (getattr(block, part, "") for part in ("title", "text", "message", "help"))
        if isinstance(block, Table):
            yield from (*block.notes, *(f"{f.help} {f.absent}" for f in block.shown_fields))


@pytest.mark.parametrize("name", ANALYSES)
def test_every_column_control_and_figure_of_every_tab_is_explained(name):
    document, engine = Document(Recipe(SOURCE)), Engine()
    for analysis in ANALYSES[name]:
        document = document.adding(analysis)
    entry = document.entries[-1]
    reports = [engine.report(Request.of(document, entry, v)) for v in views_of(entry.analysis)]
    assert any(report.find(Table) for report in reports)
    assert [gap for report in reports for gap in unexplained(report)] == []
    assert not [text for report in reports for text in words(report) if SAYS_LIMITS.search(text)]


def lacks_help(call):
    place = HELP_COMES_AT.get(getattr(call.func, "id", ""))
    if place is None or len(call.args) > place or "help" in (k.arg for k in call.keywords):
        return False
    if call.func.id != "Field":
        return True
    heading = getattr(call.args[1], "value", None) if len(call.args) > 1 else None
    is_read = not any(mark in ast.unparse(call) for mark in ("Format.TEXT", "shown=False"))
    return isinstance(heading, str) and bool(heading) and is_read and not meaning(heading)


def test_so_are_those_that_appear_only_after_some_choice():
    gaps = [
        f"{path.name}:{node.lineno}"
        for path in Path(core.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and lacks_help(node)
    ]
    assert gaps == []
