from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLabel, QLineEdit

from core.errors import UserError
from core.options import Model
from core.report.blocks import Field, Format, Notice, Report, Section, Table, Text
from core.report.controls import Controls, TextInput
from gui.widgets.plots.plot import Plot
from gui.widgets.report.controls import ChoicesView
from gui.widgets.report.notices import NoticeView
from gui.widgets.report.record import RecordBody
from gui.widgets.report.table import TableView
from gui.widgets.report.table_body import TableBody
from tests.gui.reports import (
    LEFT,
    cloud,
    coefficients,
    every_block,
    in_full_view,
    scatter,
    turn_wheel,
)
from tests.gui.using import click, pick_file


def words(view):
    return " ".join(label.text() for label in view.findChildren(QLabel) if label.isVisible())


def analysis(view):
    return view.state.current.analysis


def test_a_remedy_is_one_undoable_edit_and_names_stay_text(page):
    view = page(every_block())
    notice = view.findChild(NoticeView)
    assert "&lt;b&gt;sales&lt;/b&gt;" in words(notice)
    click(notice, "Use RD errors")
    assert (analysis(view).level, view.state.history.undo_label) == (0.9, "Use R&D errors")


def test_good_news_is_one_line_until_asked_for(page):
    view = page(every_block())
    assert "Linear Normal" in words(view)
    assert "No sign of trouble" not in words(view)
    click(view, "Details")
    assert words(view).count("No sign of trouble") == 2


def test_a_fold_is_built_on_opening_and_shows_the_latest_report(page):
    view = page([Section("More", [Text("old"), coefficients()])])
    assert not view.findChildren(TableView)
    click(view, "More")
    click(view, "More")
    view.swap([Section("More", [Text("new")])])
    click(view, "More")
    assert words(view) == "new"


def test_scroll_folds_focus_and_typing_survive_a_refresh(page):
    view = page(every_block())
    click(view, "More  more")
    field = view.findChild(QLineEdit)
    field.setFocus()
    QTest.keyClicks(field, "9")
    view.swap(every_block())
    view.page.verticalScrollBar().setValue(300)
    view.swap([Notice("new", "A new notice"), *every_block()])
    assert view.page.verticalScrollBar().value() == 300
    assert "Inside" in words(view)
    assert (QApplication.focusWidget(), field.text()) == (field, "0.959")


def test_every_control_acts(page, tmp_path):
    view = page(every_block())
    QTest.keyClick(view.findChild(QComboBox), Qt.Key.Key_Down)
    assert analysis(view).level == 0.7
    choices = view.findChild(ChoicesView)
    QTest.mouseClick(choices.field, LEFT)
    for row, level in ((1, 0.5), (2, 0.75), (0, 0.5)):
        box = choices.list.visualItemRect(choices.list.item(row))
        QTest.mouseClick(choices.list.viewport(), LEFT, pos=box.topLeft() + QPoint(9, 8))
        assert analysis(view).level == level
    QApplication.activePopupWidget().close()
    (tmp_path / "new.csv").touch()
    click(view, "Open new rows…")
    pick_file(tmp_path / "new.csv")
    assert analysis(view).level == 0.6


def test_controls_of_an_outdated_report_undo_no_later_edit(page):
    view = page(every_block())
    view.state.perform("Elsewhere", Model(level=0.8))
    box = view.findChild(QCheckBox)
    QTest.keyClick(box, Qt.Key.Key_Space)
    assert analysis(view) == Model(level=0.8, intervals="profile")
    QTest.keyClick(box, Qt.Key.Key_Space)
    assert analysis(view) == Model(level=0.8)


def test_the_wheel_scrolls_past_a_choice_without_changing_it(page):
    view = page(every_block(), size=(900, 400))
    turn_wheel(view.findChild(QComboBox), QPoint(9, 9), -1)
    assert analysis(view) == Model()
    assert view.page.verticalScrollBar().value() > 0


def test_refused_text_stays_with_its_reason(page):
    def entered(text):
        if not text.isdigit():
            raise UserError("Type a <number>.")
        return Model(level=int(text) / 100)

    blocks = [Controls([TextInput("Level", "", entered)])]
    view = page(blocks)
    field = view.findChild(QLineEdit)
    QTest.keyClicks(field, "x\r")
    view.swap([replace(blocks[0])])
    assert ("Type a <number>." in words(view), field.text()) == (True, "x")
    field.selectAll()
    QTest.keyClicks(field, "90\r")
    assert (words(view), analysis(view).level) == ("Level", 0.9)


