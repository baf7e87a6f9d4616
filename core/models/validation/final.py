"""The model's predictions for the test set that was put aside."""

from dataclasses import replace

import numpy as np

from core.cache import remembered
from core.data.dataset import Dataset, Omission
from core.data.steps.aside import ASIDE, rows_aside
from core.models.design.sample import Sample, select_rows
from core.models.fit import Fit
from core.models.judging.scored import Scored, scored_by
from core.models.predicting.other_rows import at_rows
from core.models.spec import ModelSpec
from core.models.validation.held_out import Gaps, held_out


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
        possible = np.isfinite(fit.distribution.unit_deviance(found.observed, found.baseline))
    possible &= (found.observed <= fit.distribution.ceiling) & (
        fit.family.least_squares or found.observed >= 0
    )
    if there.design.weights is not None:
        possible &= there.design.weights > 0
    sample.refuse(
        ~possible,
        f"In the test set, “{fit.design.outcome_name}”, a weight or an offset has a value that "
        "this model cannot have, in <rows>. Correct or exclude those rows.",
    )
    scored = scored_by(there, found.observed[None], found.predicted[None], "test set")
    return replace(scored, baseline=found.baseline[None]), found.gaps
