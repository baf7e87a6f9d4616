"""A model's setting as data: what it is, how it is chosen, and what a change to it does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from core.data.dataset import Kind
from core.models.spec import ModelSpec
from core.options.model import Model

NUMBERS = (Kind.NUMERIC,)


@dataclass(frozen=True)
class OneOf:
    options: Mapping[str, tuple[str, str]]  # value -> its title and explanation


@dataclass(frozen=True)
class Either:
    """Two values, between which a click switches."""

    values: Sequence[str]


@dataclass(frozen=True)
class InOrder:
    """The value is a tuple of levels, to be arranged."""


@dataclass(frozen=True)
class OneColumn:
    nothing: str  # what having no column means
    kinds: Sequence[Kind] = tuple(Kind)
    required: bool = False
    wording: str = ""  # shown in place of the column's name


@dataclass(frozen=True)
class Amount:
    least: float
    most: float
    step: float = 1
    decimals: int = 0
    suffix: str = ""
    least_means: str = ""


@dataclass(frozen=True)
class Tick:
    pass


@dataclass(frozen=True)
class Setting:
    label: str
    control: OneOf | Either | InOrder | OneColumn | Amount | Tick
    value: Any
    changed: Callable[[Any], Model | ModelSpec]
    help: str
    summary: str = ""  # what to say of it while it is folded away; nothing for its default
    shown: bool = True
    subject: str = ""  # in the undo label, where the label would not do
    obstacle: str = ""  # why it cannot be changed

    @property
    def names_column(self) -> bool:
        return isinstance(self.control, OneColumn) and self.value is not None
