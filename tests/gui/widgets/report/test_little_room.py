"""Long names and large numbers on a small screen."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontMetrics

from core.options import Model
from core.report.blocks import Field, Format, Table, Text
from core.report.controls import Choice, Controls
from gui.widgets.eliding import ElidedComboBox, told_apart
from gui.widgets.report.record import RecordBody

REGIONS = [
    f"{term}Region of the branch that took it: The {side} metropolitan area and its islands"
    for term in ("", "Age × ")
    for side in ("northern", "southern", "western")
]


@pytest.mark.parametrize("width", [150, 220, 300])
def test_names_that_differ_in_the_middle_are_told_apart(qapp, width):
    metrics = QFontMetrics(qapp.font())
    short = told_apart([*REGIONS, "Age"], metrics, width)
    assert len(set(short.values())) == 7
    assert short["Age"] == "Age"
    assert max(map(metrics.horizontalAdvance, short.values())) <= width + 1


def test_a_long_choice_and_its_label_leave_the_field_in_view(page):
    view = page([Controls([Choice(REGIONS[3] * 2, {"a": REGIONS[0]}, "a", lambda _: Model())])])
    box = view.findChild(ElidedComboBox)
    assert box.shown_text().startswith("Region") and box.shown_text().endswith("islands")
    assert box.fontMetrics().horizontalAdvance(box.shown_text()) < box.width()
    assert box.mapTo(view, box.rect().topRight()).x() < 600


@pytest.mark.parametrize("width", range(400, 1200, 100))
def test_a_strip_of_measures_never_leaves_one_alone_on_a_line(page, width):
    fields = [Field(f"{n}", "Deviance", [1234567.89], Format.STATISTIC, f"{n}") for n in range(8)]
    view = page([Table("summary", "Model fit", fields, record=True)], size=(width, 600))
    body = view.findChild(RecordBody)
    across, down = range(0, body.width(), 10), range(0, body.height(), 10)
    lines = {frozenset(body.tip_at(QPoint(x, y)) for x in across) - {""} for y in down}
    assert sum(map(len, lines)) == 8
    assert 1 not in map(len, lines)


def test_a_page_that_fits_shows_no_handle_to_scroll_by(page):
    view = page([Text("Short")])
    assert not view.page.verticalScrollBar().isEnabled()
    view.swap([Text("Long")] * 60)
    assert view.page.verticalScrollBar().isEnabled()
