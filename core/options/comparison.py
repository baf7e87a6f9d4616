"""Which models stand side by side, and how."""

from msgspec import Struct


class Comparison(Struct, frozen=True, omit_defaults=True, tag="comparison"):
    models: tuple[int, ...] = ()  # ids of entries; none means all
    level: float = 0.95
    limits: bool = False  # under each estimate, in place of its standard error
    stars: bool = True
    validated: bool = False
