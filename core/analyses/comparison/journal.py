"""The models side by side, as journals print them, and the same numbers in full."""

import math
from collections.abc import Sequence

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.ranking import Ranking, shares
from core.explain.after_selection import CAVEAT
from core.explain.fields import LARGEST_LEGIBLE_LOG_RATIO
from core.explain.filling import filling_sentences
from core.explain.method import method, ratio_name
from core.explain.reading.outcome import plural
from core.explain.reported import Reported, joined_design, references_of, reported
from core.explain.sample import contrasted
from core.formula.two_parts import whole_formula
from core.models.design.cases import case_count, counts_cases
from core.models.inference.particulars import particulars
from core.options import Comparison
from core.report.blocks import Absent, Cell, Field, Format, Table
from core.report.formatting import FieldFormat, listed, percent, why_absent
from core.report.numerals import Numeral, Part
from core.report.stars import STAR_LEGEND, stars
from core.report.style import current_style

_NO_ESTIMATE = "No estimate: the model’s own tab says why."
_NO_VALUE = "Does not exist: the model’s own tab says why."


def _reported(member: Member, analysis: Comparison) -> list[Reported]:
    return reported(member.fit, analysis.level, member.model.intervals)


def shared_ratio(members: Sequence[Member]) -> str | None:
    names = {ratio_name(member.fit) for member in members}
    return names.pop() if len(names) == 1 else None


def side_by_side(members: Sequence[Member], analysis: Comparison, ranking: Ranking) -> Table:
    ratio = shared_ratio(members)
    each = [_reported(member, analysis) for member in members]
    rows = [row for own in each for row in own]
    parts = list(dict.fromkeys(["", *(row.equation for row in rows)]))
    rows.sort(key=lambda row: (parts.index(row.equation), row.is_intercept))
    labels = {row.name: row.whole_label for row in rows}
    footer = [
        Field("n", "Rows", [member.fit.n for member in members], Format.COUNT),
        *(field for field in shares(members) if field.shown and _has_a_number(field)),
    ]
    if any(counts_cases(member.fit.design) for member in members):
        cases = [case_count(member.fit.design) for member in members]
        footer.insert(0, Field("cases", "Cases", cases, Format.COUNT, "All that the rows count."))
    if ranking.ranked:
        aic = [ranking.criterion(member, "aic") for member in members]
        footer.append(Field("aic", "AIC", aic, Format.STATISTIC))
    last = {**_particulars(members), **{field.heading: _as_row(field) for field in footer}}
    stubs = [text for label in labels.values() for text in (label, "")]
    fields = [Field("label", "Term", [*stubs, *last], Format.TEXT)]
    for place, member in enumerate(members):
        own = {row.name: _cells(row, analysis, ratio) for row in each[place]}
        cells = [cell for name in labels for cell in own.get(name, (None, None))]
        cells += [texts[place] for texts in last.values()]
        fields.append(
            Field(f"model_{place + 1}", member.name, cells, help=whole_formula(member.fit.spec))
        )
    outcomes = listed(dict.fromkeys(member.fit.design.outcome_name for member in members))
    title = f"{plural(ratio) if ratio else 'Coefficients'} for {outcomes}"
    notes = _notes(members, analysis, ratio)
    if ratio:
        others = {row.equation: row.ratio for row in rows if row.ratio != ratio}
        notes += [f"{part}: {plural(own).lower()}." for part, own in others.items() if own]
    return Table("side_by_side", title, fields, notes, footer_from=len(stubs))


def in_full(members: Sequence[Member], analysis: Comparison) -> Table:
    owned = [(member.name, row) for member in members for row in _reported(member, analysis)]
    rows, level = [row for _, row in owned], percent(analysis.level)
    fields = [
        Field("model", "Model", [name for name, _ in owned], Format.TEXT),
        Field("term", "Term", [row.name for row in rows], Format.TEXT, shown=False),
        Field("label", "Term", [row.whole_label for row in rows], Format.TEXT),
        Field("estimate", "Estimate", [row.estimate for row in rows], absent=_NO_VALUE),
        Field("std_error", "Std. error", [row.error for row in rows], absent=_NO_VALUE),
        Field("p_value", "p", [row.p_value for row in rows], Format.P_VALUE, absent=_NO_VALUE),
        Field("conf_low", f"{level} low", [row.low for row in rows], absent=_NO_VALUE),
        Field("conf_high", f"{level} high", [row.high for row in rows], absent=_NO_VALUE),
    ]
    return Table("coefficients", "Every coefficient", fields)


