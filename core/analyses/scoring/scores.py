"""The Scores tab: a prediction for each row of the file, and what moved it most."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from core.analyses.scoring.drift import drift_notices
from core.analyses.scoring.subject import LEVEL, opening, status, tab
from core.arrays import Mask
from core.data.dataset import Kind
from core.data.source import ImportOptions
from core.explain.card import threshold_words
from core.explain.columns import column_field
from core.explain.estimates import prediction_heading, predictions_title
from core.explain.filling import filled_in_new_rows
from core.export import export
from core.formula.terms import term_label
from core.models.design.filling import indicator_names
from core.models.predicting.prediction import NOT_PREDICTED, conformed
from core.models.predicting.scales import Scale
from core.models.scoring.scores import Scores
from core.options import Scoring
from core.project.new_rows import restored
from core.report.blocks import Block, Field, Format, Notice, Report, Table, Text
from core.report.controls import Button, Controls, SaveAs
from core.report.formatting import counted, fixed, number, percent, quoted, row_list
from core.study import Study

__all__ = ["PARTS", "notices", "predictions", "reading", "status"]


def _contents(scoring: Scoring, scores: Scores, study: Study) -> Iterator[Block]:
    assert scoring.file
    new = restored(scoring.file)
    yield reading(scores)
    for notice in new.notices:  # as they stand, the remedies would act on the project's own data
        remedies = [
            Button(button.label, opening(scoring, scores.frozen, Path(new.path), button.action))
            for button in notice.remedies
            if isinstance(button.action, ImportOptions)
        ]
        yield replace(notice, remedies=remedies)
    yield from notices(scores)
    yield from drift_notices(scores)
    table = predictions(scores)
    name = f"{Path(scores.title).stem} scored"
    saving = SaveAs(name, ".csv", partial(export, Report(table.title, [table])), (new.path,))
    yield Controls([Button("Save these predictions…", saving)], "saving")
    yield table
    yield Text("The project keeps a copy of the file’s rows until you put it away.", "caption")


def reading(scores: Scores) -> Text:
    count, values = int(scores.scored.sum()), scores.values[scores.scored]
    text = f"“{scores.frozen.name}” scored {counted(count, 'row')} of “{scores.title}”"
    if scores.flagged is None:
        return Text(f"{text}. The average prediction is {number(values.mean())}.")
    flagged = int(scores.flagged.sum())
    return Text(f"{text} and flags {flagged:,} ({fixed(flagged / count, Format.PERCENT)}).")


def notices(scores: Scores) -> Iterator[Notice]:
    for problem in scores.problems:
        yield Notice("cells_unread", problem)
    if reasons := [f"No prediction for {_named(x)}: {why}." for why, x in scores.faults.items()]:
        yield Notice("not_predicted", " ".join(reasons))
    yield from filled_in_new_rows(scores.frozen.equation.blueprint.fills, scores.data)
    if outside := scores.found.outside:
        rows = np.logical_or.reduce(list(outside.values()))
        message = f"In {_named(rows)}, {quoted(outside)} lies outside the range that was fitted."
        yield Notice("extrapolation", f"{message} The model may not hold there.", "info")


def predictions(scores: Scores) -> Table:
    given, scale = scores.given, scores.scale
    leading = [column for column in given.columns[:1] if column.kind is Kind.TEXT]
    fields = [Field("row", "Row", np.arange(1, given.row_count + 1), Format.COUNT)]
    fields += map(column_field, leading)
    middle, *limits = _answers(scores, scale, "", prediction_heading(scale))
    fields.append(middle)
    notes = []
    if (threshold := scores.frozen.threshold) is not None and scores.flagged is not None:
        words = np.array(["", "No", "Yes"], dtype=object)
        marks = words[scores.scored.astype(np.intp) + scores.flagged]
        fields.append(Field("flagged", "Flagged", marks, Format.TEXT))
        notes.append(threshold_words(threshold))
    if original := scores.original_scale:
        own = f"{original.measure.capitalize()} of {original.subject}"
        fields += _answers(scores, original, "original_", own)[:1]
    fields += [*_contributions(scores), *limits, *_remarks(scores)]
    fields += map(column_field, given.columns[len(leading) :])
    link = scores.frozen.equation.link.name
    units = {"identity": "", "logit": ", in log odds"}.get(link, f", on the {link} scale")
    notes.append(
        f"A contribution is how far a term moves the row from the average training row{units}. "
        "It describes the model, and not a cause."
    )
    return Table("predictions", predictions_title(scale), fields, [" ".join(notes)])


def _answers(scores: Scores, scale: Scale, prefix: str, heading: str) -> list[Field]:
    found, share = scores.found, percent(LEVEL)
    middle, low, high = scale.with_limits(found.linear, LEVEL)
    columns = [("prediction", heading, middle)]
    if np.isfinite(low).any():  # a penalised model has no limits
        columns += [("conf_low", f"{share} low", low), ("conf_high", f"{share} high", high)]
    if found.new_row and np.isfinite(found.new_row.errors).any():
        _, low, high = scale.with_limits(found.new_row, LEVEL)
        columns += [("pred_low", "One case low", low), ("pred_high", "One case high", high)]
    return [Field(prefix + key, name, x, absent=NOT_PREDICTED) for key, name, x in columns]


def _contributions(scores: Scores) -> Iterator[Field]:
    plain = scores.frozen.equation
    labels = [term_label(tuple(v.expr for v in term)) for term in plain.blueprint.terms]
    marks = [name for name in indicator_names(plain.blueprint.fills) if name in labels]
    data = conformed(plain, scores.data) if marks else scores.data
    headings = ("Main term", "Second", "Third")
    for place, (chosen, amounts) in enumerate(zip(*scores.contributions, strict=True)):
        named = np.array([*labels, ""], dtype=object)[chosen]
        for name in marks:  # an indicator also moves the rows that have a value
            present = (chosen == labels.index(name)) & (data[name].values == 0)
            named[present] = " not missing".join(name.rsplit(" missing", 1))
        yield Field(f"term_{place + 1}", headings[place], named, Format.TEXT)
        key, heading = f"contribution_{place + 1}", f"Contribution {place + 1}"
        yield Field(key, heading, amounts, absent=NOT_PREDICTED)


def _remarks(scores: Scores) -> Iterator[Field]:
    found = {f"Filled {name}": rows for name, rows in _filled(scores).items()}
    found |= {f"Outside the range of {name}": rows for name, rows in scores.found.outside.items()}
    if found := found | scores.faults:
        remarks = np.full(len(scores.scored), "", dtype=object)
        for remark, rows in found.items():
            remarks[rows & (remarks != "")] += "; "
            remarks[rows] += remark
        yield Field("note", "Note", remarks, Format.TEXT)


def _filled(scores: Scores) -> dict[str, Mask]:
    names = (each.name for each in scores.frozen.predictors)
    gaps = {name: scores.data[name].missing() & scores.scored for name in names}
    return {name: rows for name, rows in gaps.items() if rows.any()}


def _named(rows: Mask) -> str:
    return row_list(np.flatnonzero(rows))


PARTS = (partial(tab, _contents),)
