"""Every view of every analysis goes through every format, and the formats agree."""

import csv
import json
from io import BytesIO, StringIO

import pytest
from openpyxl import load_workbook

from core.data.reading import read_table
from core.engine import Engine, Request
from core.export import EXPORTERS
from core.formula.terms import parse_formula
from core.models.spec import ModelSpec
from core.options import Correlation, Description, Model
from core.project.document import Recipe
from core.report.blocks import Table
from core.views import views_of
from resources.examples import EXAMPLES
from tests.core.export.samples import written


def analyses(example, names):
    outcome, main = parse_formula(example.formula, names)
    yield Model(ModelSpec(outcome, main, family=example.family))
    yield Correlation(names[1:3])
    yield Description()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.title)
def test_every_number_shown_is_in_every_file(example):
    recipe, engine = Recipe(read_table(example.path)), Engine()
    for analysis in analyses(example, recipe.source.data.names):
        for view in views_of(analysis):
            check(engine.report(Request(recipe, analysis, view)))


def check(report):
    files = {exporter.name: written(report, exporter.name) for exporter in EXPORTERS}
    tables = json.loads(files["json"])["tables"]
    numbers = {
        row[field.key]
        for table in report.find(Table)
        for row in tables[table.name]
        for field in table.shown_fields
        if isinstance(row[field.key], int | float)
    }
    book = load_workbook(BytesIO(files["xlsx"]))
    assert numbers
    assert numbers == {c.value for s in book for r in s for c in r if c.data_type == "n"} - {None}
    cells = {cell for row in csv.reader(StringIO(files["csv"].decode("utf-8-sig"))) for cell in row}
    assert set(map(str, numbers)) <= cells
    assert not {"nan", "inf", "None"} & {*files["text"].decode().split(), *cells}
