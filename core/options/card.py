"""What only the user can say on a model's card."""

from msgspec import Struct


class CardOptions(Struct, frozen=True, omit_defaults=True):
    purpose: str = ""
    horizon: str = ""
    limits: str = ""
    overriding: str = ""  # who may override it
    version: str = ""  # the name to freeze it under; by default one is made up