def test_decimal_points_are_painted_in_line(page):
    cells = [1.555, 1000.555, 0.00015]  # the last needs two more decimals than the others
    body = page([Table("t", "T", [Field("v", "V", cells)])]).findChild(TableBody)
    image = body.viewport().grab().toImage()

    ends = [
        max(x for x in range(body.ruled_width) if _inked(image, body, row, x)) for row in range(3)
    ]
    advance = body.fontMetrics().horizontalAdvance("0")
    assert ends[0] == ends[1]
    assert abs(ends[2] - ends[0] - 2 * advance) <= 2


def _inked(image, body, row, x):
    cell = body.cell_rect(row, 0)
    return any(
        image.pixelColor(x, y).lightness() < 200 for y in range(cell.top() + 2, cell.bottom())
    )


def test_tooltips_give_help_reasons_and_all_digits(page):
    view = page(every_block())
    body = view.findChild(TableBody)
    tips = [
        body.tip_at(body.cell_rect(*cell).center()) for cell in ((-1, 1), (0, 1), (3, 1), (3, 3))
    ]
    assert tips == ["The slope", "1234.5678", "It is aliased.", "No test."]
    assert view.findChild(RecordBody).tip_at(QPoint(20, 20)) == "Share explained"


def test_a_million_rows_with_long_names_scroll_and_keep_their_numbers_in_view(page):
    names = ["short"] * 999_999 + ["long " * 200]
    fields = [Field("n", "Name", names, Format.TEXT), Field("v", "V", np.arange(1e6))]
    body = page([Table("t", "T", fields)]).findChild(TableBody)
    body.verticalScrollBar().setValue(10**6)
    assert body.viewport().rect().contains(body.cell_rect(999_999, 1))
    assert body.tip_at(body.cell_rect(999_999, 0).center()) == names[-1]


def test_cells_are_chosen_by_mouse_or_keys_and_bring_their_figure_into_view(page, qtbot):
    table = coefficients(
        36, clicked=lambda row, key: Model(level=row / 100) if key == "t" else None
    )
    view = page([table, scatter(cloud(20), "first")])
    body = view.findChild(TableBody)
    QTest.mouseClick(body.viewport(), LEFT, pos=body.cell_rect(2, 1).center())
    assert analysis(view) == Model()
    QTest.mouseClick(body.viewport(), LEFT, pos=body.cell_rect(2, 2).center())
    assert analysis(view).level == 0.02
    view.await_report()
    QTest.keyClick(body, Qt.Key.Key_Down)
    QTest.keyClick(body, Qt.Key.Key_Return)
    assert analysis(view).level == 0.03
    view.swap([table, scatter(cloud(20), "second")])
    plot = view.findChild(Plot)
    qtbot.waitUntil(lambda: in_full_view(view, plot))


def test_a_table_is_copied_by_keys_or_button_and_one_too_large_says_so(page, qtbot):
    view = page([coefficients()])
    table = view.findChild(TableView)
    table.body.setFocus()
    QTest.keyClick(table.body, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert "I(age<30)\t" in QApplication.clipboard().text()
    view.swap([coefficients(40_000)])
    QTest.mouseMove(view.windowHandle(), table.mapTo(view, QPoint(9, 9)))
    with qtbot.waitSignal(view.state.jobs.failed):
        click(table, "Copy this table")


def test_only_a_slow_report_dims_the_last_and_its_parts_replace_it_in_turn(page, qtbot):
    view = page([Text("old"), coefficients()])
    view.await_report()
    view.display(Report("Test", [Text("part")], complete=False))
    assert not view.dimmed
    assert "old" in words(view)
    qtbot.waitUntil(lambda: "part" in words(view))
    assert view.dimmed
    assert view.findChild(TableView).isVisible()
    view.swap([Text("whole")])
    assert (view.dimmed, words(view)) == (False, "whole")


def test_a_failure_in_a_later_part_leaves_the_earlier_ones(page):
    view = page([Text("old"), coefficients()])
    view.await_report()
    view.display(Report("Test", [Text("sound")], complete=False))
    view.display_error(UserError("Too few rows"))
    assert "sound" in words(view)
    assert "Too few rows" in words(view)
    assert "Coefficients" not in words(view)
