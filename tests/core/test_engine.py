import gc
import weakref

import pandas as pd

from core import engine
from core.data.reading import read_table
from core.engine import Engine, Request
from core.project.starting import new_document
from core.views import views_of


def test_a_report_beyond_the_budget_is_known_for_as_long_as_it_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "_ROW_BUDGET", 0)
    path = tmp_path / "table.csv"
    pd.DataFrame({"x": range(8), "y": [2, 1, 4, 3, 7, 5, 9, 6]}).to_csv(path, index=False)
    document, made = new_document(read_table(path), "y ~ x"), Engine()
    entry = document.entries[-1]
    first, second, *_ = (Request.of(document, entry, view) for view in views_of(entry.analysis))
    shown = made.report(first)
    made.report(second)
    assert made.report(first) is shown
    watched = weakref.ref(shown)
    del shown
    gc.collect()
    assert watched() is None
    assert made.known_report(first) is None
