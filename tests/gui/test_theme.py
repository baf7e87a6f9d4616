import re

import pytest
from PySide6.QtGui import QColor, QTextDocument

from gui.icons import icon
from gui.theme import DARK, LIGHT, RESOURCES, theme
from gui.widgets.plain import plain_caption, plain_tooltip


@pytest.mark.parametrize("path", sorted((RESOURCES / "icons").glob("*.svg")), ids=lambda p: p.stem)
def test_every_icon_draws_something(path):
    image = icon(path.stem).pixmap(24, 24).toImage()
    assert any(image.pixelColor(x, y).alpha() for x in range(24) for y in range(24))


def test_an_icon_without_room_logs_nothing(qtlog):
    assert icon("plus").pixmap(0, 24).isNull()
    assert qtlog.records == []


def test_an_icon_follows_the_theme():
    plus = icon("plus")
    theme.apply("dark")
    in_the_dark = plus.pixmap(48, 48).toImage().pixelColor(24, 24)
    theme.apply("light")
    assert in_the_dark == QColor(DARK.text)
    assert plus.pixmap(48, 48).toImage().pixelColor(24, 24) == QColor(LIGHT.text)


def test_style_sheets_name_only_colours_that_exist(qapp):
    assert re.findall(r"\$\w+", qapp.styleSheet()) == []


def test_users_text_stays_text():
    text = "I(age<30) & <b>R&D</b>"
    shown = QTextDocument()
    shown.setHtml(plain_tooltip(text))
    assert shown.toPlainText() == text
    assert plain_caption("R&D\tcosts\n2024") == "R&&D costs 2024"
