"""The ways in which people and programs write that a value is missing."""

from core.arrays import Mask
from core.data.reading.cells import LETTER, Texts, matches

_CAPITALS = "A-ZÀ-ÞĀ-ſΆ-ΫЀ-Я"
# Spreadsheet errors are capitals after a #, and in all but a few languages end in ! or ?.
_ERROR = (
    rf"#[¡¿]?[{_CAPITALS}][{_CAPITALS}/0-9_. ]*[!?]|#[{_CAPITALS}]+/[{_CAPITALS}0-9]+"
    r"|#{3,}|(?:Err|Fehler):\d{3}"
    r"|#(?:NV|YOK|BRAK|HIÁNYZIK|NEDOSTUPNÝ|NENÍ_K_DISPOZICI|GETTING_DATA)"
)
_ANYWHERE = (
    rf"|{_ERROR}|\.{{1,3}}|…|[-–—−]|--+|\?|NaN|nan|NaT|null|NULL|\(null\)|<NA>|\\N"
    r"|(?i:n/a|n\. ?[adv]\.?|k\. ?a\.?)"
)
# Among categories these may be meant: sodium, North Dakota, no treatment.
_AMONG_VALUES = rf"(?i:na|nan|nd|n/d|s/d|none|null|nil|missing)|#{LETTER}\S*|:|\.[a-z]|_+"

DOUBTFUL = ("NA", "None")


def missing_categories(words: Texts) -> Mask:
    return matches(words, _ANYWHERE)


def missing_values(words: Texts) -> Mask:
    """The marks for missing in a column of numbers or dates."""
    return matches(words, f"{_ANYWHERE}|{_AMONG_VALUES}")


def telling_marks(words: Texts) -> Mask:
    """Those that may stand for zero or too little to detect, so that the user should see them."""
    return matches(words, "(?i:none|nil|nd)")
