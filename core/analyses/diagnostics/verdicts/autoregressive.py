"""The verdicts on a regression with AR(1) errors."""

import numpy as np

from core.analyses.diagnostics.verdicts import LEAST_DF, ranked, verdicts
from core.analyses.diagnostics.verdicts.collinearity import collinearity
from core.analyses.diagnostics.verdicts.influence import influence
from core.analyses.diagnostics.verdicts.shape import linearity, normality, variance
from core.data.dataset import Dataset
from core.explain.autoregressive import wandering
from core.models.assumptions.probe import ALARM_P
from core.models.autoregressive.autocorrelation import memory_after
from core.models.autoregressive.fit import SerialFit
from core.models.autoregressive.inference import rho_limits
from core.models.autoregressive.ordering import independent
from core.models.autoregressive.wording import step_in_words
from core.report.blocks import Format, Notice
from core.report.formatting import fixed, p_value

_LARGE_LEFT = 0.1


def serial_verdicts(fit: SerialFit, data: Dataset) -> list[Notice]:
    if fit.df_residual < LEAST_DF:
        return verdicts(fit, data)  # which says why there are none
    usual = (check(fit) for check in (influence, variance, linearity, normality, collinearity))
    return ranked(fit, [*wandering(fit, data), _memory_left(fit), *usual])


def _memory_left(fit: SerialFit) -> Notice:
    memory = memory_after(fit)
    p = memory.ljung_box(1)[2]
    if np.isnan(p):
        message = "The series are too short to show whether AR(1) errors are enough."
        return Notice("independence", message, "info", title="Autocorrelation is not checked")
    worst = int(np.nanargmax(abs(memory.scores)))
    size = float(memory.correlations[worst])
    apart = step_in_words(fit, worst + 1) if fit.serial.chain.even else f"{worst + 1} places"
    evidence = (
        f"The clearest correlation left is {fixed(size, Format.STATISTIC)}, between rows {apart} "
        f"apart (Ljung-Box {p_value(p)})."
    )
    if p < ALARM_P and abs(size) >= _LARGE_LEFT:
        advice = (
            "A season or another cycle belongs among the predictors: Data ▸ Take Year, Month or "
            "Weekday makes one, and Data ▸ Lag or Difference a change over the cycle."
            if worst > 2
            else "Add earlier values of the outcome or a predictor: Data ▸ Lag or Difference."
        )
        message = f"{evidence} Standard errors may still be wrong. {advice}"
        return Notice("independence", message, "warning", title="AR(1) errors are not enough")
    low, high = rho_limits(fit, 0.95)
    if low < 0 < high and abs(fit.rho) < 2 * _LARGE_LEFT:
        message = f"Rho is close to zero, so a plain model would do as well. {evidence}"
        return Notice("independence", message, "good", [independent(fit.asked)], "Independence")
    return Notice("independence", evidence, "good", title="AR(1) errors are enough")
