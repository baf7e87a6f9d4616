"""A table of counts is validated as the cases that it counts, each in a row of its own."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from core.arrays import Ints
from core.data.dataset import Dataset
from core.data.values import taken
from core.errors import UserError
from core.models.design.cases import case_count, table_lines
from core.models.fit import Fit
from core.models.fitting import fit_model
from core.models.folds import settled
from core.models.validation.refitting import Refitter

MOST_CASES = 2_000_000


def divides_cases(fit: Fit, data: Dataset) -> bool:
    """Folds that follow a column keep the table's rows whole."""
    at_random = settled(fit.spec).method in ("random", "stratified")
    return at_random and table_lines(fit.design, data) is not None


def with_a_row_for_each_case(refitter: Refitter) -> tuple[Refitter, Ints]:
    """Also gives the row of the table that each case came from."""
    design, study = refitter.fit.design, refitter.study
    if (count := case_count(design)) > MOST_CASES:
        raise UserError(
            f"This table counts {count:,} cases, and at most {MOST_CASES:,} can be divided into "
            "folds. With so many, the fit to all of them is hardly flattered.",
            severity="info",
        )
    if refitter.steps:
        raise UserError(
            "A step of the preparation learns from this table’s rows, so no fold of its cases can "
            "repeat it. Give that step fixed values, or divide the rows by a column.",
            severity="info",
        )
    assert design.weights is not None
    rows = np.repeat(design.sample.positions, design.weights.astype(np.intp))
    folds, order = refitter.divider.spec.folds, design.outcome.levels
    spec = structs.replace(refitter.spec, weights=None, folds=folds, order=order)
    data = Dataset(tuple(taken(study.data[name], rows) for name in dict.fromkeys(spec.columns)))
    fit = fit_model(data, spec)
    return Refitter(
        fit, spec, replace(study, prepared=replace(study.prepared, data=data)), fit
    ), rows
