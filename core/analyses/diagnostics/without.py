"""A model's coefficients with and without some rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from core.arrays import Floats, Mask
from core.data.dataset import Dataset, Omission
from core.errors import UserError
from core.explain.after_selection import marked
from core.explain.selection import selection_sentence
from core.models.design.blueprint import Factor, Quantity
from core.models.fit import Fit
from core.models.inference.particulars import Shift, curve_shifts, equations, particulars
from core.models.inference.wald import coefficients
from core.models.spec import ModelSpec
from core.report.blocks import Block, Field, Format, Notice, Report, Table
from core.report.formatting import counted, number, quoted, row_list

_LARGE_SHIFT = 1.0
_GONE = "Cannot be estimated from these rows."


def with_and_without(
    data: Dataset, spec: ModelSpec, rows: Mask, fit_model: Callable[[Dataset, ModelSpec], Fit]
) -> Report:
    """Rows among them that are excluded already are put back for the first fit."""
    kept = tuple(replace(o, rows=o.rows & ~rows) if o.by_hand else o for o in data.omissions)
    whole = fit_model(replace(data, omissions=kept), spec)
    used = np.flatnonzero(whole.design.sample.spread(rows[whole.design.sample.index]))
    if not len(used):
        raise UserError("The model uses none of the selected rows.", severity="info")
    these = row_list(used)
    try:
        rest = fit_model(replace(data, omissions=(*kept, Omission("selected", rows))), spec)
        others = equations(rest)
        pairs = ((name, fit) for name, fit in equations(whole).items() if name in others)
        blocks = [x for name, fit in pairs for x in _compared(fit, others[name], these, name)]
    except UserError as error:
        raise UserError(f"Without {these} there is no fit. {error.message}") from None
    blocks += _further_estimates(whole, rest, these)
    if spec.follows_selection:
        blocks = [*_reselected(whole, rest, these), *marked(blocks)]
    return Report("With and without", blocks)


def _further_estimates(whole: Fit, rest: Fit, these: str) -> list[Table]:
    """An odd group, say, moves a variance far more than any coefficient."""
    before, after = ({x.label: x.value for x in particulars(fit)} for fit in (whole, rest))
    fields = [
        Field("label", "Estimate of", list(before), Format.TEXT),
        *_both(list(before.values()), [after.get(label, np.nan) for label in before]),
    ]
    title = f"Further estimates with and without {these}"
    return [Table("further_with_and_without", title, fields)] if before else []


def _both(*values: Sequence[float] | Floats) -> list[Field]:
    return [
        Field(key, key.title(), cells, absent=_GONE, help=f"The estimate {key} the selected rows.")
        for key, cells in zip(("with", "without"), values, strict=True)
    ]


def _reselected(whole: Fit, rest: Fit, these: str) -> list[Notice]:
    if whole.spec.main.terms == rest.spec.main.terms:
        return []
    return [Notice("reselected", f"Without {these}, other terms win. {selection_sentence(rest)}")]


def _shifts(whole: Fit, rest: Fit) -> list[Shift]:
    """One that is not like for like has no error."""
    before, after = coefficients(whole), coefficients(rest)
    places = {parameter.name: at for at, parameter in enumerate(rest.parameters)}
    matched = np.array([places.get(parameter.name, -1) for parameter in whole.parameters])
    values, p_values = (np.append(x, np.nan)[matched] for x in (after.values, after.p_values()))
    errors = np.where(_redefined(whole, rest), np.nan, before.errors)
    labels = [parameter.label for parameter in whole.parameters]
    found = map(Shift, labels, before.values, values, errors, before.p_values(), p_values)
    return [*compress(found, whole.readable), *curve_shifts(whole, rest)]


def _compared(whole: Fit, rest: Fit, these: str, part: str) -> list[Block]:
    found = _shifts(whole, rest)
    labels = [each.label for each in found]
    before, values, errors, p_before, p_values = np.reshape([x[1:] for x in found], (-1, 5)).T
    shifts = (values - before) / np.where(errors > 0, errors, np.nan)
    fields = [
        Field("label", "Term", labels, Format.TEXT),
        *_both(before, values),
        Field(
            "shift",
            "Change in SEs",
            shifts,
            Format.STATISTIC,
            "The change, in standard errors of the fit with the rows.",
            "No like-for-like change: an estimate is absent, or a reference level or a curve's "
            "basis differs between the fits.",
        ),
        Field(
            "p_with",
            "p with",
            p_before,
            Format.P_VALUE,
            absent=_GONE,
            help="Its p-value with the selected rows.",
        ),
        Field(
            "p_without",
            "p without",
            p_values,
            Format.P_VALUE,
            absent=_GONE,
            help="Its p-value without the selected rows.",
        ),
    ]
    note = f"{counted(whole.n, 'row')} with, {rest.n:,} without."
    title = f"{part or 'Coefficients'}{',' * bool(part)} with and without {these}"
    table = Table("with_and_without", title, fields, [note])
    crossed = np.flatnonzero((p_before - 0.05) * (p_values - 0.05) < 0)
    message, large = "These coefficients cannot be compared.", True
    if np.isfinite(shifts).any():
        most = int(np.nanargmax(abs(shifts)))
        large = abs(shifts[most]) >= _LARGE_SHIFT
        message = (
            f"“{labels[most]}” moves most: from {number(before[most])} to "
            f"{number(values[most])}, or {abs(shifts[most]):.2f} standard errors."
        )
    if len(crossed):
        message += f" The p-value crosses 0.05 for {quoted(labels[at] for at in crossed)}."
    notice = Notice("shift", message, "warning" if large else "info", title=part)
    return [notice, table]


def _redefined(whole: Fit, rest: Fit) -> Mask:
    """Columns that mean something else once a reference level has gone or knots have moved."""

    def meaning(variable: Factor | Quantity) -> object:
        return variable.levels[0] if isinstance(variable, Factor) else variable.basis

    changed = np.zeros(whole.design.matrix.width, dtype=np.bool_)
    others = dict(zip(rest.spec.main.terms, rest.design.blueprint.terms, strict=True))
    terms = zip(whole.spec.main.terms, whole.design.blueprint.terms, strict=True)
    for span, (term, first) in zip(whole.design.matrix.spans, terms, strict=True):
        second = others.get(term, ())
        changed[span.start : span.stop] = list(map(meaning, first)) != list(map(meaning, second))
    changed[: whole.design.matrix.intercept] = changed.any()
    return changed
