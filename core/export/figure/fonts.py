"""Which of the system's fonts it takes to write a text."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

_PLAIN = ("Arial", "Helvetica", "Liberation Sans", "FreeSans", "DejaVu Sans")
_BOXES = ("Last Resort", "LastResort", ".LastResort")  # these claim every character


def fonts_for(text: str) -> list[FontEntry]:
    """A plain sans, and then those that have the characters it lacks."""
    found = (font for character in sorted(set(text)) if (font := _font_with(character)))
    return list(dict.fromkeys([_upright_fonts()[0], *found]))


def spelt_out(text: str) -> str:
    """A character that no font here has is given by its code, since an empty box says nothing."""
    return "".join(each if _font_with(each) else f"[U+{ord(each):04X}]" for each in text)


def on_one_line(text: str) -> str:
    return "".join(
        " " if unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") else each for each in text
    )


@cache
def _upright_fonts() -> list[FontEntry]:
    def rank(font: FontEntry) -> tuple[int, bool, str]:
        place = _PLAIN.index(font.name) if font.name in _PLAIN else len(_PLAIN)
        return place, "Sans" not in font.name, font.name

    regular = [
        font
        for font in fontManager.ttflist
        if (font.style, font.stretch) == ("normal", "normal")
        and font.weight in (300, 400, 500)
        and not font.name.startswith(_BOXES)
    ]
    return sorted(regular, key=lambda font: (rank(font), font.weight != 400))


@cache
def _font_with(character: str) -> FontEntry | None:
    def search() -> FontEntry | None:
        return next((f for f in _upright_fonts() if ord(character) in _characters(f)), None)

    return search() or (search() if _add_new_fonts() else None)


@cache
def _add_new_fonts() -> bool:
    """matplotlib lists the system's fonts once, and would never see one installed later."""
    new = set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}
    for path in sorted(new):
        with suppress(OSError, RuntimeError, NotImplementedError):  # such as a font of bitmaps
            fontManager.addfont(path)
    _upright_fonts.cache_clear()
    return bool(new)


@cache
def _characters(font: FontEntry) -> frozenset[int]:
    try:
        return frozenset(FT2Font(font.fname, face_index=font.index).get_charmap())
    except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
        return frozenset()
