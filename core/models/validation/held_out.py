"""Predictions for rows that a model has not seen. None is ever dropped."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from core.arrays import Floats, Ints, Mask
from core.data.dataset import Dataset
from core.data.values import taken
from core.formula.syntax import Name
from core.models.design.blueprint import categories
from core.models.fit import Fit
from core.models.judging.scored import log_masses
from core.models.predicting.other_rows import at_rows
from core.models.predicting.prediction import predict
from core.models.spec import Errors
from core.models.validation.baseline import baseline
from core.report.formatting import quoted, row_list
from core.stats.distributions import POISSON

Gaps = dict[tuple[str, str | None], Ints]
"""Rows of the table, by a column and a level of it that was not seen, or by another reason."""


@dataclass(frozen=True, eq=False)
class HeldOut:
    observed: Floats
    predicted: Floats
    baseline: Floats
    gaps: Gaps
    log_masses: Floats | None


def held_out(fit: Fit, data: Dataset, rows: Ints) -> HeldOut:
    """`data` is the table that was fitted, in which these rows were omitted."""
    new = Dataset(
        tuple(taken(data[name], rows) for name in fit.design.source.names if name in data)
    )
    new, unseen = _with_known_levels(fit, new)
    gaps: Gaps = {level: rows[found] for level, found in unseen.items()}
    # Only the predictions are wanted, so no fold pays for a bootstrap.
    plain = replace(fit.design, spec=structs.replace(fit.spec, errors=Errors()))
    with np.errstate(all="ignore"):
        prediction, there = predict(replace(fit, design=plain), new), at_rows(fit, rows).design
        predicted = prediction.means
        usual = np.broadcast_to(baseline(fit, there.offset), predicted.shape)
        masses = log_masses(fit, there.y, predicted, prediction.parts)
    for reason, faulty in prediction.faults.items():
        gaps[reason, None] = rows[faulty]
        predicted = np.where(faulty, usual, predicted)
        if masses is not None and POISSON.log_mass:
            masses = np.where(faulty, POISSON.log_mass(there.y, usual), masses)
    return HeldOut(there.y, predicted, usual, gaps, masses)


def _with_known_levels(fit: Fit, new: Dataset) -> tuple[Dataset, dict[tuple[str, str], Mask]]:
    """The commonest level in training stands in for any that training lacked."""
    unseen, design = {}, fit.design
    for factor in design.blueprint.factors:
        if not isinstance(factor.learnt, Name) or factor.learnt.name not in new:
            continue
        column, coded = new[factor.learnt.name], categories(factor.learnt, new)
        strange = np.append(~coded.levels.isin(factor.levels), False)[coded.values]
        for code in np.unique(coded.values[strange]).tolist():
            unseen[column.name, coded.level_names[code]] = coded.values == code
        if strange.any():
            known = design.in_rows(column.name)
            known = known[~design.data[column.name].missing()[design.sample.index]]
            values, counts = np.unique_counts(known)
            filled = np.where(strange, values[counts.argmax()], column.values)
            new = new.with_column(replace(column, values=filled))
    return new, unseen


def gaps_in_words(gaps: Gaps) -> str:
    sentences = []
    for subject in dict.fromkeys(subject for subject, _ in gaps):
        own = {level: rows for (each, level), rows in gaps.items() if each == subject}
        found = np.unique(np.concatenate(list(own.values())))
        rows = row_list(found)
        if levels := [level for level in own if level is not None]:
            sentences.append(
                f"The training rows lacked {quoted(levels)} in “{subject}”, so the commonest level "
                f"stands in for {'it' if len(levels) == 1 else 'them'} in {rows}."
            )
        else:
            sentences.append(f"The training mean stands in for the model in {rows}: {subject}.")
    return " ".join(sentences)
