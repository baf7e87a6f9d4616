"""AR(1) errors in words and pictures: what rho means, and whether it has done its job."""

import math
from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.data.dataset import Dataset
from core.models.autoregressive.autocorrelation import memory_after, memory_before
from core.models.autoregressive.differencing import differenced
from core.models.autoregressive.fit import SerialFit
from core.models.autoregressive.inference import rho_limits
from core.models.autoregressive.ordering import independent
from core.models.autoregressive.wording import step_in_words
from core.report.blocks import Format, Notice, Text
from core.report.controls import Button
from core.report.figures import Axis, Band, Bars, Figure, Line, Mark, Rule
from core.report.formatting import fixed, number, percent, row_list
from core.stats.tails import Z_95

_HIGH_RHO = 0.85
# Over n steps, a random walk about a trend gives n (1 - rho) below this 95% of the time.
_WANDERING = 22.0
_SHORT_SERIES = 20


def rho_reading(fit: SerialFit, level: float) -> Text:
    low, high = rho_limits(fit, level)
    text = f"Errors {step_in_words(fit)} apart correlate at {_shown(fit.rho)}"
    if not math.isnan(low):
        text += f" ({percent(level)} CI {_shown(low)} to {_shown(high)})"
    if not (low > 0 or high < 0) and abs(fit.rho) < _HIGH_RHO:
        return Text(f"{text}, so the data do not show that one follows from another.")
    if fit.rho < 0:
        text += ", so one that is high tends to be followed by one that is low"
    elif fit.rho > 0.5:
        half = step_in_words(fit, float(f"{math.log(0.5) / math.log(fit.rho):.2g}"))
        text += f", so half of a surprise is still there after about {half}"
    return Text(f"{text}. The estimates and their standard errors allow for this.")


def serial_notices(fit: SerialFit, data: Dataset) -> Iterator[Notice]:
    yield from wandering(fit, data)
    yield from _short_series(fit)
    yield from _spacing(fit)


def wandering(fit: SerialFit, data: Dataset) -> Iterator[Notice]:
    chain = fit.serial.chain
    steps = float(np.dot(chain.counts[:-1], chain.gaps[:-1]))
    if fit.rho < _HIGH_RHO or (fit.rho < 0.99 and steps * (1 - fit.rho) > _WANDERING):
        return
    changes = differenced(fit, data.names)
    how = "" if changes else " Data ▸ Lag or Difference makes them."
    yield Notice(
        "near_unit_root",
        f"At {_shown(fit.rho)}, the errors may wander without returning. The intercept and any "
        "trend are then barely known, and series that merely drift can look related. The safer "
        f"model is of changes from one time to the next.{how}",
        remedies=[Button("Model the differences", changes)] if changes else [],
        title="Rho is near 1",
    )


def _short_series(fit: SerialFit) -> Iterator[Notice]:
    length = fit.n / int(fit.timeline.starts.sum())
    if fit.spec.series in fit.spec.predictors and length < _SHORT_SERIES:
        yield Notice(
            "short_series",
            f"Each series has about {number(length, 2)} rows and, through “{fit.spec.series}”, a "
            "level of its own. Rho then comes out too low, and standard errors too small.",
            remedies=[independent(fit.asked)],
            title="Short series",
        )


def _spacing(fit: SerialFit) -> Iterator[Notice]:
    chain, sample = fit.serial.chain, fit.design.sample
    if not chain.even:
        message = (
            f"The rows are unevenly spaced. Rho is for the typical gap, {step_in_words(fit)}, and "
            "is raised to the power of each gap in those steps, so it cannot be negative."
        )
        yield Notice("uneven_times", message, "info")
    elif len(chain.gaps) > 2:
        after = (chain.gap_of > 0) & (chain.gap_of < len(chain.gaps) - 1)
        yield Notice(
            "gaps",
            f"There is a gap in time before {row_list(sample.positions[after])}; the longest spans "
            f"{step_in_words(fit, chain.gaps[-2])}. This is allowed for: across a gap, rho is "
            "raised to the power of its length in steps.",
            "info",
            [sample.showing(after)],
        )


def before_and_after(fit: SerialFit) -> Iterator[Figure]:
    before, after = memory_before(fit), memory_after(fit)
    lags = np.arange(1.0, len(before.pairs) + 1)
    unit = f"Steps of {step_in_words(fit)} apart" if fit.serial.chain.even else "Rows apart"
    margin = Z_95 / np.sqrt(np.maximum(before.pairs, Z_95**2))
    drawn = np.nan_to_num([before.correlations, after.correlations, margin, -margin])
    axis = Axis("Correlation", limits=(drawn.min(initial=0) - 0.05, drawn.max(initial=0) + 0.05))

    def figure(when: str, values: Floats, help: str, *more: Mark) -> Figure:
        known = np.isfinite(values)
        bars = Bars(lags[known], values[known], width=0.5)
        band = Band(lags, -margin, margin, "guide", "Chance")
        marks = [band, bars, Rule("y", 0.0), *more]
        title = f"Autocorrelation {when} AR(1) errors"
        return Figure(f"autocorrelation_{when}", title, Axis(unit), axis, marks, help)

    implied = [Line(lags, fit.rho**lags, dashed=True, name="As rho implies")]
    yield figure(
        "before",
        before.correlations,
        "Of the residuals of ordinary least squares. AR(1) errors suit bars that fade steadily.",
        *implied * fit.serial.chain.even,
    )
    yield figure(
        "after",
        after.correlations,
        "Of what is new in each row, once rho's share of the row before is taken away. If AR(1) "
        "errors are enough, about one bar in twenty leaves the band.",
    )


def _shown(rho: float) -> str:
    return fixed(rho, Format.PROPORTION) if abs(rho) < 0.9995 else number(rho, 7)
