from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from core.report.figures import (
    Axis,
    Band,
    Bars,
    Figure,
    Groups,
    Intervals,
    Line,
    Points,
    Rule,
    Tiles,
)
from gui.theme import theme
from gui.widgets.plots.grid import FigureGrid
from tests.gui.reports import (
    LEFT,
    PLAIN,
    cloud,
    drag,
    every_figure,
    in_full_view,
    pixel,
    scatter,
    turn_wheel,
)

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
SIZES = pytest.mark.parametrize("count", [200, 30_000], ids=["drawn", "binned"])


def plots(view):
    return view.findChild(FigureGrid).plots


def looks_selected(plot, point):
    seen, wanted = plot.grab().toImage().pixelColor(point), QColor(theme.colours.selected)
    return np.abs(np.subtract(seen.getRgb(), wanted.getRgb())).max() < 50


def selected(view):
    return np.flatnonzero(view.state.selection).tolist()


@SIZES
def test_a_brush_selects_exactly_its_rows_and_lights_them_in_every_plot(page, settle, count):
    frame = cloud(count)
    view = page([scatter(frame), scatter(frame.rename(columns={"x": "y", "y": "x"}), "b")], frame)
    first, second = plots(view)
    start, end = pixel(first, 60, 0), first.axes.area.topRight()
    drag(first, start, start + QPoint(20, -20), end)
    corner = start - first.axes.area.topLeft()
    inside = (frame.x >= first.frame.x_at(corner.x())) & (frame.y >= first.frame.y_at(corner.y()))
    assert selected(view) == np.flatnonzero(inside).tolist() != []
    settle()
    right, left = frame.iloc[frame.x.argmax()], frame.iloc[frame.x.argmin()]
    assert looks_selected(second, pixel(second, right.y, right.x))
    assert not looks_selected(second, pixel(second, left.y, left.x))

    view.state.select((frame.x == left.x).to_numpy())  # as the grid does
    settle()
    assert looks_selected(second, pixel(second, left.y, left.x))
    assert not looks_selected(second, pixel(second, right.y, right.x))


def test_a_binned_selection_looks_the_same_however_it_was_reached(page, settle):
    frame = cloud(30_000)
    view = page([scatter(frame)], frame)
    (plot,), pictures = plots(view), []
    for limits in ([50], [0, 49, 50], [99, 51, 50]):
        view.state.select(np.zeros(len(frame), bool))
        plot.hide()
        plot.show()
        for limit in limits:
            view.state.select((frame.x > limit).to_numpy())
            settle()
        pictures.append(plot.grab().toImage())
    assert pictures[0] == pictures[1] == pictures[2]


def test_a_binned_selection_still_shows_where_its_rows_crowd(page, settle):
    frame = cloud(60_000)
    frame.loc[:50_000, ["x", "y"]] = 50.0, 25.0
    view = page([scatter(frame)], frame)
    (plot,), edge = plots(view), frame.iloc[frame.x.argmax()]
    view.state.select(np.ones(len(frame), bool))
    settle()
    assert looks_selected(plot, pixel(plot, edge.x, edge.y))
    assert not looks_selected(plot, pixel(plot, 50, 25))


