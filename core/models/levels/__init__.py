"""What ordinal and multinomial models share."""

from core.models.levels import notices, overlap, rows, wording
from core.models.levels.fit import LevelFit, fitted_levels, level_fit, level_totals

__all__ = [
    "LevelFit",
    "fitted_levels",
    "level_fit",
    "level_totals",
    "notices",
    "overlap",
    "rows",
    "wording",
]
