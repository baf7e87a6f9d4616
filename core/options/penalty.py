"""The choices on a model's Penalty tab that leave the fit as it is."""

from msgspec import Struct


class PenaltyOptions(Struct, frozen=True, omit_defaults=True):
    resamples: int = 0  # over which selection is counted; none until it is asked for