def _particulars(members: Sequence[Member]) -> dict[str, list[Cell]]:
    """A row for each, with any standard error beside the value."""
    rows: dict[str, list[Cell]] = {}
    for place, member in enumerate(members):
        for label, value, error in particulars(member.fit):
            cell: Cell = Absent(_NO_VALUE)
            if math.isfinite(value):
                format = _format(Format.NUMBER, value, error if error > 0 else abs(value) / 10)
                beside = [Part(error, format, "(", ")")] if error > 0 else []
                cell = Numeral.of(Part(value, format), *beside)
            rows.setdefault(label, [None] * len(members))[place] = cell
    return rows


def _has_a_number(field: Field) -> bool:
    return any(isinstance(cell, float) and math.isfinite(cell) for cell in field.cells)


def _as_row(field: Field) -> list[Cell]:
    """A row of the table has a format of its own, which its columns cannot carry."""
    format = FieldFormat.of(field)

    def written(cell: Cell) -> Cell:
        if reason := why_absent(field, cell):
            return Absent(reason)
        return Numeral.of(Part(cell, format)) if isinstance(cell, int | float) else cell

    return list(map(written, field.cells))


def _cells(row: Reported, analysis: Comparison, ratio: str | None) -> tuple[Cell, Cell]:
    """A coefficient's estimate, and what stands under that."""
    estimate, low, high = row.estimate, row.low, row.high
    if not math.isfinite(estimate):
        return Absent(_NO_ESTIMATE), None
    format = _format(Format.NUMBER, estimate, row.error)
    if ratio:
        estimate, low, high = (
            math.exp(x) if abs(x) < LARGEST_LEGIBLE_LOG_RATIO else math.nan
            for x in (estimate, low, high)
        )
        if math.isnan(estimate):
            return Absent("Too far from 1 to show: rescale it."), None
        format = _format(Format.RATIO, estimate, (high - low) / 4)
    if ratio or _with_limits(analysis):
        under = Numeral.interval(low, high, format)
    else:
        under = Numeral.of(Part(row.error, format, "(", ")"))
    starred = Numeral.of(Part(estimate, format, after=stars(row.p_value) * analysis.stars))
    return starred, under if row.error > 0 else None


def _with_limits(analysis: Comparison) -> bool:
    return analysis.limits or current_style().uncertainty == "intervals"


def _format(kind: Format, estimate: float, error: float) -> FieldFormat:
    """Enough decimals for two digits of the error."""
    if (style := current_style()).fixed:
        return FieldFormat(kind, style.digits)
    size = error if error > 0 else abs(estimate) / 100 or 1.0
    return FieldFormat(kind, min(max(1 - math.floor(math.log10(size)), 0), 6))


def _references(members: Sequence[Member]) -> dict[Member, str]:
    """Said once for all, where one model's reference levels include those of every other."""
    own = {m: contrasted(joined_design(m.fit)).items() for m in members}
    fullest = max(members, key=lambda member: len(own[member]))
    agreed = all(levels <= own[fullest] for levels in own.values())
    return {member: references_of((fullest if agreed else member).fit) for member in members}


def _notes(members: Sequence[Member], analysis: Comparison, ratio: str | None) -> list[str]:
    limits = ratio or _with_limits(analysis)
    under = f"{percent(analysis.level)} confidence intervals" if limits else "Standard errors"
    notes = [f"{under} are in brackets. {STAR_LEGEND + '.' if analysis.stars else ''}".strip()]
    several = len({(m.fit.design.outcome_name, m.fit.design.outcome.event) for m in members}) > 1
    references = _references(members)
    users: dict[str, list[str]] = {}
    for member in members:
        design = member.fit.design
        named = several and design.outcome.event is None  # the method names an event
        outcome = f"The outcome is {design.outcome_name}." * named
        how, caveat = (
            f"{outcome} {method(member.fit)}".strip(),
            CAVEAT * design.asked.follows_selection,
        )
        for text in (how, references[member], filling_sentences(design), caveat):
            users.setdefault(text, []).append(member.name)
    for text, names in users.items():
        if text:
            notes.append(text if len(names) == len(members) else f"{listed(names, 20)}: {text}")
    return notes
