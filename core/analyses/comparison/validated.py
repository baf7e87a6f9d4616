"""The cross-validated error of each model, on the same folds and rows."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from core.analyses.comparison.lineup import Member
from core.analyses.comparison.nested import different_data
from core.errors import UserError
from core.explain.validation import measures
from core.explain.validation.leaks import leak_notices
from core.explain.validation.measures import NO_LIMITS
from core.explain.validation.tables import gap_notices, wild_notices
from core.models.judging import performance
from core.models.judging.scored import Scored
from core.models.spec import Folds
from core.models.validation import Validation, validated
from core.options import Comparison
from core.progress import stage
from core.report.blocks import Absent, Block, Cell, Field, Format, Notice, Table, Text
from core.report.controls import Controls, Toggle
from core.report.formatting import listed, percent
from core.study import Study


def validations(members: Sequence[Member], study: Study) -> dict[Member, Validation]:
    """For the models with the outcome of the one whose folds are taken, which comes first."""
    chosen = (m for m in members if m.model.spec.folds != Folds() or m.model.spec.errors.cluster)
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
    try:
        found = validations(members, study)
    except UserError as error:
        yield Notice("not_validated", error.message, "error")
        return
    leader, first = next(iter(found.items()))
    scored = {m.name: found[m].scored for m in members if m in found}
    for member, validation in found.items():
        gaps = gap_notices(validation.gaps, study.data.row_count)
        leaks = leak_notices(member.model.spec, study)
        for notice in (*leaks, *gaps, *wild_notices(validation.scored)):
            yield Notice(notice.code, notice.message, remedies=notice.remedies, title=member.name)
    notes = [f"All on the folds of {leader.name}: {first.division.description}."]
    if apart := [member.name for member in members if member not in found]:
        notes.append(f"Left out for another outcome, scale or weights: {listed(apart)}.")
    yield from _ranked(scored, analysis.level, notes)


def _ranked(scored: dict[str, Scored], level: float, notes: list[str]) -> Iterator[Block]:
    events = all(each.events for each in scored.values())
    shown = [measures.RMSE, measures.MAE, measures.R_SQUARED]
    if events:
        shown = [measures.AUC, measures.LOG_LOSS, measures.BRIER]
    loss = "Brier score" if events else "mean squared error"
    errors = {name: performance.mean_squared_error(each).estimate for name, each in scored.items()}
    best = min(errors, key=errors.__getitem__)
    behind = {name: _behind(each, scored[best], level) for name, each in scored.items()}
    behind[best] = [None] * 3
    fields = [
        Field("model", "Model", list(scored), Format.TEXT),
        Field("n", "Rows", list(map(len, scored.values())), Format.COUNT, shown=False),
    ]
    for m in shown:
        cells = [m.read(each, level).estimate for each in scored.values()]
        fields.append(Field(m.key, m.title, cells, m.format, m.help))
    help = f"How far its {loss} is above the lowest, paired row by row."
    headings = {"behind": "Δ Brier" if events else "Δ MSE"}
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


def _behind(scored: Scored, best: Scored, level: float) -> list[Cell]:
    if len(performance.wild_rows(scored)):
        return [measures.RMSE.read(scored, level).estimate] * 3
    with np.errstate(all="ignore"):
        gaps = performance.squared_errors(scored) - performance.squared_errors(best)
        gap = performance.averager(best).mean(gaps)
    values = (gap.estimate, *gap.limits(level))
    return [value if math.isfinite(value) else Absent(NO_LIMITS) for value in values]
