"""Ways out of a part for zeros that the data cannot support."""

from msgspec import structs

from core.models.design.building import Design
from core.models.editing import set_zeros
from core.models.zeros.fit import zero_kind
from core.report.controls import Button


def without_zero_part(design: Design) -> Button:
    return Button("Go without the zero part", structs.replace(design.asked, zeros=None))


def other_kind(design: Design) -> Button:
    if zero_kind(design.asked).truncated:
        return Button("Use a zero-inflated model", set_zeros(design.asked, "inflated"))
    return Button("Use a hurdle model", set_zeros(design.asked, "hurdle"))
