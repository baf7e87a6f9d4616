"""Notices a table of counts that is being fitted as if each row were one case."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from core.data.dataset import Column, Dataset, Kind
from core.models.design.cases import in_classes
from core.models.fit import Fit
from core.report.blocks import Notice
from core.report.controls import Button

_MOST_OFFERED = 3


def unweighted_table(fit: Fit, data: Dataset) -> Iterator[Notice]:
    """With a row for every combination, each level is equally likely whatever the predictors."""
    design = fit.design
    if fit.spec.weights or not in_classes(design) or not fit.spec.main.terms:
        return
    even = 2 * fit.n * math.log(len(design.outcome.levels) or 2)
    if not math.isclose(fit.deviance, even, rel_tol=1e-9):
        return
    used = set(fit.spec.columns)
    names = [x.name for x in data.columns if x.name not in used and _may_count(x)]
    if names:
        yield Notice(
            "unweighted_table",
            f"Every level of “{design.outcome_name}” has the same number of rows, whatever the "
            "predictors, so the rows alone show nothing. If a column counts each row’s cases, "
            "make it the weights.",
            "warning",
            [
                Button(f"Weight by {x}", replace(fit.asked, weights=x))
                for x in names[:_MOST_OFFERED]
            ],
            "This looks like a table of counts",
        )


def _may_count(column: Column) -> bool:
    if column.kind is not Kind.NUMERIC:
        return False
    values = column.values[~column.missing()]
    return bool(np.all((values >= 0) & (values % 1 == 0)) and values.any())
