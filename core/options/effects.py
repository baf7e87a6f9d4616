"""The choices on a model's Effects tab. One that no longer applies is passed over."""

from typing import Literal

from msgspec import Struct

from core.names import ColumnName


class EffectOptions(Struct, frozen=True, omit_defaults=True):
    predictor: ColumnName | None = None  # by default, all of them
    by: ColumnName | None = None  # gives the predictor a curve for each of several values
    at: tuple[str, ...] = ()  # those values, as typed; by default a low, middle and high one
    model_scale: bool = False  # log odds or logs, in place of the outcome's own units
    answer: str = ""  # one level of the outcome, or "0" for the probability of a count of zero
    pairs: Literal["all", "reference", "average"] = "all"  # what each level is compared with
    adjusted: bool = True  # for the number of comparisons
