"""The model's predictions for the test set that was put aside."""

from dataclasses import replace

import numpy as np

from core.arrays import Mask
from core.cache import remembered
from core.data.dataset import Dataset, Omission
from core.data.steps.aside import ASIDE, rows_aside
from core.models.design.sample import Sample, select_rows
from core.models.fit import Fit
from core.models.judging.scored import Scored, scored_by
from core.models.predicting.other_rows import at_rows
from core.models.spec import ModelSpec
from core.models.validation.held_out import Gaps, HeldOut, held_out


def rows_to_test(spec: ModelSpec, data: Dataset) -> Sample:
    """Filters, exclusions and missing values count there as they do in training."""
    others = (omission for omission in data.omissions if omission.cause != ASIDE)
    training = Omission("used for training", ~rows_aside(data))
    return select_rows(replace(data, omissions=(training, *others)), spec)


def on_the_test_set(fit: Fit, data: Dataset, sample: Sample) -> tuple[Scored, Gaps]:
    if not (known := _known(fit)):
        known.append(_tested(fit, data, sample))
    return known[0]


@remembered
def _known(fit: Fit) -> list[tuple[Scored, Gaps]]:
    return []


def _tested(fit: Fit, data: Dataset, sample: Sample) -> tuple[Scored, Gaps]:
    found = held_out(fit, data, sample.positions)
    with np.errstate(all="ignore"):
        there = at_rows(fit, sample.positions)
        possible = _possible(fit, found)
    if there.design.weights is not None:
        possible &= there.design.weights > 0
    sample.refuse(
        ~possible,
        f"In the test set, “{fit.design.outcome_name}”, a weight or an offset has a value that "
        "this model cannot have, in <rows>. Correct or exclude those rows.",
    )
    scored = scored_by(there, found.observed[None], found.predicted[None], "test set")
    masses = None if found.log_masses is None else found.log_masses[None]
    return replace(scored, baseline=found.baseline[None], log_masses=masses), found.gaps


def _possible(fit: Fit, found: HeldOut) -> Mask:
    y = found.observed
    if fit.design.outcome.levels:
        return y >= 0
    finite = np.isfinite(fit.distribution.unit_deviance(y, found.baseline))
    possible: Mask = finite & (y <= fit.distribution.ceiling) & (fit.family.least_squares or y >= 0)
    return possible
