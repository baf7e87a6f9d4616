"""Which models stand side by side."""

from msgspec import Struct


class Comparison(Struct, frozen=True, omit_defaults=True, tag="comparison"):
    models: tuple[int, ...] = ()  # ids of entries; none means all
