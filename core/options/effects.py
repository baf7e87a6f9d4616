"""The choices on a model's Effects tab."""

from msgspec import Struct


class EffectOptions(Struct, frozen=True, omit_defaults=True):
    pass
