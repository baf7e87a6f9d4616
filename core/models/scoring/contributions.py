"""For each row, the terms that take its prediction furthest from the average training row's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.formula.terms import term_label
from core.models.predicting.prediction import Prediction
from core.models.predicting.scales import response_scale
from core.stats.sweep import sweep

_MAIN = 3


class Contributions(NamedTuple):
    """The first line has each row's largest."""

    labels: list[str]
    terms: Ints  # places among the labels, or -1
    amounts: Floats


def main_contributions(found: Prediction, averages: Sequence[float]) -> Contributions:
    """On the scale on which limits are formed, and for the likeliest level if there are several.

    A term that is in several parts of the model goes to its average in all of them at once.
    """
    labels, tables, centres = _by_term(found, averages)
    scale, count = response_scale(found.equation), found.data.row_count
    labels += [f"Own {each.groups.label}" for each in found.members]
    terms = np.full((min(_MAIN, len(labels)), count), -1)
    amounts = np.full(terms.shape, np.nan)

    def visit(span: slice) -> None:
        pairs = zip(found.matrices, tables, strict=True)
        moves = np.stack([matrix.block(span).times(table) for matrix, table in pairs], axis=1)
        moves -= centres[:, :, None]
        rows = np.arange(moves.shape[2])
        if scale.combination:
            linear = found.parts[:, span]
            whole = scale.arguments(linear)
            best = whole.argmax(axis=0), rows
            own = np.array([whole[best] - scale.arguments(linear - move)[best] for move in moves])
        else:
            own = np.vstack([moves[:, 0], *(each.effects(span) for each in found.members)])
        sizes = np.abs(own.T, order="C")
        for place in range(len(terms)):
            largest = sizes.argmax(axis=1)
            terms[place, span], amounts[place, span] = largest, own[largest, rows]
            sizes[rows, largest] = -1

    if labels:
        list(
            sweep(
                count, max(len(labels) * len(tables), len(found.matrices[0].dense_columns)), visit
            )
        )
    known = found.predicted
    if found.equation.runs_away:
        answers = np.array([each.values for each in found.on(scale)])
        known = np.isfinite(answers[np.atleast_2d(found.means).argmax(axis=0), np.arange(count)])
    terms[:, ~known], amounts[:, ~known] = -1, np.nan
    return Contributions(labels, terms, amounts)


def _by_term(
    found: Prediction, averages: Sequence[float]
) -> tuple[list[str], list[Floats], Floats]:
    """The terms that count, each part's coefficients by term, and (term, part) averages."""
    parts = found.equation.parts
    own = [[term_label(tuple(v.expr for v in x)) for x in part.blueprint.terms] for part in parts]
    labels = {label: at for at, label in enumerate(dict.fromkeys(x for each in own for x in each))}
    tables = [np.zeros((matrix.width, len(labels))) for matrix in found.matrices]
    centres, remaining = np.zeros((len(labels), len(parts))), iter(averages)
    for place, (part, matrix) in enumerate(zip(parts, found.matrices, strict=True)):
        for label, span in zip(own[place], matrix.spans, strict=True):
            tables[place][span, labels[label]] = part.coefficients[span.start : span.stop]
            centres[labels[label], place] = next(remaining)
    active = np.count_nonzero(np.concatenate(tables), axis=0) > 0
    names = [label for label, at in labels.items() if active[at]]
    return names, [table[:, active] for table in tables], centres[active]
