"""The models that are compared, each fitted on the rows that all of them can use."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from core.arrays import Mask
from core.cache import remembered
from core.data.dataset import Omission
from core.errors import UserError
from core.models.fit import Fit
from core.models.fitting import fit_model
from core.models.inference.covariance import covariance
from core.options import Comparison, Model
from core.progress import stage
from core.project.document import Entry
from core.study import Study

MOST_MODELS = 20


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    model: Model
    fit: Fit
    alone: Fit  # on all the rows that it can use itself

    @property
    def left_reml(self) -> bool:
        """Whether it was refitted by maximum likelihood, to be compared."""
        return self.fit.asked.reml != self.model.spec.reml


class Lineup(NamedTuple):
    members: list[Member]
    failures: list[tuple[str, UserError]]


def chosen_entries(analysis: Comparison, study: Study) -> list[Entry]:
    chosen = [entry for entry in study.related if entry.id in analysis.models]
    return chosen or list(study.related)


def lineup(analysis: Comparison, study: Study) -> Lineup:
    entries = chosen_entries(analysis, study)[:MOST_MODELS]
    return lined_up([(e.name, e.analysis) for e in entries if isinstance(e.analysis, Model)], study)


def lined_up(models: list[tuple[str, Model]], study: Study, *, errors: bool = True) -> Lineup:
    """A model that fails leaves the line-up, and no longer costs the others any rows.

    With `errors`, so does one whose standard errors do not exist.
    """
    members, failures = Lineup([], [])
    for done, (name, model) in enumerate(models):
        try:
            with stage(done / len(models), (done + 1) / len(models)):
                fit = study.fit(model.spec)
            members.append(Member(name, model, fit, fit))
        except UserError as error:
            failures.append((name, error))
    if _need_full_likelihoods([member.fit for member in members]):
        members, lost = _by_maximum_likelihood(members, study)
        failures += lost
    while members:
        shared = np.logical_and.reduce([_used(member.alone) for member in members])
        if not shared.any():
            apart = UserError("It has no rows in common with all the other models.")
            failures.append((members.pop().name, apart))
            continue
        left = []
        for member in members:
            try:
                fit = _refitted(member.alone, shared)
                if errors:
                    covariance(fit)
                left.append(replace(member, fit=fit))
            except UserError as error:
                narrowed = member.alone.n > np.count_nonzero(shared)
                message = "On the rows that all models can use: " * bool(narrowed) + error.message
                failures.append((member.name, UserError(message, severity=error.severity)))
        if len(left) == len(members):
            return Lineup(left, failures)
        members = left
    return Lineup([], failures)


def is_restricted(fit: Fit) -> bool:
    """Whether its likelihood is REML's, which is of what its own fixed effects leave."""
    return bool(fit.spec.main.groupings) and fit.spec.reml


def _need_full_likelihoods(fits: list[Fit]) -> bool:
    def basis(fit: Fit) -> object:
        blueprint = fit.design.blueprint
        return is_restricted(fit), blueprint.intercept, set(blueprint.terms), blueprint.fills

    return any(
        basis(fit) != basis(other) and fit.design.outcome.learnt == other.design.outcome.learnt
        for fit in filter(is_restricted, fits)
        for other in fits
    )


def _by_maximum_likelihood(members: list[Member], study: Study) -> Lineup:
    found = Lineup([], [])
    for member in members:
        try:
            spec = structs.replace(member.model.spec, reml=False)
            fit = study.fit(spec) if is_restricted(member.fit) else member.fit
            found.members.append(replace(member, fit=fit, alone=fit))
        except UserError as error:
            found.failures.append((member.name, error))
    return found


def _used(fit: Fit) -> Mask:
    return fit.design.sample.spread(np.ones(fit.n, dtype=np.bool_))


def _refitted(fit: Fit, rows: Mask) -> Fit:
    if np.count_nonzero(rows) == fit.n:
        return fit
    latest, key = _latest_refit(fit), np.packbits(rows).tobytes()
    if key not in latest:
        data = fit.design.source
        unshared = Omission("that another model cannot use", _used(fit) & ~rows)
        again = fit_model(replace(data, omissions=(*data.omissions, unshared)), fit.asked)
        latest.clear()
        latest[key] = again
    return latest[key]


@remembered
def _latest_refit(fit: Fit) -> dict[bytes, Fit]:
    """Kept with the fit, so that the engine's budget decides how long it lives."""
    return {}
