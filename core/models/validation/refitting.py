"""One fold from the very start: preparation, then all that fitting a model learns."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from core.arrays import Mask
from core.data.dataset import Dataset, Omission
from core.data.steps import Filter, Step, behind, prepare
from core.errors import UserError
from core.formula.evaluate import needs_learning
from core.formula.syntax import Call, Expr
from core.models.fit import Fit
from core.models.fitting import fit_model
from core.models.folds import HELD_OUT, settled, training_data
from core.models.kinds import kind_of
from core.models.spec import Errors, ModelSpec, Part
from core.models.validation.held_out import HeldOut, held_out
from core.study import Study

_MOST_SUMS = 30_000_000  # of the folds' cross-products together
_PLAIN_FIELDS = (
    *("outcome", "main", "references", "family", "link", "event", "weights", "trials"),
    *("exposure", "errors", "time", "folds", "preselected"),
)


@dataclass(frozen=True, eq=False)
class Refitter:
    fit: Fit  # to all rows
    spec: ModelSpec  # as it was asked for, before anything was tuned or selected
    study: Study
    divider: Fit  # whose folds these are

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The preparation, if anything that it learns bears on this model."""
        learnt = self.study.prepared.learnt
        filters = [item.step for item in learnt if isinstance(item.step, Filter)]
        names = [*self.spec.columns, *(name for step in filters for name in step.reads)]
        bearing = [*filters, *(item.step for item in behind(learnt, names))]
        return self.study.recipe.steps if any(step.learns for step in bearing) else ()

    @cached_property
    def learns_only_coefficients(self) -> bool:
        """Or else only what leaves predictions as they are, such as centres and scales."""
        fit, spec = self.fit, self.spec
        plain = spec == ModelSpec(**{name: getattr(spec, name) for name in _PLAIN_FIELDS})
        return (
            plain
            and kind_of(spec) is None
            and not (self.steps or fit.separation or fit.distribution.theta)
            and not any(map(needs_learning, filter(None, (spec.outcome, *spec.main.offsets))))
            and all(_spans_the_same(variable, spec.main) for variable in spec.main.variables)
            and fit.design.matrix.width**2 * max(spec.folds.count, 10) <= _MOST_SUMS
        )

    def held_out(self, train: Mask, test: Mask, fold: int) -> HeldOut:
        sample = self.fit.design.sample
        try:
            data = self.table_for(train, test)
            spec = structs.replace(self.spec, order=self.fit.design.outcome.levels)
            # Chosen errors may be slow, or refused, and only tuning and selection rest on them.
            if spec.selection is None and spec.penalty is None:
                spec = structs.replace(spec, errors=Errors(), folds=settled(spec))
            found = held_out(fit_model(data, spec), data, sample.positions[test])
        except UserError as error:
            message = f"In the training rows of fold {fold + 1}: {error.message}"
            raise UserError(message, remedies=error.remedies) from None
        if not np.isfinite(found.observed + found.predicted).all():
            raise UserError(
                f"With what fold {fold + 1} learnt, the outcome or the offset cannot be computed "
                "in some of its test rows. Choose a simpler transformation."
            )
        return found

    def table_for(self, train: Mask, test: Mask) -> Dataset:
        """As the fold sees it, with all but its training rows omitted."""
        study, own = self.study, self.fit.design.data.omissions
        if not self.steps:
            return training_data(study.data, self.fit.design, train)
        hidden = self._hidden(train, test)
        prepared = prepare(study.recipe.source.data, self.steps, ~hidden)
        for position in sorted(prepared.skipped - study.prepared.skipped):
            raise UserError(f"{self.steps[position].description}. {prepared.problems[position]}")
        causes = {omission.cause for omission in study.data.omissions}
        further = (omission for omission in own if omission.cause not in causes)
        omissions = (*prepared.data.omissions, *further, Omission(HELD_OUT, hidden))
        return replace(prepared.data, omissions=omissions)

    def _hidden(self, train: Mask, test: Mask) -> Mask:
        """Steps learn from rows outside the model too, but not from a tested group or time."""
        sample, folds = self.fit.design.sample, settled(self.divider.spec)
        hidden = sample.spread(~train)
        if folds.method == "random" or folds.method == "stratified":
            return hidden
        values = self.study.data[folds.column].values if folds.column else np.arange(sample.total)
        tested = values[sample.index][test]
        related: Mask = (
            ~(values < tested.min()) if folds.method == "time" else np.isin(values, tested)
        )
        return hidden | related


def _spans_the_same(variable: Expr, part: Part) -> bool:
    """Whether its columns make the same model, whichever rows they were learnt from."""
    match variable:
        case Call("ns" | "bs"):
            return False
        case Call("center" | "scale" | "poly", (inner, *_)):
            present = [set(term) for term in (*part.terms, *[()] * part.intercept)]
            margins = (term - {variable} for term in present if variable in term)
            return not needs_learning(inner) and all(margin in present for margin in margins)
    return not needs_learning(variable)
