import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from core.errors import UserError
from core.export.figure import FORMATS, panels, render
from core.export.figure.fonts import fonts_for, spelt_out
from core.report.figures import Axis, Bars, Figure, Groups, Points
from core.report.palette import LIGHT, rgb
from tests.gui.reports import cloud, every_figure, scatter

AWKWARD = ["$x^2$ \\input{x}", "<b> a & b_1 %", "=1+1 'q' `x`", "αβγ 中文 مرحبا"]


def pixels(picture, **options):
    return np.array(Image.open(io.BytesIO(render(picture, "png", **options))))


def texts(picture, **options):
    root = ElementTree.fromstring(render(picture, "svg", **options))
    return [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("figure", every_figure(cloud(300)), ids=lambda figure: figure.name)
def test_every_mark_is_drawn_on_white_with_its_words(figure):
    image = pixels(figure, size=(288, 216), dpi=100)
    assert image.shape == (300, 400, 4) and (image[-1, -1] == 255).all()
    assert image[40:-60, 200:, :3].min() < 200
    assert {figure.title, figure.x.label, figure.y.label} - {""} <= set(texts(figure))
    assert figure.title not in texts(figure, titled=False)


def test_marks_lie_where_their_values_are_in_the_colours_of_the_screen():
    bars = [Bars(np.array([at]), np.array([end]), colour=at) for at, end in enumerate((1.0, 3.0))]
    image = pixels(Figure("bars", "", Axis(), Axis(), bars))[..., :3].astype(float)

    def area(colour):
        return (abs(image - (0.8 * np.array(rgb(colour)) + 51)).max(axis=2) < 6).sum()

    assert area(LIGHT.series[1]) / area(LIGHT.series[0]) == pytest.approx(3, rel=0.03)


@pytest.mark.parametrize("text", AWKWARD)
def test_users_text_stays_text(text):
    figure = Figure("f", text, Axis("two\nlines\x00"), Axis(categories=[text]), [])
    assert texts(figure).count(text) == 2
    assert "two lines " in texts(figure)
    assert pixels(figure, dpi=72).min() < 100


def test_a_character_has_a_font_or_is_spelt_out():
    assert spelt_out("αβ مرحبا") == "αβ مرحبا"  # matplotlib's own DejaVu Sans has them
    assert spelt_out("a\U000e0fff") == "a[U+E0FFF]"
    assert not any("Resort" in font.name for font in fonts_for("中\U000e0fff"))


def test_a_pdf_has_the_size_asked_for_and_no_type_3_font():
    pdf = render(scatter(cloud(50)), "pdf", (300, 200))
    assert re.search(rb"MediaBox \[ 0 0 300 200 \]", pdf) and b"/Type3" not in pdf


@pytest.mark.parametrize("format", FORMATS)
def test_a_million_mixed_points_stay_under_two_megabytes(format):
    random = np.random.default_rng(0)
    x, y = random.random((2, 1_000_000))
    groups = Groups("g", random.integers(7, size=len(x)), "abcdefg")
    figure = Figure("f", "", Axis(), Axis(), [Points(x, y, groups=groups)], size="full")
    assert len(render(figure, format, (470, 470))) < 2_000_000


def test_one_outlier_in_a_million_points_shows():
    x, y = np.random.default_rng(0).random((2, 1_000_000))
    x[7] = y[7] = 10
    image = pixels(Figure("f", "", Axis(), Axis(), [Points(x, y)])).astype(int)
    blue = image[..., 2] - image[..., 0] > 40
    rows, columns = np.nonzero(blue[: len(blue) // 2])
    assert 20 < len(rows) < 200 and columns.min() > 0.85 * blue.shape[1]


def test_small_figures_make_one_matrix_of_bearable_size():
    small = [replace(scatter(cloud(9000), f"p{at}"), size="small") for at in range(9)]
    before, matrix = panels([scatter(cloud(9)), *small])
    assert isinstance(before, Figure) and matrix == small
    assert "P8" in texts(matrix) and len(render(matrix, "svg")) < 2_000_000


def test_a_vast_image_is_refused():
    with pytest.raises(UserError, match="million pixels"):
        render(scatter(cloud(9)), "png", (2000, 2000), 1200)
