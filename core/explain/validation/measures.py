"""The measures of performance, as people read them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from core.cache import remembered
from core.explain.classification.risks import Risks
from core.models.judging import levels, performance
from core.models.judging.scored import Scored
from core.report.blocks import Absent, Cell, Format
from core.stats.averages import Measured

NO_LIMITS = "Intervals need more cases, with errors that vary."
_ONE_OUTCOME = "Only one of the two outcomes occurs among these cases."
_RELATED = "The plots have no intervals, as the cases are weighted or related."
_TOO_LARGE = "Some prediction is too far out to measure."


@dataclass(frozen=True)
class Reading:
    estimate: Cell
    low: Cell
    high: Cell
    is_share: bool = False

    @classmethod
    def absent(cls, reason: str) -> "Reading":
        return cls(Absent(reason), Absent(reason), Absent(reason))


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    help: str
    compute: Callable[[Scored], Measured]
    format: Format = Format.NUMBER
    absent: str = _TOO_LARGE
    shown_as: Callable[[float], float] = float
    without_predictors: float | None = None  # where that is so by definition

    @property
    def is_share(self) -> bool:
        return self.format is Format.PROPORTION

    def read(self, scored: Scored, level: float) -> Reading:
        if self is not MEAN_OUTCOME and len(performance.wild_rows(scored)):
            return Reading.absent(_TOO_LARGE)
        found = self.compute(scored)
        if not math.isfinite(found.estimate):
            return Reading.absent(self.absent)
        low, high = sorted(map(self.shown_as, found.limits(level)))
        estimate = self.shown_as(found.estimate)
        if math.isnan(low):
            return Reading(estimate, Absent(NO_LIMITS), Absent(NO_LIMITS), self.is_share)
        return Reading(estimate, low, high, self.is_share)


def _within_unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


RMSE = Measure(
    "rmse",
    "RMSE",
    "The root of the mean squared error, in the outcome’s units. Lower is better.",
    performance.rmse,
)
MAE = Measure("mae", "MAE", "The mean size of an error. Lower is better.", performance.mae)
R_SQUARED = Measure(
    "r_squared",
    "R²",
    "The share of the squared error that the predictors remove. Below 0, they do harm.",
    performance.unexplained,
    Format.PROPORTION,
    "The outcome does not vary among these cases.",
    lambda unexplained: round(1 - unexplained, 13),
    without_predictors=0.0,
)
MEAN_ERROR = Measure(
    "mean_error",
    "Mean error",
    "Observed less predicted. Above 0, the predictions are too low as a whole.",
    performance.mean_error,
)
DEVIANCE = Measure(
    "mean_deviance",
    "Mean deviance",
    "The error by this family’s own measure. Lower is better.",
    performance.mean_deviance,
    absent="Some predicted mean is not above zero, so there is no deviance.",
)
AUC = Measure(
    "auc",
    "AUC",
    "How often a case with the event gets a higher probability than one without.",
    performance.auc,
    Format.PROPORTION,
    _ONE_OUTCOME,
    _within_unit,
    without_predictors=0.5,
)
BRIER = Measure(
    "brier",
    "Brier score",
    "The mean squared gap between probability and outcome. Lower is better.",
    performance.brier,
)
LOG_LOSS = Measure(
    "log_loss",
    "Log loss",
    "The mean of −log(the probability given to what happened). Lower is better.",
    performance.log_loss,
    absent="An outcome that was given no chance happened.",
)
CALIBRATION = Measure(
    "observed_over_expected",
    "Calibration",
    "Events observed over events predicted. Above 1, the risk is underrated.",
    performance.observed_over_expected,
    Format.STATISTIC,
    "No event was predicted at all.",
)
LOG_SCORE = Measure(
    "log_score",
    "Log score",
    "The mean of −log(the probability given to the count that occurred). Lower is better.",
    performance.log_score,
    absent="A count that was given no chance occurred.",
)
ACCURACY = Measure(
    "accuracy",
    "Accuracy",
    "The share of cases whose level is the one that the model finds likeliest.",
    levels.accuracy,
    Format.PROPORTION,
)
LEVELS_LOG_LOSS = replace(LOG_LOSS, compute=levels.log_loss)
LEVELS_BRIER = replace(
    BRIER,
    help="The squared gaps between probability and outcome, added over levels. Lower is better.",
    compute=performance.mean_squared_error,
)
RANKED_SCORE = Measure(
    "ranked_probability_score",
    "Ranked probability score",
    "Like the Brier score, but a near miss costs less than a far one. Lower is better.",
    levels.ranked_score,
)
EVENT_RATE = Measure(
    "event_rate", "Events", "The share with the event.", performance.mean_observed, Format.PERCENT
)
MEAN_OUTCOME = Measure("mean_outcome", "Mean outcome", "As observed.", performance.mean_observed)

_RATES = {
    "share_flagged": ("Flagged", "The share of cases at or above the threshold.", ""),
    "sensitivity": ("Sensitivity", "The share of events that are flagged.", _ONE_OUTCOME),
    "specificity": ("Specificity", "The share of the others that are not flagged.", _ONE_OUTCOME),
    "precision": (
        "Precision",
        "The share of flagged cases that have the event.",
        "No case is flagged, so there is no precision.",
    ),
}


def overall_measures(scored: Scored) -> list[Measure]:
    if scored.events:
        return [AUC, BRIER, LOG_LOSS]
    if scored.levels:
        return [LEVELS_LOG_LOSS, ACCURACY, LEVELS_BRIER, *[RANKED_SCORE] * scored.ordered]
    own = [DEVIANCE] if scored.distribution else [LOG_SCORE] * (scored.log_masses is not None)
    return [RMSE, MAE, *own, R_SQUARED]


def rate_measures(threshold: float) -> list[Measure]:
    known: dict[Scored, dict[str, Measured]] = {}

    def rate(key: str) -> Callable[[Scored], Measured]:
        def compute(scored: Scored) -> Measured:
            if scored not in known:
                known[scored] = performance.rates(scored, threshold)
            return known[scored][key]

        return compute

    return [
        Measure(key, title, help, rate(key), Format.PERCENT, absent)
        for key, (title, help, absent) in _RATES.items()
    ]


@remembered
def without_predictors(scored: Scored) -> Scored | None:
    return None if scored.baseline is None else replace(scored, predicted=scored.baseline)


@remembered
def risks_of(scored: Scored) -> Risks:
    assert scored.events is not None
    counting = "A row counts as many cases as its trials or weight." * (scored.weights is not None)
    if (repeats := len(scored.predicted)) > 1:
        counting = f"{counting} Counts are the mean of {repeats} repeats.".strip()
    no_limits = "" if scored.independent else _RELATED
    return Risks(scored.forecast, *scored.events, scored.basis, counting, no_limits)
