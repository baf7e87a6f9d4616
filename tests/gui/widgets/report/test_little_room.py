"""Long names and large numbers on a small screen."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontMetrics

from core.options import Model
from core.report.blocks import Field, Format, Notice, Table, Text
from core.report.controls import Button, Choice, Controls
from gui.widgets.eliding import ElidedComboBox, told_apart
from gui.widgets.report.blocks import TextView
from gui.widgets.report.record import RecordBody
from gui.widgets.report.table_body import TableBody
from tests.gui.using import click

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


def test_a_name_without_spaces_wraps(page):
    label = page([Text("part_" * 40)], size=(400, 400)).findChild(TextView)
    assert label.heightForWidth(label.width()) > 2 * label.fontMetrics().height()


def test_a_report_that_only_says_what_to_do_next_stands_in_the_middle(page):
    view = page([Notice("next", "Add a model.", "info", [Button("Go on", Model(level=0.9))])])
    assert view.message.isVisible() and view.message.text.text() == "Add a model."
    click(view, "Go on")
    assert view.state.current.analysis.level == 0.9


@pytest.mark.parametrize(("width", "place"), [(500, 2), (1400, 8)])
def test_p_stays_in_sight_when_a_table_of_ratios_scrolls(page, width, place):
    fields = [
        Field("term", "Term", ["Intercept", "age"], Format.TEXT),
        Field("ratio", "Odds ratio", [25519.824, 0.9997], Format.RATIO),
        *(Field(f"{n}", "Estimate", [10.1472, 6.5e-7]) for n in range(6)),
        Field("p_value", "p", [0.2, 0.5], Format.P_VALUE),
    ]
    body = page([Table("coefficients", "Coefficients", fields)], size=(width, 400)).findChild(
        TableBody
    )
    assert body.columns[place].field.key == "p_value"
    assert body.columns[place].right < body.width()
    assert body.columns[1].format.text(25519.824) == "25,520"


def test_a_table_that_nearly_fits_is_drawn_closer_and_does_not_scroll(page):
    fields = [Field(f"{n}", "Estimate", [10.1472, 0.5]) for n in range(8)]
    view = page([Table("coefficients", "Coefficients", fields)], size=(1400, 400))
    body = view.findChild(TableBody)
    needed = sum(column.width + 16 for column in body.columns)
    body.resize(needed - 30, body.height())
    assert body.horizontalScrollBar().maximum() == 0
