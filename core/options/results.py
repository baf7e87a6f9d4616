"""The choices on a model's Results tab."""

from msgspec import Struct


class ResultOptions(Struct, frozen=True, omit_defaults=True):
    pass
