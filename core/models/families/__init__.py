"""The families of model, each the `FAMILY` of the module of its name."""

from importlib import import_module

from core.models.families.record import Family
from core.models.family_names import FAMILY_NAMES

__all__ = ["FAMILIES", "Family"]

FAMILIES: dict[str, Family] = {
    name: import_module(f"{__name__}.{name}").FAMILY for name in FAMILY_NAMES
}
