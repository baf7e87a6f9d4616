"""Columns that many tables of estimates have."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from core.arrays import Floats
from core.formula.terms import term_label, term_name
from core.models.inference.wald import Estimates
from core.models.spec import Term
from core.report.blocks import Field, Format
from core.report.formatting import percent

LARGEST_LOG_RATIO = 700
"""Beyond it, exp overflows."""
LARGEST_LEGIBLE_LOG_RATIO = 25
"""For a plot, a sentence or a journal's table."""


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...


def name_fields(rows: Sequence[Named], heading: str = "Term") -> list[Field]:
    """Of parameters or curves: a name for programs, and a label for people."""
    return _named([row.name for row in rows], [row.label for row in rows], heading)


def term_fields(terms: Sequence[Term]) -> list[Field]:
    return _named(list(map(term_name, terms)), list(map(term_label, terms)), "Term")


def _named(names: list[str], labels: list[str], heading: str) -> list[Field]:
    return [
        Field("term", heading, names, Format.TEXT, shown=False),
        Field("label", heading, labels, Format.TEXT),
    ]


def estimate_fields(
    found: Estimates, level: float, heading: str, help: str, absent: str = ""
) -> list[Field]:
    """The estimates with their standard errors and limits."""
    low, high = found.limits(level)
    return [
        Field("estimate", heading, found.values, help=help, absent=absent),
        Field("std_error", "Std. error", found.errors, absent=absent),
        Field("conf_low", f"{percent(level)} low", low, absent=absent),
        Field("conf_high", f"{percent(level)} high", high, absent=absent),
    ]


def as_ratios(logarithms: Floats) -> Floats:
    """Infinite, and so absent from a table, where one is too far from 1 on either side."""
    return np.exp(np.where(abs(logarithms) > LARGEST_LOG_RATIO, np.inf, logarithms))
