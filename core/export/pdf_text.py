"""Text for ReportLab's paragraphs, with each character in a font that has it."""

from functools import cache, partial
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from arabic_reshaper import ArabicReshaper
from bidi import get_display
from matplotlib import get_data_path
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from core.export.figure.fonts import fonts_for
from core.export.paper import RIGHT_TO_LEFT, with_symbols

REGULAR, BOLD, ITALIC = "STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic"  # in Matplotlib
_LONGEST_UNBROKEN = 60


class Typesetter:
    def __init__(self) -> None:
        self.missing: set[str] = set()  # characters that no font here has
        for face in (REGULAR, BOLD, ITALIC):
            _bundled(face)

    def markup(self, text: str, face: str = REGULAR) -> str:
        italic = ITALIC if face == REGULAR else face
        return with_symbols(text, partial(self._set, face), partial(self._set, italic))

    def _set(self, face: str, text: str) -> str:
        text = RIGHT_TO_LEFT.sub(lambda found: _as_drawn(found[0]), text)
        parts = []
        for font, run in groupby(text, lambda character: _font_with(character, face)):
            characters = "".join(run)
            if font is None:
                self.missing.update(characters)
                characters = "".join(f"[U+{ord(each):04X}]" for each in characters)
            parts.append(f'<font name="{font or face}">{escape(characters)}</font>')
        return "".join(parts)


def _as_drawn(text: str) -> str:
    """Joined up and from right to left, and on one line, or its words would come out of order."""
    drawn = str(get_display(_reshaper().reshape(text), base_dir="R"))
    return drawn.replace(" ", "\N{NBSP}") if len(drawn) <= _LONGEST_UNBROKEN else drawn


@cache
def _reshaper() -> ArabicReshaper:
    return ArabicReshaper({"delete_harakat": False, "support_ligatures": False})


@cache
def _font_with(character: str, face: str) -> str | None:
    def has(font: TTFont | None) -> bool:
        return font is not None and ord(character) in font.face.charToGlyph

    if known := next((name for name in (face, REGULAR) if has(_bundled(name))), None):
        return known
    entry = fonts_for(character)[-1]
    return entry.name if has(_registered(entry.name, entry.fname, entry.index)) else None


def _bundled(name: str) -> TTFont | None:
    return _registered(name, str(Path(get_data_path(), "fonts", "ttf", f"{name}.ttf")), 0)


@cache
def _registered(name: str, path: str, index: int) -> TTFont | None:
    try:
        font = TTFont(name, path, subfontIndex=index)
    except TTFError:  # ReportLab embeds TrueType outlines only
        return None
    pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(name)
    return font
