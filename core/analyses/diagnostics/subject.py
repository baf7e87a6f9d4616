"""A fit, with the choices on its Diagnostics tab settled against what it has to offer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from msgspec.structs import replace

from core.analyses.diagnostics.colours import groups_of
from core.arrays import Floats
from core.data.dataset import Column, Dataset
from core.models import residuals
from core.models.assumptions.scores import has_quantile_residuals, quantile_residuals
from core.models.fit import Fit
from core.models.predicting.other_rows import at_excluded_rows
from core.options import Model
from core.options.diagnostics import DiagnosticOptions
from core.report.figures import Groups, Line, Mark, Points
from core.stats.smoother import extremes, smooth
from core.study import Study

LABELLED = 3
NO_RESIDUALS = "A perfect fit leaves no residuals."


class ResidualKind(NamedTuple):
    name: str
    title: str
    values: Callable[[Fit], Floats]


@dataclass(frozen=True, eq=False)
class Subject:
    model: Model
    fit: Fit
    data: Dataset  # the whole table

    @classmethod
    def of(cls, model: Model, study: Study) -> Self:
        return cls(model, study.fit(model.spec), study.data)

    @property
    def options(self) -> DiagnosticOptions:
        return self.model.diagnostics

    def choosing(self, **changes: Any) -> Model:
        return replace(self.model, diagnostics=replace(self.options, **changes))

    @property
    def absent(self) -> str:
        if self.fit.separation and self.fit.separation.complete:
            return "The model predicts every row perfectly, which leaves no residuals."
        return NO_RESIDUALS if self.fit.is_perfect else ""

    @cached_property
    def kinds(self) -> dict[str, ResidualKind]:
        """The default first."""
        if self.fit.family.least_squares:
            title = "Residual" if self.fit.design.weights is None else "Weighted residual"
            return {"pearson": ResidualKind("pearson", title, residuals.pearson_residuals)}
        kinds = [
            ResidualKind("quantile", "Quantile residual", quantile_residuals),
            ResidualKind("deviance", "Deviance residual", residuals.deviance_residuals),
            ResidualKind("pearson", "Pearson residual", residuals.pearson_residuals),
        ]
        if self.fit.family.has_levels and not self.fit.family.ordered:
            del kinds[1:]  # without an order, they have no sign
        return {kind.name: kind for kind in kinds[not has_quantile_residuals(self.fit) :]}

    @property
    def kind(self) -> ResidualKind:
        return self.kinds.get(self.options.residuals) or next(iter(self.kinds.values()))

    def scaled(self, fit: Fit) -> Floats:
        """The chosen residuals with a variance of 1, in the fit's own rows or the excluded ones."""
        values = self.kind.values(fit)
        if self.kind.name == "quantile":
            return values
        if fit is self.fit:
            return self._standardised
        errors: Floats = np.sqrt(residuals.dispersion(self.fit) * (1 + self._distance(fit)))
        return values / errors

    @cached_property
    def _standardised(self) -> Floats:
        room = residuals.dispersion(self.fit) * (1 - residuals.leverage(self.fit))
        scaled: Floats = self.kind.values(self.fit) / np.sqrt(np.where(room > 0, room, np.nan))
        return scaled

    def _distance(self, outside: Fit) -> Floats:
        """As a leverage, but with no bound for a row that the fit never saw."""
        lengths = outside.design.matrix.variances(self.fit.solution.root)
        return lengths * residuals.root_working_weights(outside) ** 2

    @property
    def colour(self) -> Column | None:
        name = self.options.colour
        return self.data[name] if name is not None and name in self.data else None

    @cached_property
    def groups(self) -> Groups | None:
        return groups_of(self.colour, self.fit.design.sample.index) if self.colour else None

    def points(self, x: Floats, y: Floats, *, stand_out: Floats | None = None) -> Points:
        labelled = extremes(y if stand_out is None else stand_out, LABELLED).tolist()
        return Points(x, y, self.fit.design.sample.positions, groups=self.groups, labelled=labelled)

    def scatter(
        self, place: Callable[[Fit], tuple[Floats, Floats]], *, smoothed: bool = True
    ) -> list[Mark]:
        """The rows in use with a smoother, and a cross wherever an excluded row would lie."""
        x, y = place(self.fit)
        marks: list[Mark] = [self.points(x, y)]
        if smoothed:
            marks.append(Line(*smooth(x, y)))
        return [*marks, *self.crosses(place)]

    def crosses(self, place: Callable[[Fit], tuple[Floats, Floats]]) -> list[Mark]:
        if self.absent or not (excluded := at_excluded_rows(self.fit)):
            return []
        rows = excluded.design.sample.positions
        with np.errstate(all="ignore"):
            return [Points(*place(excluded), rows, "alert", "cross", name="Excluded")]
