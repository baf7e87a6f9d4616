"""The verdict on whether a few rows decide the result."""

from typing import Literal

import numpy as np
import scipy

from core.arrays import Mask
from core.explain.counts import overdispersion
from core.models.assumptions.counts import spread
from core.models.assumptions.probe import ALARM_P
from core.models.fit import Fit
from core.models.residuals import cooks_distance, leverage, studentised_residuals
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import number, row_list

LARGE_COOKS_DISTANCE = 0.5
_SURPRISING = 3.0
_UNKNOWN_TAILS = 1.25  # a quasi family states a variance only, and its tails are often long
_NEXT_STEP = (
    "Check for a slip in the data, then try “With and without” above the grid. The data alone "
    "cannot show that a row is wrong."
)


def influence(fit: Fit) -> Notice:
    distances, exact = cooks_distance(fit), leverage(fit) == 1
    # Against a variance that is too small for all rows, many would look extreme.
    excess = 1.0
    if overdispersion(fit) and (found := spread(fit)):
        excess = found.ratio
    large = distances >= LARGE_COOKS_DISTANCE * excess
    shifting = distances * fit.df_model >= excess  # moves a fitted value by a standard error
    alarming = large | shifting
    if alarming.any():
        # NaN where the other rows fit perfectly, which makes this one as surprising as can be.
        sizes = np.nan_to_num(abs(studentised_residuals(fit)), nan=np.inf) / np.sqrt(excess)
        if fit.family.log_likelihood is None:
            sizes /= _UNKNOWN_TAILS
        df = fit.df_residual - 1 if fit.family.free_dispersion else np.inf
        outlying = sizes >= -scipy.special.stdtrit(df, ALARM_P / 2 / fit.n)
        alarming = (large & (sizes >= _SURPRISING)) | (shifting & outlying)
    exactly = ""
    if exact.any():
        exactly = (
            f" The model must pass exactly through {_named(fit, exact)} (leverage 1): no other row "
            "checks that part of the fit, and it has no standardised residual or Cook's distance."
        )
    if not np.isfinite(distances).any():
        return Notice("influence", exactly.strip(), "info", title="Influence is not checked")
    top = int(np.nanargmax(np.where(alarming, distances, 0) if alarming.any() else distances))
    evidence = (
        f"Cook's distance reaches {number(distances[top], 2)}, in row "
        f"{fit.design.sample.positions[top] + 1}"
    )
    if alarming.any():
        message = (
            f"The fit is pulled by {_named(fit, alarming)}, far from what the rest predict. "
            f"{evidence}. {_NEXT_STEP}{exactly}"
        )
        title = "One row pulls the fit" if alarming.sum() == 1 else "A few rows pull the fit"
        return Notice("influence", message, "warning", [_select(fit, alarming | exact)], title)
    if exact.any():
        # The lone row of a level decides that level only; otherwise it decides a slope.
        severity: Literal["info", "warning"] = "info" if fit.design.blueprint.factors else "warning"
        title = "Part of the fit rests on a single row"
        return Notice("influence", exactly.strip(), severity, [_select(fit, exact)], title)
    if large.any():
        message = f"{evidence}, though no row is far from what the rest predict. {_NEXT_STEP}"
        title = "The fit leans on a few rows"
        return Notice("influence", message, "info", [_select(fit, large)], title)
    message = (
        f"{evidence}: no one row decides the result. Rows that pull together can hide each other."
    )
    return Notice("influence", message, "good", title="Influence")


def _named(fit: Fit, chosen: Mask) -> str:
    return row_list(fit.design.sample.positions[chosen])


def _select(fit: Fit, chosen: Mask) -> Button:
    label = "Select this row" if chosen.sum() == 1 else "Select these rows"
    return fit.design.sample.showing(chosen, label)