def test_no_group_buries_the_others(page):
    frame = cloud(6000)
    groups = Groups("g", np.arange(6000) // 3000, ["blue", "orange"])
    (plot,) = plots(page([scatter(frame, groups=groups)], frame))
    image, middle = plot.grab().toImage(), pixel(plot, 50, 25)
    colours = [image.pixelColor(middle + QPoint(x - 30, y - 8)) for x, y in np.ndindex(60, 16)]
    assert 0.3 < np.mean([colour.red() > colour.blue() for colour in colours]) < 0.7


@SIZES
def test_clicks_select_extend_and_clear(page, count):
    frame = cloud(count)
    view = page([scatter(frame)], frame)
    (plot,) = plots(view)
    high, low = int(frame.y.argmax()), int(frame.y.argmin())
    for row, modifier, expected in [
        (high, PLAIN, {high}),
        (low, PLAIN, {low}),
        (high, SHIFT, {low, high}),
        (low, CONTROL, {high}),
    ]:
        QTest.mouseClick(plot.viewport(), LEFT, modifier, pixel(plot, *frame.iloc[row]))
        assert set(selected(view)) == expected
    there = pixel(plot, *frame.iloc[low])
    drag(plot, there - QPoint(2, 2), there + QPoint(2, 2), modifier=SHIFT)
    assert set(selected(view)) == {low, high}
    QTest.keyClick(plot, Qt.Key.Key_Escape)
    assert selected(view) == []
    QTest.keyClick(plot, Qt.Key.Key_A, CONTROL)
    assert view.state.selection.all()


def test_a_plot_of_a_longer_table_selects_only_rows_that_exist(page):
    view = page([scatter(cloud(200))], cloud(20))
    QTest.keyClick(plots(view)[0], Qt.Key.Key_A, CONTROL)
    assert selected(view) == list(range(20))


@SIZES
def test_hovering_names_the_row_and_its_values(page, count):
    frame = cloud(count).assign(name="<b>Ann")
    view = page([scatter(frame)], frame)
    (plot,), row = plots(view), frame.y.argmax()
    QTest.mouseMove(plot.viewport(), pixel(plot, frame.x[row], frame.y[row]))
    assert f"Row {row + 1:,}\n" in QToolTip.text()
    assert "name: &lt;b&gt;Ann" in QToolTip.text()


def test_the_plain_wheel_scrolls_and_with_control_zooms_about_the_pointer(page):
    frame = cloud(200)
    view = page(every_figure(frame), frame)
    plot = plots(view)[0]
    home, point = plot.frame, pixel(plot, 40, 20)
    turn_wheel(plot, point, 3, CONTROL)
    assert plot.frame.right - plot.frame.left < 0.6 * (home.right - home.left)
    assert (pixel(plot, 40, 20) - point).manhattanLength() <= 2
    drag(plot, point, point + QPoint(30, 10), button=Qt.MouseButton.RightButton)
    assert (pixel(plot, 40, 20) - point - QPoint(30, 10)).manhattanLength() <= 2
    assert not QApplication.activePopupWidget()
    QTest.mouseDClick(plot.viewport(), LEFT, PLAIN, point)
    assert (plot.frame, view.page.verticalScrollBar().value()) == (home, 0)
    turn_wheel(plot, point, -1)
    assert plot.frame == home
    assert view.page.verticalScrollBar().value() > 0


def test_zoom_survives_a_refresh_unless_the_axes_change(page):
    frame = cloud(200)
    view = page([scatter(frame)], frame)
    (plot,) = plots(view)
    QTest.keyClick(plot, Qt.Key.Key_Plus)
    zoomed = plot.frame
    view.swap([scatter(frame + 1)])
    assert (plots(view), plot.frame) == ([plot], zoomed)
    view.swap([replace(scatter(frame), y=Axis("Something else"))])
    assert plot.frame.left < frame.x.min()


def test_four_plots_fit_together_and_the_buttons_enlarge_and_pan_one(page, qtbot):
    frame = cloud(200)
    view = page(every_figure(frame)[:4], frame, size=(925, 520))
    grid = view.findChild(FigureGrid)
    assert all(in_full_view(view, plot) for plot in grid.plots)
    plot = grid.plots[1]
    QTest.mouseMove(plot.viewport(), QPoint(9, 9))
    QTest.mouseClick(grid.tools.enlarge, LEFT)
    assert [other for other in grid.plots if other.isVisible()] == [plot]
    assert plot.width() == grid.width()
    QTest.mouseClick(grid.tools.pan, LEFT)
    drag(plot, QPoint(200, 200), QPoint(260, 260))
    assert (plot.zoomed, selected(view)) == (True, [])
    QTest.mouseClick(grid.tools.reset, LEFT)
    QTest.keyClick(plot, Qt.Key.Key_Escape)
    assert all(other.isVisible() and not other.zoomed for other in grid.plots)


def test_labels_of_crowded_rows_neither_collide_nor_leave_the_view(page):
    frame = cloud(50)
    frame.iloc[:6] = 100
    view = page([scatter(frame, labelled=range(6))], frame)
    (plot,) = plots(view)
    area = QRectF(0, 0, plot.frame.width, plot.frame.height)
    assert [label.text for label in plot.labels] == list("123456")
    assert all(area.contains(QRectF(*label.box)) for label in plot.labels)
    assert not any(a.box.meets(b.box) for a, b in combinations(plot.labels, 2))


def test_a_dragged_rule_stays_under_the_pointer_and_is_one_undo_step(page):
    frame = cloud(20)
    dates = every_figure(frame)[5]
    view = page([dates], frame)
    (plot,), state = plots(view), view.state
    state.changed.connect(view.await_report)
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, pixel(plot, 19300, 0.5))
    for value in (0.4, 0.3, 0.2):
        QTest.mouseMove(plot.viewport(), pixel(plot, 19300, value))
    assert state.current.analysis.level == pytest.approx(0.4, abs=0.01)  # its report is awaited
    view.swap([replace(dates)])
    assert plot.rules[0].value == pytest.approx(0.2, abs=0.01)
    QTest.mouseMove(plot.viewport(), pixel(plot, 19300, 0.1))
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, pixel(plot, 19300, 0.1))
    assert plot.rules[0].value == state.current.analysis.level == pytest.approx(0.1, abs=0.01)
    view.swap([replace(dates)])
    assert plot.rules[0].value == 0.5
    state.undo()
    assert (state.current.analysis.level, state.history.undo_label) == (0.95, None)


