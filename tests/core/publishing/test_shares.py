"""In a column of several measures, APA style takes the zero only from those that stay within 1."""

import json
import re
from io import BytesIO

from openpyxl import load_workbook

from core.data.source import Source
from core.engine import Engine, Request
from core.export import json as json_export
from core.export import xlsx
from core.options import Model
from core.project.document import Recipe
from core.report.formatting import field_texts
from core.report.style import PRESETS
from core.views import views_of
from tests.frames import dataset_of
from tests.kinds import FRAME, spec


def test_auc_loses_its_leading_zero_and_log_loss_keeps_it():
    model = Model(spec("won ~ x + arm", family="binomial"))
    view = next(view for view in views_of(model) if view.name == "validate")
    recipe = Recipe(Source(dataset_of(FRAME), "Test"))
    report = Engine().report(Request(recipe, model, view, figures=False, style=PRESETS["apa"]))
    table = report.table("performance")
    for auc, _, log_loss in map(field_texts, table.shown_fields[1:]):
        assert re.fullmatch(r"\.\d\d", auc)
        assert log_loss.startswith("0.")

    json_export.write(report, written := BytesIO())
    assert json.loads(written.getvalue())["tables"]["performance"][0]["baseline"] == 0.5
    xlsx.write(report, written := BytesIO())
    rows = (row for sheet in load_workbook(written) for row in sheet.iter_rows())
    assert next(row[1].number_format for row in rows if row[0].value == "AUC") == "#.00"
