"""Performance as a table, and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.explain.classification.decision import Decision
from core.explain.classification.tables import measures_table
from core.explain.validation import measures
from core.explain.validation.measures import Measure, Reading, overall_measures, without_predictors
from core.models.judging import levels
from core.models.judging.performance import wild_rows
from core.models.judging.scored import Scored
from core.models.validation.held_out import Gaps, gaps_in_words
from core.report.blocks import Cell, Field, Format, Notice, Share, Table
from core.report.controls import Button, SelectRows
from core.report.formatting import fixed, number, percent, row_list

_WORTH_SAYING = 0.05  # a gap between training and new rows, in AUC or R²


def performance_table(
    scored: Scored,
    level: float,
    *others: Scored,
    name: str = "performance",
    notes: Sequence[str] = (),
) -> Table:
    """`others`, such as the training rows, stand before it."""
    shown = overall_measures(scored)
    readings = [measure.read(scored, level) for measure in shown]
    fields = [Field("measure", "Measure", [measure.title for measure in shown], Format.TEXT)]
    help = " ".join(f"{measure.title}: {measure.help}" for measure in shown)
    for other in others:
        theirs = [measure.read(other, level) for measure in shown]
        fields += limit_fields(theirs, other.basis.capitalize(), level, help, _key(other))
    fields += limit_fields(readings, scored.basis.capitalize(), level, help)
    if usual := without_predictors(scored):
        cells = [_marked(_baseline(m, usual, level), m.is_share) for m in shown]
        help = "Always predicting the mean of the training rows, allowing for any offset."
        if scored.levels:
            help = "Always predicting the shares that the levels have in the training rows."
        fields.append(Field("baseline", "No predictors", cells, help=help, like="estimate"))
    return Table(name, f"How well it predicts {scored.outcome}", fields, notes)


def limit_fields(
    readings: Sequence[Reading], heading: str, level: float, help: str = "", key: str = ""
) -> list[Field]:
    lead = key and f"{key}_"

    def cells(part: str) -> list[Cell]:
        return [_marked(getattr(reading, part), reading.is_share) for reading in readings]

    return [
        Field(key or "estimate", heading, cells("estimate"), help=help, like="estimate"),
        Field(f"{lead}low", f"{percent(level)} low", cells("low")),
        Field(f"{lead}high", f"{percent(level)} high", cells("high")),
    ]


def _marked(cell: Cell, is_share: bool) -> Cell:
    return Share(cell) if is_share and isinstance(cell, float) else cell


def record_table(scored: Scored, level: float, decision: Decision | None, name: str) -> Table:
    """One row. People see what the table of performance does not say, and programs see it all."""
    count = Field(
        "n",
        "Rows tested",
        [len(scored)],
        Format.COUNT,
        shown=decision is None,
        help="How many rows the measures rest on.",
    )
    shown = [measures.ACCURACY] if scored.levels else [measures.MEAN_OUTCOME, measures.MEAN_ERROR]
    if decision:
        table = measures_table(decision, level)
        limits = measures.AUC.read(scored, level)
        own = {"auc_low": limits.low, "auc_high": limits.high}
        fields = [replace(f, cells=[own[f.key]]) if f.key in own else f for f in table.fields]
        return replace(table, name=name, fields=[count, *fields])
    fields = [
        Field(m.key, m.title, [m.read(scored, level).estimate], m.format, m.help, shown=m in shown)
        for m in dict.fromkeys([*shown, *overall_measures(scored)])
    ]
    return Table(name, f"On average ({scored.basis})", [count, *fields], record=True)


def performance_reading(scored: Scored, training: Scored, level: float) -> str:
    if scored.levels:
        return _levels_reading(scored, level)
    measure = measures.AUC if scored.events else measures.R_SQUARED
    found, before = measure.read(scored, level), measure.read(training, level).estimate
    sentences = []
    if scored.events and isinstance(found.estimate, float):
        sentences.append(
            f"In rows that it had not seen, the model ranks a case with {scored.events[0]} above "
            f"one without in {fixed(found.estimate, Format.PERCENT)} of pairs; chance gives 50%."
        )
    elif isinstance(typical := measures.MAE.read(scored, level).estimate, float):
        usual = without_predictors(scored)
        against = usual and measures.MAE.read(usual, level).estimate
        sentences.append(
            f"In rows that it had not seen, the model misses {scored.outcome} by {number(typical)} "
            "on average"
            + (
                f", against {number(against)} without predictors."
                if isinstance(against, float)
                else "."
            )
        )
    if isinstance(found.low, float) and found.low <= (measure.without_predictors or 0.0):
        sentences.append("That is not clearly better than having no predictors.")
    if isinstance(before, float) and isinstance(found.estimate, float):
        gap = before - found.estimate
        if gap > _WORTH_SAYING:
            sentences.append(
                f"Its {measure.title} is {fixed(gap, Format.PROPORTION)} higher in training, so "
                "the training figures flatter it."
            )
    return " ".join(sentences)


def _levels_reading(scored: Scored, level: float) -> str:
    words = "In rows that it had not seen, the level that the model finds likeliest is right in "
    words += f"{fixed(levels.accuracy(scored).estimate, Format.PERCENT)} of cases"
    if (usual := without_predictors(scored)) is None:
        return f"{words}."
    words += (
        f", against {fixed(levels.accuracy(usual).estimate, Format.PERCENT)} for the commonest."
    )
    if not levels.log_loss(scored).limits(level)[1] < levels.log_loss(usual).estimate:
        words += " By log loss, it is not clearly better than having no predictors."
    return words


def gap_notices(gaps: Gaps, row_count: int) -> Iterator[Notice]:
    if gaps:
        rows = np.zeros(row_count, dtype=np.bool_)
        rows[np.concatenate(list(gaps.values()))] = True
        rare = any(level is not None for _, level in gaps)
        yield Notice(
            "unseen_level" if rare else "unpredictable",
            f"{gaps_in_words(gaps)} No row is dropped."
            + " Merging rare levels avoids this." * rare,
            remedies=(Button("Show these rows", SelectRows(rows)),),
        )


def wild_notices(scored: Scored) -> Iterator[Notice]:
    if len(rows := wild_rows(scored)):
        yield Notice(
            "extrapolation",
            f"The prediction is astronomically large in {row_list(rows)}. Look there "
            "for a predictor far outside its usual range, and correct or transform it.",
        )


def _baseline(measure: Measure, usual: Scored, level: float) -> Cell:
    """Pooling the folds' means would rank the rows backwards, and give an AUC below chance."""
    if measure.without_predictors is not None:
        return measure.without_predictors
    return None if measure is measures.LOG_SCORE else measure.read(usual, level).estimate


def _key(scored: Scored) -> str:
    return scored.basis.replace("-", "_").replace(" ", "_")
