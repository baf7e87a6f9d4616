"""What ordinal and multinomial models share."""

from core.models.levels import checks, inference, notices, rows, wording

__all__ = ["checks", "inference", "notices", "rows", "wording"]
