"""A model, and how its results are to be shown."""

from typing import Literal

from msgspec import Struct

from core.models.spec import ModelSpec


class Model(Struct, frozen=True, omit_defaults=True, tag="model"):
    spec: ModelSpec = ModelSpec()
    level: float = 0.95
    intervals: Literal["wald", "profile"] = "wald"
