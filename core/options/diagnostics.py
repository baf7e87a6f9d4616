"""The choices on a model's Diagnostics tab."""

from msgspec import Struct


class DiagnosticOptions(Struct, frozen=True, omit_defaults=True):
    pass
