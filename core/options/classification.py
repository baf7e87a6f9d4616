"""Where a predicted probability becomes a predicted event."""

from msgspec import Struct


class ClassificationOptions(Struct, frozen=True, omit_defaults=True):
    threshold: float = 0.5
