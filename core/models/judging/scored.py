"""Predictions beside what really happened, be they fitted, out of fold or for new rows."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from core.models.fit import Fit
from core.models.folds import cluster_column, is_serial
from core.models.joint import JointFit
from core.stats.classification.ranking import Forecast
from core.stats.distributions import Distribution


@dataclass(frozen=True, eq=False)
class Scored:
    """The tables have a line for each repeat of a cross-validation, and a column for each row.

    With `levels`, an outcome is a level's position, and each line of predictions is itself a table
    of probabilities, with a line for each level.
    """

    observed: Floats
    predicted: Floats
    rows: Ints  # positions in the data
    basis: str  # "out-of-fold": which cases these are to the model
    outcome: str
    events: tuple[str, str] | None = None  # ("readmitted = Yes", "readmitted = No")
    weights: Floats | None = None
    baseline: Floats | None = None  # what a model without predictors says
    clusters: Ints | None = None  # shared by rows that are not independent
    distribution: Distribution | None = None  # where its deviance is worth telling
    whole_cases: bool = True  # whether weights count independent cases
    levels: tuple[str, ...] = ()
    ordered: bool = False  # whether the levels run from low to high
    log_masses: Floats | None = None  # of each count that occurred, by the model's distribution

    @classmethod
    def plain(
        cls,
        observed: Floats,
        predicted: Floats,
        rows: Ints,
        basis: str,
        outcome: str,
        events: tuple[str, str] | None = None,
        weights: Floats | None = None,
    ) -> Scored:
        whole = weights is None or bool((weights == np.rint(weights)).all())
        found = cls(observed[None], predicted[None], rows, basis, outcome, events, weights)
        return replace(found, whole_cases=whole)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def forecast(self) -> Forecast:
        """Repeats are pooled, each with a share of a row's weight. Averaging would flatter."""
        weights, repeats = self.weights, len(self.predicted)
        if repeats > 1:
            weights = np.tile(np.ones(len(self)) if weights is None else weights, repeats) / repeats
        return Forecast(self.observed.ravel(), self.predicted.ravel(), weights)

    @cached_property
    def targets(self) -> Floats:
        """What a perfect model would predict."""
        if not self.levels:
            return self.observed
        found: Floats = 1.0 * (self.observed[:, None] == np.arange(len(self.levels))[:, None])
        return found

    @property
    def independent(self) -> bool:
        return self.clusters is None and self.whole_cases

    def only(self, chosen: Ints) -> Scored:
        return replace(
            self,
            observed=self.observed[:, chosen],
            predicted=self.predicted[..., chosen],
            rows=self.rows[chosen],
            weights=None if self.weights is None else self.weights[chosen],
            baseline=None if self.baseline is None else self.baseline[..., chosen],
            log_masses=None if self.log_masses is None else self.log_masses[:, chosen],
            clusters=None if self.clusters is None else self.clusters[chosen],
        )


def scored_by(fit: Fit, observed: Floats, predicted: Floats, basis: str) -> Scored:
    """For the rows of the fit's design, with a line for each repeat."""
    design = fit.design
    found = Scored.plain(
        observed[0], predicted[0], design.sample.positions, basis, design.outcome_name,
        events_of(fit), design.weights,
    )  # fmt: skip
    has_deviance = not (fit.family.least_squares or found.events or isinstance(fit, JointFit))
    return replace(
        found,
        observed=observed,
        predicted=predicted,
        clusters=_clusters(fit),
        distribution=fit.distribution if has_deviance else None,
        levels=design.outcome.levels,
        ordered=fit.family.ordered,
        whole_cases=found.whole_cases
        and (design.weights is None or not fit.family.free_dispersion),
    )


def log_masses(fit: Fit, y: Floats, means: Floats, parts: Floats | None = None) -> Floats | None:
    """Of each count, if the model gives counts a distribution. `parts`: the linear predictors."""
    if not (fit.family.for_counts and fit.family.log_likelihood):
        return None
    with np.errstate(all="ignore"):
        if isinstance(fit, JointFit):
            return fit.response.log_likelihoods(fit.linear if parts is None else parts, y)
        assert fit.distribution.log_mass
        return fit.distribution.log_mass(y, means)


def events_of(fit: Fit) -> tuple[str, str] | None:
    """The two outcomes in words, if the model is one of events."""
    outcome, name = fit.design.outcome, fit.design.outcome_name
    return named_events(name, outcome.event, outcome.other) if fit.family.takes_event else None


def named_events(name: str, event: str | None = None, other: str | None = None) -> tuple[str, str]:
    if event is None:
        return f"an event ({name})", "no event"
    return f"{name} = {event}", f"{name} = {other}"


def _clusters(fit: Fit) -> Ints | None:
    """Rows that are related in time are taken in stretches, long enough to be nearly unrelated."""
    name, folds = cluster_column(fit.spec), fit.spec.folds
    if name := name or (folds.column if folds.method == "grouped" else None):
        return np.unique_inverse(fit.design.in_rows(name)).inverse_indices
    if not is_serial(fit.spec):
        return None
    order = fit.design.time_order()
    ranks: Ints = np.arange(fit.n) if order is None else order.argsort()
    return ranks // math.isqrt(fit.n)
