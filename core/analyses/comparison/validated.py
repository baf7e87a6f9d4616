"""The cross-validated error of each model, on the same folds and rows."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.nested import different_data
from core.arrays import Floats
from core.errors import UserError
from core.explain.validation import measures
from core.explain.validation.leaks import is_withheld, leak_notices
from core.explain.validation.measures import NO_LIMITS, Measure
from core.explain.validation.tables import gap_notices, wild_notices
from core.models.folds import cluster_column, is_serial
from core.models.judging import performance
from core.models.judging.scored import Scored
from core.models.spec import Folds, ModelSpec
from core.models.validation import Validation, validated
from core.options import Comparison
from core.progress import stage
from core.report.blocks import Absent, Block, Cell, Field, Format, Notice, Table, Text
from core.report.controls import Controls, Toggle
from core.report.formatting import listed, percent
from core.study import Study


class Loss(NamedTuple):
    """What ranks the models, paired row by row."""

    in_words: str
    in_short: str
    of_rows: Callable[[Scored], Floats]


LOG_SCORE = Loss("log score", "log score", performance.log_losses)
_BRIER = Loss("Brier score", "Brier", performance.squared_errors)
_SQUARES = Loss("mean squared error", "MSE", performance.squared_errors)


def validations(members: Sequence[Member], study: Study) -> dict[Member, Validation]:
    """For the models with the outcome of the one whose folds are taken, which comes first."""
    chosen = (member for member in members if _has_own_folds(member.model.spec))
    leader = next(chosen, members[0])
    others = [m for m in members if m is not leader and not different_data(leader.fit, m.fit)]
    found = {}
    for done, member in enumerate(alike := [leader, *others]):
        like = None if member is leader else leader.fit
        try:
            with stage(done / len(alike), (done + 1) / len(alike)):
                found[member] = validated(member.fit, member.model.spec, study, like)
        except UserError as error:
            raise UserError(f"{member.name}: {error.message}") from None
    return found


def _has_own_folds(spec: ModelSpec) -> bool:
    """Related rows in different folds would flatter every model."""
    return spec.folds != Folds() or bool(cluster_column(spec)) or is_serial(spec)


def cross_validated(
    members: Sequence[Member], analysis: Comparison, study: Study
) -> Iterator[Block]:
    help = "How well each model predicts rows that it has not seen."
    toggle = Toggle(
        "Cross-validate", analysis.validated, lambda on: replace(analysis, validated=on), help
    )
    yield Controls([toggle], "validated")
    if not analysis.validated:
        return
    for member in (member for member in members if is_withheld(member.model, study)):
        yield from _leaks(member, study)
    if not (members := [member for member in members if not is_withheld(member.model, study)]):
        return
    try:
        found = validations(members, study)
    except UserError as error:
        yield Notice("not_validated", error.message, "error")
        return
    scored = {m.name: found[m].scored for m in members if m in found}
    yield from validation_notices(found, study)
    notes = [folds_note(found)]
    if apart := [member.name for member in members if member not in found]:
        notes.append(f"Left out for another outcome, scale or weights: {listed(apart)}.")
    chances = all(each.events or each.levels for each in scored.values())
    yield from ranked(scored, analysis.level, notes, _BRIER if chances else _SQUARES)


def validation_notices(found: dict[Member, Validation], study: Study) -> Iterator[Notice]:
    for member, validation in found.items():
        gaps = gap_notices(validation.gaps, study.data.row_count)
        yield from _leaks(member, study)
        for notice in (*gaps, *wild_notices(validation.scored)):
            yield Notice(notice.code, notice.message, remedies=notice.remedies, title=member.name)


def _leaks(member: Member, study: Study) -> Iterator[Notice]:
    """Without the buttons, which act on the model and so belong on its own Validate tab."""
    for notice in leak_notices(member.model, study):
        yield Notice(notice.code, notice.message, title=member.name)


def folds_note(found: dict[Member, Validation]) -> str:
    leader, first = next(iter(found.items()))
    return f"All on the folds of {leader.name}: {first.division.description}."


def _shared_measures(scored: Sequence[Scored]) -> list[Measure]:
    if all(each.events for each in scored):
        return [measures.AUC, measures.LOG_LOSS, measures.BRIER]
    if scored[0].levels:
        return measures.overall_measures(min(scored, key=lambda each: each.ordered))
    counts = all(each.log_masses is not None for each in scored)
    return [measures.RMSE, measures.MAE, measures.R_SQUARED, *[measures.LOG_SCORE] * counts]


def ranked(scored: dict[str, Scored], level: float, notes: list[str], by: Loss) -> Iterator[Block]:
    shown, loss = _shared_measures(list(scored.values())), by.in_words
    with np.errstate(all="ignore"):
        totals = {name: performance.averager(x).total(by.of_rows(x)) for name, x in scored.items()}
    best = min(totals, key=lambda name: np.nan_to_num(totals[name], nan=math.inf))
    # Rows that any model takes to be related are so for all.
    clusters = next((x.clusters for x in scored.values() if x.clusters is not None), None)
    leader = dataclasses.replace(scored[best], clusters=clusters)
    behind = {name: _behind(each, leader, level, by) for name, each in scored.items()}
    behind[best] = [None] * 3
    fields = [
        Field("model", "Model", list(scored), Format.TEXT),
        Field("n", "Rows", list(map(len, scored.values())), Format.COUNT, shown=False),
    ]
    for m in shown:
        cells = [m.read(each, level).estimate for each in scored.values()]
        fields.append(Field(m.key, m.title, cells, m.format, m.help))
    help = f"How far its {loss} is above the lowest, paired row by row."
    headings = {"behind": f"Δ {by.in_short}"}
    headings |= {f"behind_{end}": f"{percent(level)} {end}" for end in ("low", "high")}
    for place, (key, heading) in enumerate(headings.items()):
        fields.append(Field(key, heading, [own[place] for own in behind.values()], help=help))
    yield Table("cross_validated", "Which predicts better (out-of-fold)", fields, notes)
    close = [n for n, (_, low, _) in behind.items() if n != best and not _is_above_zero(low)]
    if close:
        yield Text(f"{best} has the lowest {loss}, but is not clearly ahead of {listed(close)}.")
    elif len(scored) > 1:
        yield Text(f"{best} has the lowest {loss}, and is clearly ahead in these rows.")


def _is_above_zero(cell: Cell) -> bool:
    return isinstance(cell, float) and cell > 0


def _behind(scored: Scored, best: Scored, level: float, by: Loss) -> list[Cell]:
    if len(performance.wild_rows(scored)):
        return [measures.RMSE.read(scored, level).estimate] * 3
    with np.errstate(all="ignore"):
        gaps = by.of_rows(scored) - by.of_rows(best)
        gap = performance.averager(best).mean(gaps)
    values = (gap.estimate, *gap.limits(level))
    return [value if math.isfinite(value) else Absent(NO_LIMITS) for value in values]
