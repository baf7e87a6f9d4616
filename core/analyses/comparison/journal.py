"""The models side by side, as journals print them, and the same numbers in full."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.ranking import Ranking, shares
from core.arrays import Floats
from core.explain.after_selection import CAVEAT
from core.explain.filling import filling_sentences
from core.explain.method import method, ratio_name
from core.explain.reading.outcome import plural
from core.explain.sample import reference_levels
from core.models.inference.limits import coefficient_limits, coefficient_p_values
from core.models.inference.wald import coefficients
from core.options import Comparison
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.formatting import FieldFormat, listed, percent, why_absent
from core.report.numerals import Numeral, Part
from core.report.stars import STAR_LEGEND, stars
from core.report.style import current_style

_NO_ESTIMATE = "No estimate: the model’s own tab says why."
_NO_VALUE = "Does not exist: the model’s own tab says why."
_LARGEST_LOG_RATIO = 25


class _Numbers(NamedTuple):
    estimate: Floats
    error: Floats
    p_value: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, member: Member, level: float) -> "_Numbers":
        fit, kind = member.fit, member.model.intervals
        found, p_values = coefficients(fit), coefficient_p_values(fit, kind)
        return cls(found.values, found.errors, p_values, *coefficient_limits(fit, level, kind))


def shared_ratio(members: Sequence[Member]) -> str | None:
    names = {ratio_name(member.fit) for member in members}
    return names.pop() if len(names) == 1 else None


def side_by_side(members: Sequence[Member], analysis: Comparison, ranking: Ranking) -> Table:
    ratio = shared_ratio(members)
    parameters = [parameter for member in members for parameter in member.fit.parameters]
    parameters.sort(key=lambda parameter: parameter.term is None)  # the intercept comes last
    labels = {parameter.name: parameter.label for parameter in parameters}
    footer = [
        Field("n", "Rows", [member.fit.n for member in members], Format.COUNT),
        *shares(members),
    ]
    if ranking.ranked:
        aic = [ranking.criterion(member, "aic") for member in members]
        footer.append(Field("aic", "AIC", aic, Format.STATISTIC))
    measures = [_as_row(field) for field in footer]
    stubs = [text for label in labels.values() for text in (label, "")]
    fields = [Field("label", "Term", [*stubs, *(field.heading for field in footer)], Format.TEXT)]
    for place, member in enumerate(members):
        own = _cells(member, analysis, ratio)
        cells = [cell for name in labels for cell in own.get(name, (None, None))]
        cells += [texts[place] for texts in measures]
        fields.append(Field(f"model_{place + 1}", member.name, cells))
    outcomes = listed(dict.fromkeys(member.fit.design.outcome_name for member in members))
    title = f"{plural(ratio) if ratio else 'Coefficients'} for {outcomes}"
    return Table("side_by_side", title, fields, _notes(members, analysis, ratio))


def in_full(members: Sequence[Member], analysis: Comparison) -> Table:
    each, level = [_Numbers.of(m, analysis.level) for m in members], percent(analysis.level)
    found = _Numbers(*map(np.concatenate, zip(*each, strict=True)))
    rows = [(member.name, parameter) for member in members for parameter in member.fit.parameters]
    fields = [
        Field("model", "Model", [name for name, _ in rows], Format.TEXT),
        Field("term", "Term", [parameter.name for _, parameter in rows], Format.TEXT, shown=False),
        Field("label", "Term", [parameter.label for _, parameter in rows], Format.TEXT),
        Field("estimate", "Estimate", found.estimate, absent=_NO_VALUE),
        Field("std_error", "Std. error", found.error, absent=_NO_VALUE),
        Field("p_value", "p", found.p_value, Format.P_VALUE, absent=_NO_VALUE),
        Field("conf_low", f"{level} low", found.low, absent=_NO_VALUE),
        Field("conf_high", f"{level} high", found.high, absent=_NO_VALUE),
    ]
    return Table("coefficients", "Every coefficient", fields)


def _as_row(field: Field) -> list[Cell]:
    """A row of the table has a format of its own, which its columns cannot carry."""
    format = FieldFormat.of(field)

    def written(cell: Cell) -> Cell:
        if reason := why_absent(field, cell):
            return Absent(reason)
        return Numeral.of(Part(cell, format)) if isinstance(cell, int | float) else cell

    return list(map(written, field.cells))


def _cells(member: Member, analysis: Comparison, ratio: str | None) -> dict[str, tuple[Cell, Cell]]:
    """For each coefficient, its estimate and what stands under that."""
    found, cells = _Numbers.of(member, analysis.level), dict[str, tuple[Cell, Cell]]()
    rows = zip(member.fit.parameters, *(values.tolist() for values in found), strict=True)
    for parameter, estimate, error, p, low, high in rows:
        if not math.isfinite(estimate):
            cells[parameter.name] = (Absent(_NO_ESTIMATE), None)
            continue
        if ratio:
            estimate, low, high = (
                math.exp(x) if abs(x) < _LARGEST_LOG_RATIO else math.nan
                for x in (estimate, low, high)
            )
            if math.isnan(estimate):
                cells[parameter.name] = (Absent("Too far from 1 to show: rescale it."), None)
                continue
        if ratio:
            format = _format(Format.RATIO, estimate, (high - low) / 4)
        else:
            format = _format(Format.NUMBER, estimate, error)
        if ratio or _with_limits(analysis):
            under = Numeral.interval(low, high, format)
        else:
            under = Numeral.of(Part(error, format, "(", ")"))
        starred = Numeral.of(Part(estimate, format, after=stars(p) * analysis.stars))
        cells[parameter.name] = (starred, under if error > 0 else None)
    return cells


def _with_limits(analysis: Comparison) -> bool:
    return analysis.limits or current_style().uncertainty == "intervals"


def _format(kind: Format, estimate: float, error: float) -> FieldFormat:
    """Enough decimals for two digits of the error."""
    if (style := current_style()).fixed:
        return FieldFormat(kind, style.digits)
    size = error if error > 0 else abs(estimate) / 100 or 1.0
    return FieldFormat(kind, min(max(1 - math.floor(math.log10(size)), 0), 6))


def _notes(members: Sequence[Member], analysis: Comparison, ratio: str | None) -> list[str]:
    limits = ratio or _with_limits(analysis)
    under = f"{percent(analysis.level)} limits" if limits else "Standard errors"
    notes = [f"{under} are in brackets. {STAR_LEGEND + '.' if analysis.stars else ''}".strip()]
    several = len({(m.fit.design.outcome_name, m.fit.design.outcome.event) for m in members}) > 1
    users: dict[str, list[str]] = {}
    for member in members:
        design = member.fit.design
        named = several and design.outcome.event is None  # the method names an event
        outcome = f"The outcome is {design.outcome_name}." * named
        how, caveat = (
            f"{outcome} {method(member.fit)}".strip(),
            CAVEAT * design.asked.follows_selection,
        )
        for text in (how, reference_levels(design), filling_sentences(design), caveat):
            users.setdefault(text, []).append(member.name)
    for text, names in users.items():
        if text:
            notes.append(text if len(names) == len(members) else f"{listed(names, 20)}: {text}")
    return notes
