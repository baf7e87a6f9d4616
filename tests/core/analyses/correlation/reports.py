"""Correlation reports from a few columns."""

import pandas as pd

from core.data.source import Source
from core.engine import Engine, Request
from core.options import Correlation
from core.project.document import Recipe
from core.report.blocks import Notice
from core.report.controls import Controls
from core.views import VIEWS
from tests.frames import dataset_of


def report_of(columns, analysis=None, /, *, steps=(), **options):
    data = dataset_of(pd.DataFrame(columns))
    analysis = analysis or Correlation(**{"columns": data.names[:2], **options})
    recipe = Recipe(Source(data, "Test"), steps)
    return Engine().report(Request(recipe, analysis, VIEWS[Correlation][0]))


def control(report, label):
    rows = [row.controls for row in report.find(Controls)]
    rows += [notice.remedies for notice in report.find(Notice)]
    return next(one for row in rows for one in row if one.label == label)
