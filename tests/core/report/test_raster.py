import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.report.raster import Frame, coverage, pixels_of, shaded, tally, tally_points

FRAME = Frame(left=-2, right=2, top=3, bottom=-1, width=40, height=20)
BLUE, RED, BLACK = (0, 0, 255), (255, 0, 0), (0, 0, 0)


def covered(x, y, **options):
    pixels = pixels_of(np.array(x, float), np.array(y, float), FRAME)
    return coverage(tally(pixels, FRAME), FRAME, **options)


@given(st.integers(0, 1000), st.sampled_from([0, 1, 500, 70_000]))
def test_every_point_is_counted_where_a_histogram_puts_it(seed, count):
    x, y = np.random.default_rng(seed).normal(size=(2, count)) * 2
    counts = tally(pixels_of(x, y, FRAME), FRAME)[0]
    expected = np.histogram2d(y, x, bins=(20, 40), range=((-1, 3), (-2, 2)))[0][::-1]
    assert np.array_equal(counts[1:-1, 1:-1], expected)
    assert counts.sum() == count


def test_a_lone_point_shows_beside_a_million():
    image = shaded(covered([1.55, *[-1] * 10**6], [2.1, *[0] * 10**6]), [BLUE], BLACK)
    lone = image[:, 30:, 3]
    assert np.count_nonzero(lone) == 21
    assert lone[4, 5] >= 127
    assert image[15, 10, 3] == 255


def test_points_out_of_view_leave_no_trace():
    assert not covered([-1e300, 1e300, 0, 2.01], [0, 0, 9, 0]).any()


@pytest.mark.parametrize(
    ("tip", "rows"), [(2.1, range(2, 16)), (50, range(16)), (-9, range(16, 20))]
)
def test_a_stem_reaches_from_zero_even_to_a_tip_out_of_view(tip, rows):
    assert np.flatnonzero(covered([0.05], [tip], stems=True)[0, :, 20]).tolist() == list(rows)


def test_series_keep_their_colours_and_mix_by_number():
    x, series = np.array([-1.0, *[1] * 4000]), np.array([1, *[0] * 3000, *[1] * 1000], np.int8)
    counts = tally(pixels_of(x, np.zeros_like(x), FRAME), FRAME, series, 2)
    image = shaded(coverage(counts, FRAME), [BLUE, RED], BLACK)
    assert image[15, 10].tolist() == [128, 0, 0, 128]
    assert image[15, 30].tolist() == [64, 0, 191, 255]


def test_counting_points_in_parts_loses_none():
    random = np.random.default_rng(0)
    x, y = random.normal(5, 5, (2, 1_200_000))
    series = random.integers(0, 3, len(x))
    whole = tally(pixels_of(x, y, FRAME), FRAME, series, 3)
    assert np.array_equal(tally_points(x, y, FRAME, series, 3), whole)
