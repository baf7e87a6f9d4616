"""A forecast, with what a reader must be told about it."""

from dataclasses import dataclass

import numpy as np

from core.cache import remembered
from core.models.fit import Fit
from core.models.judging.scored import events_of
from core.models.residuals import fitted
from core.stats.classification.ranking import Forecast, Ranking, ranking


@dataclass(frozen=True, eq=False)
class Risks:
    forecast: Forecast
    event: str  # "readmitted = Yes"
    other: str
    basis: str  # "in-sample": which cases these are to the model
    counting: str = ""  # what a case is, unless it is a row
    no_limits: str = ""  # why the cases cannot be counted as independent, if they cannot

    @property
    def ranked(self) -> Ranking:
        return ranking(self.forecast)

    @property
    def label(self) -> str:
        return f"Predicted probability of {self.event}"

    @property
    def commoner(self) -> str:
        return self.event if self.ranked.event_count > self.ranked.other_count else self.other

    def titled(self, title: str) -> str:
        return f"{title} ({self.basis})"


@remembered
def in_sample(fit: Fit) -> Risks:
    design, events = fit.design, events_of(fit)
    assert events is not None
    forecast = Forecast(design.y, fitted(fit), design.weights)
    return Risks(forecast, *events, "in-sample", _counting(fit), _why_no_limits(fit))


def _counting(fit: Fit) -> str:
    trials, weights = fit.spec.trials, fit.spec.weights
    if trials:
        weighted = f", times its row’s weight “{weights}”" if weights else ""
        return f"Each trial in “{trials}” counts as a case{weighted}."
    return f"Each row counts as many cases as its weight “{weights}”." if weights else ""


def _why_no_limits(fit: Fit) -> str:
    spec, weights = fit.spec, fit.design.weights
    if spec.errors.method in ("cluster", "hac"):
        return (
            "Intervals need independent cases, and this model’s errors say that rows are related."
        )
    if weights is not None and (weights != np.rint(weights)).any():
        return f"Intervals need counts of cases, and the weights “{spec.weights}” are not whole."
    if fit.family.free_dispersion and weights is not None:
        return (
            "Intervals need independent cases, and this family lets those of a row vary together."
        )
    return ""
