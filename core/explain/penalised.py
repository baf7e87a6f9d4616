"""What a penalised fit says in words."""

from collections.abc import Iterator

import numpy as np

from core.models.fit import Fit
from core.models.penalised.fit import shrinkage_of
from core.models.penalised.tuning import Tuning
from core.report.blocks import Notice
from core.report.formatting import counted, number


def error_name(fit: Fit) -> str:
    return "Mean squared error" if fit.family.least_squares else "Mean deviance"


def kept(fit: Fit) -> str:
    found = shrinkage_of(fit)
    total = int(np.count_nonzero(found.penalised))
    zeros = total - int(np.count_nonzero(found.standardised[found.penalised]))
    lead, many = f"At lambda = {number(found.strength)},", counted(total, "penalised coefficient")
    if not zeros:
        return f"{lead} the {many} {'is' if total == 1 else 'are'} shrunk, and none is zero."
    return f"{lead} {zeros:,} of the {many} {'is' if zeros == 1 else 'are'} zero."


def about_the_curve(fit: Fit, tuning: Tuning) -> Iterator[Notice]:
    if tuning.one_se == 0:
        yield Notice(
            "no_signal",
            f"The penalised terms do not clearly help to predict “{fit.design.outcome_name}”: "
            "the error without them is within a standard error of the lowest.",
        )
    elif tuning.best == len(tuning.strengths) - 1:
        yield Notice(
            "weakest_penalty",
            "The error is lowest at the weakest penalty that was tried, so a weaker one may do "
            "as well or better.",
            "info",
        )
