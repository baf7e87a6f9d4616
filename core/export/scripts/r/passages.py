"""The passages of an R script that models of several kinds share."""

import math
from collections.abc import Iterable

from core.export.scripts.draft import Draft, enclosed
from core.export.scripts.r.columns import Columns
from core.models.fit import Fit
from core.models.inference.measures import criteria

WALD_TESTS = """
coefficients$statistic <- estimate / coefficients$std_error
coefficients$p_value <- 2 * pt(-abs(coefficients$statistic), error_df)
margin <- qt((1 + level) / 2, error_df) * coefficients$std_error
"""
WALD_LIMITS = """
coefficients$conf_low <- estimate - margin
coefficients$conf_high <- estimate + margin
"""
_CRITERIA = (
    "n = nrow(d)",
    "log_likelihood = log_likelihood",
    "aic = 2 * count - 2 * log_likelihood",
)


_CHECK = """
same_maximum <- abs(log_likelihood - {value:.4f}) < {slack:.3g}  # as Fitbench found
if (!same_maximum) warning("R stopped at another likelihood than Fitbench, so the numbers ",
    "differ. Centring and scaling the predictors often helps its search.", call. = FALSE)
"""


def weighting(fit: Fit, columns: Columns) -> list[str]:
    return [f"weights = {columns[fit.spec.weights]}"] if fit.spec.weights else []


def write_results(
    fit: Fit,
    draft: Draft,
    level: float,
    error_df: str,
    measures: Iterable[str] = (),
    count: str = 'attr(logLik(model), "df")',
    likelihood: str = "as.numeric(logLik(model))",
    by_cases: bool = False,
) -> None:
    """From the script's `model`, `estimate` and `covariance`."""
    draft.add(
        f"error_df <- {error_df}",
        f"level <- {level!r}",
        "coefficients <- data.frame(estimate, std_error = sqrt(diag(covariance)))",
        *(WALD_TESTS, WALD_LIMITS, "print(coefficients)"),
    )
    size = 'attr(logLik(model), "nobs")' if by_cases else "nrow(d)"
    bic = f"bic = log({size}) * count - 2 * log_likelihood"
    draft.add(
        f"log_likelihood <- {likelihood}",
        f"count <- {count}",
        enclosed("fit_summary <- c(", [*_CRITERIA, bic, *measures], ")"),
        "print(data.frame(fit_summary))",
    )
    if math.isfinite(value := criteria(fit).log_likelihood):
        draft.add(_CHECK.format(value=value, slack=0.002 + 1e-7 * abs(value)))
