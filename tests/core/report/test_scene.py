import numpy as np
import pytest

from core.report.figures import Axis, Bars, Figure, Groups, Intervals, Line, Points, Tiles
from core.report.scene import scene_of


def scene(*marks, x=None, y=None):
    return scene_of(Figure("f", "", x or Axis(), y or Axis(), marks))


def test_points_that_cannot_be_drawn_go_and_the_rest_keep_their_rows_and_labels():
    x, y = np.array([1, np.nan, 10, 0, 100]), np.arange(5.0)
    (points,) = scene(Points(x, y, np.arange(10, 15), labelled=[4, 1]), x=Axis(scale="log")).marks
    assert points.x.tolist() == [0, 1, 2]
    assert points.rows.tolist() == [10, 12, 14]
    assert points.rows[points.labelled].tolist() == [14]


def test_guides_and_endless_whiskers_do_not_widen_the_view():
    one = np.ones(1)
    made = scene(
        Intervals(one, 5 * one, 0 * one, np.inf * one),
        Line(np.array([0, 1e6]), np.array([0, 1e6]), sets_range=False),
    )
    assert made.y == pytest.approx((-0.25, 5.25))


@pytest.mark.parametrize("values", [[], [0], [7e20, 7e20], [np.nan], [1, 1 + 1e-15]])
def test_a_view_always_has_some_width(values):
    low, high = scene(Points(np.array(values, float), np.array(values, float))).x
    assert 1e-3 * abs(high) < high - low < np.inf


def test_a_heat_map_without_numbers_has_a_key_to_its_colours():
    assert [key.value for key in scene(Tiles(np.eye(2))).legend] == [-1, -0.5, 0, 0.5, 1]
    assert not scene(Tiles(np.eye(1), [["1"]])).legend


def test_bars_stand_on_the_axis():
    assert scene(Bars(np.arange(2.0), np.array([3.0, 4]))).y[0] == 0


def test_a_long_line_is_thinned_without_losing_a_spike_or_its_ends():
    y = np.zeros(1_000_777)
    y[[123_457, 1_000_700]] = 9, -4
    (line,) = scene(Line(np.arange(float(len(y))), y)).marks
    assert len(line.x) < 3000
    assert {0, 123_457, 1_000_700, 1_000_776} <= set(line.x)


def test_groups_beyond_the_colours_share_one_and_the_legend_says_so():
    codes = np.arange(-1, 10)
    made = scene(Points(codes * 1.0, codes * 1.0, groups=Groups("g", codes, "abcdefghij")))
    assert [key.text for key in made.legend] == ["g:", *"abcdef", "4 others", "(missing)"]
    assert made.marks[0].groups.codes.tolist() == [7, 0, 1, 2, 3, 4, 5, 6, 6, 6, 6]
