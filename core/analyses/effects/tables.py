"""Average marginal effects, simple slopes, adjusted means and contrasts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.analyses.effects import wording
from core.arrays import Floats
from core.data.values import taken
from core.explain.degenerate import PERFECT_FIT
from core.explain.effects.curves import Curve, Subject
from core.explain.estimates import why_undetermined, with_inference
from core.explain.method import errors_used
from core.models.inference.delta import Derived
from core.models.inference.wald import Estimates
from core.models.predicting.average_changes import average_changes
from core.models.predicting.changes import Change, change_in
from core.models.predicting.parts import estimated
from core.models.predicting.predictors import Levels, Predictor
from core.models.predicting.scales import Scale
from core.report.blocks import Absent, Field, Format, Table
from core.report.formatting import counted, listed, percent, quoted
from core.stats.multiplicity import Adjustment, Sidak, Tukey

_MOST_PAIRED_LEVELS = 20
_FIXED = "The model’s own form fixes this, so there is nothing to test."


def marginal_effects(subject: Subject, predictors: Sequence[Predictor]) -> Iterator[Table]:
    many = [p for p in predictors if p.levels and len(p.levels.names) > _MOST_PAIRED_LEVELS]
    changes = [change_in(subject.fit, each) for each in predictors if each not in many]
    if not (changes := [change for change in changes if change.names]):
        return
    names = [change.predictor.name for change in changes for _ in change.names]
    leading = Field("predictor", "Predictor", names, Format.TEXT)
    title = f"Average marginal effects on {subject.scale.phrase}"
    table = _change_table(subject, changes, "marginal_effects", title, leading)
    if many:
        left_out = f"{quoted(each.name for each in many)}: too many levels; see the adjusted means."
        table = replace(table, notes=[*table.notes, left_out])
    yield table


def simple_slopes(curve: Curve) -> Table:
    assert curve.by
    change, by = change_in(curve.subject.fit, curve.predictor), curve.by
    changes = [
        replace(change, held=taken(by.values, slice(i, i + 1))) for i in range(len(by.names))
    ]
    leading = Field("at", by.predictor.name, by.names, Format.TEXT)
    title = f"Slopes of {curve.subject.scale.phrase}: {curve.title}"
    return _change_table(curve.subject, changes, f"simple_slopes:{curve.title}", title, leading)


def adjusted_means(curve: Curve) -> Table:
    subject, levels = curve.subject, _levels(curve)
    fit, scale = subject.fit, subject.scale
    middle, low, high = curve.heights
    fields = _labels(curve, "level", curve.predictor.name, levels.names)
    if not curve.by:
        fields.append(Field("n", "Rows", np.tile(levels.counts, scale.outputs), Format.COUNT))
    errors = estimated(fit, scale.of(curve.linear)).errors
    fields += _estimate_fields(subject, "Estimate", middle, errors, low, high)
    notes = [f"{wording.others_held(subject, curve)} {errors_used(fit)}".strip()]
    title = f"{scale.label} for each {curve.title}, adjusted"
    return Table(f"adjusted_means:{curve.title}", title, fields, notes)


def ways_to_compare(curve: Curve) -> dict[str, str]:
    levels = _levels(curve)
    ways = {"all": "All pairs"} if len(levels.names) <= _MOST_PAIRED_LEVELS else {}
    reference = f"Each with {levels.names[levels.reference]}"
    return ways | {"average": "Each with the average level", "reference": reference}


def comparisons(curve: Curve) -> str:
    ways, chosen = ways_to_compare(curve), curve.subject.model.effects.pairs
    return chosen if chosen in ways else next(iter(ways))


def contrasts(curve: Curve) -> Table:
    subject, levels, way = curve.subject, _levels(curve), comparisons(curve)
    means, count = subject.scale.of(curve.linear), len(levels.names)
    known = np.isfinite(estimated(subject.fit, curve.linear).values)
    earlier, later = np.triu_indices(count, 1) if way == "all" else (None, np.arange(count))
    if way == "reference":
        earlier, later = np.full(count - 1, levels.reference), np.delete(later, levels.reference)
    differences = []
    for _, _, rows in curve.strands:
        own, counted_in = means[rows], np.flatnonzero(known[rows])
        if earlier is None:
            differences.append(own - (own[counted_in] if len(counted_in) else own).average())
        else:
            differences.append(own[later] - own[earlier])
    others = ["average"] * count if earlier is None else [levels.names[i] for i in earlier]
    names = [f"{levels.names[i]} − {other}" for i, other in zip(later, others, strict=True)]
    adjustment, note = _adjustment(curve, way, len(names))
    found = estimated(subject.fit, Derived.joined(differences))
    fields = _labels(curve, "contrast", "Contrast", names)
    fields += _tested_fields(subject, "Difference", found, adjustment)
    title = f"Differences in {subject.scale.phrase}"
    return Table(
        f"contrasts:{curve.title}", title, fields, [f"{note} {errors_used(subject.fit)}".strip()]
    )


def _adjustment(curve: Curve, way: str, count: int) -> tuple[Adjustment, str]:
    levels = len(_levels(curve).names)
    if levels == 2 or curve.subject.fit.no_inference:
        return Sidak(1), ""
    number = counted(count, "comparison")
    if not curve.subject.model.effects.adjusted:
        return Sidak(1), f"Intervals and p are not adjusted for the {number}."
    scale = curve.subject.scale
    apart = [scale.subject] * bool(scale.levels) + ([curve.by.predictor.name] if curve.by else [])
    within = f", within each value of {listed(apart)}" if apart else ""
    method, name = (Tukey(levels), "Tukey") if way == "all" else (Sidak(count), "Šidák")
    return method, f"Intervals and p are adjusted for {number} by {name}’s method{within}."


def _levels(curve: Curve) -> Levels:
    assert curve.predictor.levels
    return curve.predictor.levels


def _labels(curve: Curve, key: str, heading: str, names: Sequence[str]) -> list[Field]:
    """The leading columns of a table that has these rows in each strand."""
    scale, fields = curve.subject.scale, []
    strands = [strand for strand in curve.strands for _ in names]
    if scale.levels:
        fields.append(_outcomes(scale, [strand.output for strand in strands]))
    if curve.by:
        at = [curve.by.names[strand.at] for strand in strands]
        fields.append(Field("at", curve.by.predictor.name, at, Format.TEXT))
    return [*fields, Field(key, heading, list(names) * len(curve.strands), Format.TEXT)]


def _outcomes(scale: Scale, outputs: Sequence[int]) -> Field:
    return Field("outcome", scale.subject, [scale.levels[at] for at in outputs], Format.TEXT)


def _change_table(
    subject: Subject, changes: Sequence[Change], name: str, title: str, leading: Field
) -> Table:
    slope_tables = 0 if subject.focus else sum(bool(curve.by) for curve in subject.curves)
    share = 1 / (2 * slope_tables) if changes[0].held and slope_tables else 1.0
    derived, rows = average_changes(subject.fit, subject.scale, changes, share)
    scale, names = subject.scale, [x for change in changes for x in change.names]
    fields = [
        replace(field, cells=[cell for cell in field.cells for _ in range(scale.outputs)])
        for field in (leading, Field("change", "Change", names, Format.TEXT))
    ]
    if scale.levels:
        fields.append(_outcomes(scale, list(range(scale.outputs)) * len(names)))
    fields += _tested_fields(subject, "Estimate", estimated(subject.fit, derived), Sidak(1))
    return Table(name, title, fields, [wording.how_changes_are_averaged(subject, rows)])


def _tested_fields(
    subject: Subject, heading: str, found: Estimates, adjustment: Adjustment
) -> list[Field]:
    margin, p_values = np.full((2, len(found.values)), np.nan)
    df = np.broadcast_to(found.df, len(margin))
    for each in np.unique(df[df > 0]).tolist():
        rows = df == each
        margin[rows] = adjustment.critical_value(subject.model.level, each) * found.errors[rows]
        p_values[rows] = adjustment.p_values(found.statistics()[rows], each)
    low, high = found.values - margin, found.values + margin
    absent = why_undetermined(subject.fit)
    untested = Absent(PERFECT_FIT if subject.fit.is_perfect else _FIXED)
    cells = [untested if error == 0 else p for p, error in zip(p_values, found.errors, strict=True)]
    return [
        *_estimate_fields(subject, heading, found.values, found.errors, low, high),
        *with_inference(subject.fit, Field("p_value", "p", cells, Format.P_VALUE, absent=absent)),
    ]


def _estimate_fields(subject: Subject, heading: str, *columns: Floats) -> list[Field]:
    level, absent = percent(subject.model.level), why_undetermined(subject.fit)
    keys = ("estimate", "std_error", "conf_low", "conf_high")
    headings = (heading, "Std. error", f"{level} low", f"{level} high")
    fields = [Field(*field, absent=absent) for field in zip(keys, headings, columns, strict=True)]
    estimate = replace(fields[0], help="As the model predicts it, allowing for its other terms.")
    return [estimate, *with_inference(subject.fit, *fields[1:])]
