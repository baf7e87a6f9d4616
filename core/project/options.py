"""The choices behind each kind of analysis. With the data, they decide every number it shows."""

from typing import Literal

from msgspec import Struct

from core.models.spec import ModelSpec


class Model(Struct, frozen=True, omit_defaults=True, tag="model"):
    spec: ModelSpec = ModelSpec()
    level: float = 0.95
    intervals: Literal["wald", "profile"] = "wald"
