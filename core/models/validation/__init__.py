"""Cross-validation: each row is predicted by a model that has learnt nothing from it."""

from dataclasses import dataclass, replace
from weakref import ref

import numpy as np

from core.arrays import Floats
from core.cache import remembered
from core.errors import UserError
from core.models.fit import Fit
from core.models.folds import Division, divide
from core.models.joint import JointFit
from core.models.judging.scored import Scored, log_masses, scored_by
from core.models.residuals import fitted
from core.models.spec import ModelSpec
from core.models.validation.by_cases import divides_cases, with_a_row_for_each_case
from core.models.validation.held_out import Gaps, gaps_in_words
from core.models.validation.refitting import Refitter
from core.models.validation.summed import summed_folds
from core.progress import stage
from core.report.formatting import counted
from core.study import Study

MOST_PREDICTIONS = 20_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    scored: Scored  # in time order it lacks the earliest rows, which only ever train
    training: Scored  # the same cases, as the model of them all fits them
    division: Division
    gaps: Gaps  # the rows that some fold's model knew too little about
    one_sided: int  # how many folds are tested on only one of two outcomes


def validation_of(spec: ModelSpec, study: Study) -> Validation:
    return validated(study.fit(spec), spec, study)


def validated(fit: Fit, spec: ModelSpec, study: Study, like: Fit | None = None) -> Validation:
    """`fit` is that of `spec` to all its rows. It takes the folds of `like`, if given."""
    refitter = Refitter(fit, spec, study, like or fit)
    known, key = (
        _known(fit),
        (refitter.steps, like and ref(like)),
    )
    if key not in known:
        found: Validation | UserError
        try:
            if divides_cases(refitter.divider, study.data):
                found = _of_cases(refitter)
            else:
                found = cross_validate(refitter, division_of(refitter.divider))
        except UserError as error:
            found = error.with_traceback(None)
        for earlier in list(known)[:-1]:
            del known[earlier]
        known[key] = found
    if isinstance(found := known[key], UserError):
        raise found
    return found


def _of_cases(refitter: Refitter) -> Validation:
    cases, rows = with_a_row_for_each_case(refitter)
    found = cross_validate(cases, division_of(cases.fit))
    how = f"{found.division.description}, of the {counted(len(rows), 'case')} that the rows count"
    return Validation(
        replace(found.scored, rows=rows[found.scored.rows]),
        replace(found.training, rows=rows),
        replace(found.division, description=how),
        {gap: np.unique(rows[at]) for gap, at in found.gaps.items()},
        found.one_sided,
    )


@remembered
def _known(fit: Fit) -> dict[object, Validation | UserError]:
    return {}


@remembered
def division_of(fit: Fit) -> Division:
    each = fit.n * max(len(fit.design.outcome.levels), 1)
    if fit.spec.folds.repeats > (most := max(MOST_PREDICTIONS // each, 1)):
        raise UserError(
            f"{counted(fit.n, 'row')} can be cross-validated at most "
            f"{counted(most, 'time')} over. Use fewer repeats."
        )
    return divide(fit.design)


@remembered
def in_training(fit: Fit) -> Scored:
    y, means = fit.design.y, _fitted_means(fit)
    masses = log_masses(fit, y, means)
    scored = scored_by(fit, y[None], means[None], "training")
    return replace(scored, log_masses=None if masses is None else masses[None])


def _fitted_means(fit: Fit) -> Floats:
    if isinstance(fit, JointFit) and fit.design.outcome.levels:
        return fit.response.means(fit.linear)
    return fitted(fit)


def cross_validate(refitter: Refitter, division: Division, *, quickly: bool = True) -> Validation:
    """Folds that cannot be had from sums are refitted from the start."""
    fit, repeats, count = refitter.fit, len(division.parts), len(division.trains)
    observed = np.broadcast_to(fit.design.y, (repeats, fit.n))
    levels = len(fit.design.outcome.levels)
    predicted, baseline = np.empty((2, repeats, levels, fit.n) if levels else (2, repeats, fit.n))
    masses = np.empty((repeats, fit.n)) if in_training(fit).log_masses is not None else None
    gaps: Gaps = {}
    for repeat, parts in enumerate(division.parts):
        left = list(range(count))
        with stage(repeat / repeats, (repeat + 1) / repeats):
            if quickly and refitter.learns_only_coefficients:
                predicted[repeat], baseline[repeat], left = summed_folds(fit, division, parts)
                if masses is not None:
                    masses[repeat] = log_masses(fit, fit.design.y, predicted[repeat])
            for done, fold in enumerate(left):
                train, test = division.trains[fold][parts], division.tests[fold][parts]
                with stage(done / len(left), (done + 1) / len(left)):
                    found = refitter.held_out(train, test, fold)
                observed = observed if observed.flags.writeable else observed.copy()
                observed[repeat, test] = found.observed
                predicted[repeat][..., test] = found.predicted
                baseline[repeat][..., test] = found.baseline
                if masses is not None:
                    masses[repeat, test] = found.log_masses
                for gap, rows in found.gaps.items():
                    gaps[gap] = np.union1d(gaps.get(gap, rows), rows)
    scored = scored_by(fit, observed, predicted, "out-of-fold")
    scored = replace(scored, baseline=baseline, log_masses=masses)
    if not (tested := np.asarray(division.tests.any(axis=0))).all():
        scored = scored.only(np.flatnonzero(tested[division.parts[0]]))
    if gaps and 2 * len(np.unique(np.concatenate(list(gaps.values())))) > len(scored):
        raise UserError(
            f"With {division.description}, most rows cannot be predicted from the other folds. "
            f"{gaps_in_words(gaps)} Simplify the model, or divide the rows another way."
        )
    one_sided = _one_sided(fit, division) if scored.events else 0
    return Validation(scored, in_training(fit), division, gaps, one_sided)


def _one_sided(fit: Fit, division: Division) -> int:
    count, found = division.tests.shape[1], 0
    for parts in division.parts:
        events, sizes = (np.bincount(parts, each, count) for each in (fit.design.y, None))
        found += int(np.dot(division.tests, (events == 0) | (events == sizes)).sum())
    return found
