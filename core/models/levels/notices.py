"""Notices for a model of levels that the data cannot fully support."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from core.arrays import Mask
from core.cache import remembered
from core.explain.degenerate import degeneracies, redundancies
from core.formula.syntax import spoken
from core.formula.terms import term_label
from core.models.design.blueprint import Factor, categories
from core.models.inference.particulars import equations
from core.models.levels.fit import LevelFit
from core.models.outcome_levels import order_in_words, order_of, whole_column
from core.report.blocks import Notice
from core.report.controls import Button
from core.report.formatting import counted, listed, quoted

_RULED_OUT = 1e-6  # a probability that a run to infinity has left this small
_FEW_ROWS = 10
_GROUNDS = {
    "numbers": "by number",
    "ranked": "as the column ranks them",
    "names": "as their names suggest",
}


@degeneracies.register
def _degeneracies(fit: LevelFit) -> Iterator[Notice]:
    if separated := separation_notice(fit):
        yield separated
    yield from redundancies(fit)
    yield from level_notices(fit)


def order_notice(fit: LevelFit) -> Notice:
    """Says the order that an ordinal model takes, and what that rests on."""
    column = whole_column(fit.design.outcome.learnt, fit.design.data)
    own = tuple(level for level in column.level_names if level in fit.levels)
    grounds = "as chosen" if fit.spec.order else _GROUNDS[order_of(column, own)[1]]
    order = f"The order of “{fit.design.outcome_name}” is {order_in_words(fit.levels)}"
    reverse = Button("Reverse it", replace(fit.asked, order=fit.levels[::-1]))
    return Notice("level_order", f"{order}, {grounds}.", "info", [reverse])


def level_notices(fit: LevelFit) -> Iterator[Notice]:
    name, column = fit.design.outcome_name, whole_column(fit.design.outcome.learnt, fit.design.data)
    if empty := [level for level in column.level_names if level not in fit.levels]:
        message = f"No row in use has {quoted(empty)} as its “{name}”, so that is never predicted."
        yield Notice("empty_level", message, title="An empty level")
    counts = np.bincount(fit.design.y.astype(np.intp)).tolist()
    rare = {level: n for level, n in zip(fit.levels, counts, strict=True) if n < _FEW_ROWS}
    if rare and not (fit.family.ordered or fit.spec.weights):
        found = listed(f"“{level}” in {counted(n, 'row')}" for level, n in rare.items())
        message = (
            f"“{name}” is {found}. An equation that rests on so few has unreliable estimates and "
            "p-values. Consider merging levels."
        )
        yield Notice("rare_level", message, title="A rare level")


@remembered
def separation_notice(fit: LevelFit) -> Notice | None:
    if not fit.maximum.unbounded.any():
        return None
    lost = [
        (part.parameters[column], name)
        for name, part in equations(fit).items()
        for column in np.flatnonzero(part.unbounded).tolist()
    ]
    places = dict.fromkeys(parameter.term for parameter, _ in lost)
    terms = [fit.spec.main.terms[place] for place in places if place is not None]
    ruled_out = fit.probabilities < _RULED_OUT
    rows = np.asarray(ruled_out.any(axis=0))
    finding = listed(_empty_cells(fit, ruled_out), 3) or (
        f"some levels never occur in the {counted(int(rows.sum()), 'row')} that "
        f"{quoted(map(term_label, terms)) or 'the model'} can single out"
    )
    names = listed(f"“{p.label}”" + (name and f" ({name})") for p, name in lost)
    message = (
        f"In “{fit.design.outcome_name}”, {finding}. There is no finite estimate for "
        f"{names or 'some thresholds'}; the rest are still given. Merging levels can mend it."
    )
    remedies = [fit.design.removal(t) for t in terms[:2]]
    remedies.append(fit.design.sample.showing(rows))
    return Notice("separation", message, "warning", remedies, "Separation")


def _empty_cells(fit: LevelFit, ruled_out: Mask) -> Iterator[str]:
    for factor in fit.design.blueprint.factors:
        yield from _never_with(fit, factor, ruled_out)


def _never_with(fit: LevelFit, factor: Factor, ruled_out: Mask) -> Iterator[str]:
    column = categories(factor.learnt, fit.design.data)
    codes = column.values[fit.design.sample.index]
    possible = np.array([np.bincount(codes, ~line) > 0 for line in ruled_out])
    for code in np.flatnonzero(possible.any(axis=0) & ~possible.all(axis=0)).tolist():
        where = f"where “{spoken(factor.expr)}” is “{column.level_names[code]}”"
        seen, unseen = (
            [fit.levels[i] for i in np.flatnonzero(possible[:, code] == x)] for x in (1, 0)
        )
        yield (
            f"only {quoted(seen)} occurs {where}"
            if len(seen) == 1
            else f"no row has {quoted(unseen)} {where}"
        )
