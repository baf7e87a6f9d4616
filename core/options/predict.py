"""The new rows on a model's Predict tab."""

from msgspec import Struct


class PredictOptions(Struct, frozen=True, omit_defaults=True):
    pass