def test_tiles_bars_and_intervals_answer_the_pointer(page):
    figures = every_figure(cloud(20))
    view = page([figures[3], figures[4], figures[6]])
    bars, forest, tiles = plots(view)
    for plot, x, y, tip in [
        (bars, 1, 2, "R&amp;D: 8"),
        (forest, 0, 0, "age: 0.5 (0 to 1)"),
        (tiles, 0, 0, "age and age: 1.00"),
    ]:
        QTest.mouseMove(plot.viewport(), pixel(plot, x, y))
        assert tip in QToolTip.text()
    QTest.mouseClick(tiles.viewport(), LEFT, PLAIN, pixel(tiles, 1, 2))
    assert view.state.current.analysis.level == 0.7


@SIZES
def test_every_mark_is_drawn_in_both_themes(page, qtbot, settle, count):
    frame = cloud(count)
    view = page(every_figure(frame), frame, size=(900, 2000))
    qtbot.waitUntil(lambda: len(plots(view)) == 8)
    try:
        for appearance in ("dark", "light"):
            theme.apply(appearance)
            settle()
            for plot in plots(view)[:7]:
                image = plot.grab(plot.axes.area).toImage()
                spots = np.ndindex(image.width() // 4, image.height() // 2)
                colours = [image.pixelColor(4 * x, 2 * y) for x, y in spots]
                assert sum(abs(c.red() - c.blue()) > 50 for c in colours) > 20, plot.figure.name
                assert plot.grab().toImage().pixelColor(0, 0).name() == theme.colours.surface
    finally:
        theme.apply("light")


@pytest.mark.parametrize("scale", ["linear", "log", "date"])
@pytest.mark.parametrize(
    "values", [[], [0, 0], [np.nan, np.inf, -np.inf], [-1e200, 1e200], [1e-300]]
)
def test_awkward_values_can_be_drawn_hovered_and_zoomed(page, scale, values):
    v, axis = np.array(values, float), Axis("v", scale=scale)
    marks = [Points(v, v, np.arange(len(v)), shape="stem", labelled=range(len(v))), Line(v, v)]
    marks += [Band(v, v, v), Bars(v, v), Intervals(v, v, v, v), Rule("x", np.nan)]
    tiles = Figure("t", "", Axis(), Axis(), [Tiles(np.full((1, 1), np.nan))])
    view = page([Figure("f", "F", axis, axis, marks), tiles])
    for plot in plots(view):
        for notches in (60, -200):
            turn_wheel(plot, plot.axes.area.center(), notches, CONTROL)
            QTest.mouseMove(plot.viewport(), plot.axes.area.center() + QPoint(notches % 7, 0))
            plot.grab()
            assert plot.frame.left < plot.frame.right
            assert not any("nan" in text or "inf" in text for _, text in plot.axes.x_ticks)


def test_many_figures_come_a_few_at_a_time_and_never_show_the_last_report(page, qtbot):
    frame = cloud(20)
    matrix = [replace(scatter(frame, f"m{index}"), size="small") for index in range(16)]
    view = page(matrix, frame)
    grid = view.findChild(FigureGrid)
    qtbot.waitUntil(lambda: len(grid.plots) == 16)
    assert len({plot.x() for plot in grid.plots}) == 4
    before, later = grid.plots, [replace(figure) for figure in matrix]
    grid.display(later)
    assert all(plot.figure in later for plot in before if plot.isVisible())
    qtbot.waitUntil(lambda: grid.plots == before)


@SIZES
def test_the_keys_go_from_point_to_point_and_select(page, count):
    frame = cloud(count)
    frame.loc[:2, "x"] = frame.x.min() - 1  # points that lie level are not skipped
    view = page([scatter(frame)], frame)
    (plot,) = plots(view)
    for key in [Qt.Key.Key_Right, Qt.Key.Key_Space] * 4:
        QTest.keyClick(plot, key)
    assert selected(view) == sorted(frame.x.nsmallest(4).index)
    assert f"Row {frame.x.nsmallest(4).index[-1] + 1:,}" in QToolTip.text()

    plot.clear_selection()
    plot.display(plot.figure)
    QTest.keyClick(plot, Qt.Key.Key_Down, SHIFT)
    QTest.keyClick(plot, Qt.Key.Key_Space)
    assert selected(view) == [frame.y.argmax()]
