"""The look of the window: one spacing scale, one accent, and colours for light and dark."""

import re
from dataclasses import asdict
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

import resources
from core.report.palette import DARK, LIGHT, Colours

RESOURCES = Path(resources.__file__).parent
APPEARANCES = {"system": "Follow the System", "light": "Light", "dark": "Dark"}
TIGHT, GAP, MARGIN, WIDE = 4, 8, 12, 20
TEXT_SIZES = (85, 100, 115, 130, 150, 175, 200)  # in per cent
USUAL_TEXT_SIZE = 100
FONT_PIXELS = 13
_GROWS_WITH_TEXT = re.compile(r"((?:font-size|min-height|max-height|max-width): )(\d+)px")


class Theme(QObject):
    """Widgets that paint themselves read `colours` when they paint, and listen to `changed`."""

    changed = Signal()
    text_resized = Signal()  # just after `changed`
    colours = LIGHT
    appearance = "light"
    text_size = USUAL_TEXT_SIZE

    def install(self, appearance: str, text_size: int = USUAL_TEXT_SIZE) -> None:
        self.text_size = text_size
        QApplication.setStyle("Fusion")
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.apply(appearance)

    def apply(self, appearance: str) -> None:
        """`appearance` is one of APPEARANCES."""
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = appearance == "dark" or (appearance == "system" and system_is_dark)
        self.appearance = appearance
        self.colours = DARK if dark else LIGHT
        application.setStyleSheet("")  # replacing a sheet outright takes four times as long
        font = application.font()
        font.setPixelSize(scaled(FONT_PIXELS))
        application.setFont(font)
        application.setPalette(_palette(self.colours))
        application.setStyleSheet(_style_sheet(self.colours))
        self.changed.emit()

    def resize_text(self, size: int) -> None:
        if size != self.text_size:
            self.text_size = size
            self.apply(self.appearance)
            self.text_resized.emit()

    def _follow_system(self) -> None:
        self.apply(self.appearance)


def tint(name: str | QColor, opacity: float = 1.0) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


def scaled(pixels: int) -> int:
    """A length that holds text, as it is at the chosen text size."""
    return round(pixels * theme.text_size / USUAL_TEXT_SIZE)


def set_role(widget: QWidget, role: str) -> None:
    """Picks one of the looks that the style sheets define, even for a widget already shown."""
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def _style_sheet(colours: Colours) -> str:
    folder = RESOURCES / "themes"
    sheets = sorted(folder.glob("*.qss"), key=lambda path: (path.stem != "base", path.stem))
    text = "\n".join(sheet.read_text("utf-8") for sheet in sheets)
    text = _GROWS_WITH_TEXT.sub(lambda found: f"{found[1]}{scaled(int(found[2]))}px", text)
    return Template(text).safe_substitute(
        asdict(colours), images=folder.as_posix(), shade="dark" if colours is DARK else "light"
    )


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (colours.text, texts),
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.border, (role.Mid,)),
        (colours.accent_wash, (role.Highlight,)),
        (colours.accent, (role.Accent, role.Link, role.LinkVisited)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = tint(colours.muted, 0.65)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    return palette


theme = Theme()
