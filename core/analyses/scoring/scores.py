"""The Scores tab: a prediction for each row of the file, and what moved it most."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import structs

from core.analyses.scoring.drift import drift_notices
from core.analyses.scoring.subject import LEVEL, changing, opening, status, tab
from core.arrays import Mask
from core.data.dataset import Column, Kind
from core.data.reading.repeats import looks_like_a_key
from core.data.source import ImportOptions
from core.explain.card import threshold_words
from core.explain.columns import column_field, key_field
from core.explain.estimates import predictions_title
from core.explain.filling import filled_in_new_rows
from core.explain.predictions import group_fields, kind_notes, level_fields, limited, zero_fields
from core.export import export
from core.models.design.filling import indicator_names
from core.models.predicting.prediction import NOT_PREDICTED
from core.models.predicting.scales import Scale
from core.models.scoring.scores import Scores
from core.models.scoring.stand_ins import stand_ins
from core.options import Scoring
from core.project.new_rows import restored
from core.report.blocks import Block, Field, Format, Notice, Report, Table, Text
from core.report.controls import Button, Control, Controls, SaveAs, Toggle
from core.report.formatting import counted, fixed, listed, number, quoted, row_list
from core.study import Study

__all__ = ["PARTS", "notices", "predictions", "reading", "status"]


def _contents(scoring: Scoring, scores: Scores, study: Study) -> Iterator[Block]:
    assert scoring.file
    new = restored(scoring.file)
    yield reading(scores)
    # Scoring names the stray cells that matter. The remedies would act on the project's own data.
    for notice in (each for each in new.notices if each.code != "stray_cells"):
        remedies = [
            Button(button.label, opening(scoring, scores.frozen, Path(new.path), button.action))
            for button in notice.remedies
            if isinstance(button.action, ImportOptions)
        ]
        yield replace(notice, remedies=remedies)
    for notice in notices(scores):
        offered = _for_new_levels(scoring, scores, study) if notice.code == "not_predicted" else []
        yield replace(notice, remedies=offered)
    for notice in stand_in_notices(scores):
        undo = Button("Leave them unscored", changing(scoring, study, stand_in=False))
        yield replace(notice, remedies=[undo])
    yield from drift_notices(scores)
    table, controls = predictions(scores), list[Control]()
    if not scores.scale.levels:
        controls.append(_order_control(scoring))
        if scoring.highest_first:
            order = np.argsort(-scores.values, kind="stable")
            fields = [replace(x, cells=np.asarray(x.cells)[order]) for x in table.fields]
            table = replace(table, fields=fields)
    name = f"{Path(scores.title).stem} scored"
    saving = SaveAs(name, ".csv", partial(export, Report(table.title, [table])), (new.path,))
    yield Controls([Button("Save these predictions…", saving), *controls], "saving")
    yield table
    yield Text("The project keeps a copy of the file’s rows until you put it away.", "caption")


def _order_control(scoring: Scoring) -> Toggle:
    return Toggle(
        "Highest first",
        scoring.highest_first,
        lambda on: structs.replace(scoring, highest_first=on),
        "Orders the rows by their prediction, here and in the saved file.",
    )


def _for_new_levels(scoring: Scoring, scores: Scores, study: Study) -> list[Button]:
    if scoring.stand_in or not (possible := stand_ins(scores.frozen, scores.data)):
        return []
    level = f"“{possible[0].level}”" if len(possible) == 1 else "the commonest level"
    return [Button(f"Score them as {level}", changing(scoring, study, stand_in=True))]


def stand_in_notices(scores: Scores) -> Iterator[Notice]:
    if sentences := [
        f"In {_named(each.rows)}, a new level of “{each.name}” is taken as “{each.level}”, the "
        "commonest in training."
        for each in scores.stood_in
    ]:
        message = " ".join([*sentences, "Those predictions are less sure than they look."])
        yield Notice("level_stood_in", message, "info")


def reading(scores: Scores) -> Text:
    count, values = int(scores.scored.sum()), scores.values[scores.scored]
    text = f"“{scores.frozen.name}” scored {counted(count, 'row')} of “{scores.title}”"
    if levels := scores.scale.levels:
        expected = scores.found.means[:, scores.scored].mean(axis=1).tolist()
        shares = (
            f"{fixed(x, Format.PERCENT)} {name}" for x, name in zip(expected, levels, strict=True)
        )
        return Text(f"{text}. It expects {listed(shares, len(levels))}.")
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
    leading = [column for column in given.columns[:1] if _names_the_rows(column, scores)]
    fields = [Field("row", "Row", np.arange(1, given.row_count + 1), Format.COUNT)]
    fields += map(key_field, leading)
    answers, limits = level_fields(scores.found, LEVEL) if scale.levels else _answers(scores, scale)
    zero = zero_fields(scores.found, LEVEL)
    fields += [*answers, *zero[:1], *group_fields(scores.found)]
    limits += zero[1:]
    notes = list(kind_notes(scores.found))
    if (threshold := scores.frozen.threshold) is not None and scores.flagged is not None:
        words = np.array(["", "No", "Yes"], dtype=object)
        marks = words[scores.scored.astype(np.intp) + scores.flagged]
        fields.append(Field("flagged", "Flagged", marks, Format.TEXT))
        notes.append(threshold_words(threshold))
    if original := scores.original_scale:
        own = f"{original.measure.capitalize()} of {original.subject}"
        (middle,), _ = _answers(scores, original)
        fields.append(replace(middle, key="original_prediction", heading=own))
    fields += [*_contributions(scores), *limits, *_remarks(scores)]
    fields += map(column_field, given.columns[len(leading) :])
    link = scores.frozen.equation.link.name
    units = {"identity": "", "logit": ", in log odds"}.get(link, f", on the {link} scale")
    if scale.combination:
        units = (
            ", in the likeliest level’s log odds" if scale.levels else ", in the log of the count"
        )
    notes.append(
        f"A contribution is how far a term moves the row from the average training row{units}. "
        "It describes the model, and not a cause."
    )
    return Table("predictions", predictions_title(scale), fields, [" ".join(notes)])


def _names_the_rows(column: Column, scores: Scores) -> bool:
    unused = column.name not in dict(scores.frozen.reading.columns)
    return column.kind is Kind.TEXT or (unused and looks_like_a_key(column))


def _answers(scores: Scores, scale: Scale) -> tuple[list[Field], list[Field]]:
    """The prediction, and its limits."""
    found = scores.found
    middle, *limits = limited(found, scale, found.on(scale)[0], LEVEL, "{}", "")
    if not np.isfinite(np.asarray(limits[0].cells)).any():  # a penalised model has none
        limits = []
    if found.new_row and np.isfinite(found.new_row.errors).any():
        _, low, high = scale.with_limits(found.new_row, LEVEL)
        limits += [
            Field(
                f"pred_{end}",
                f"One case {end}",
                cells,
                absent=NOT_PREDICTED,
                like="prediction",
                help="The prediction interval for a single new case, wider than that for the mean.",
            )
            for end, cells in (("low", low), ("high", high))
        ]
    return [middle], limits


def _contributions(scores: Scores) -> Iterator[Field]:
    labels, terms, every = scores.contributions
    marks = [x for x in indicator_names(scores.frozen.equation.blueprint.fills) if x in labels]
    headings = ("Main term", "Second", "Third")
    for place, (chosen, amounts) in enumerate(zip(terms, every, strict=True)):
        named = np.array([*labels, ""], dtype=object)[chosen]
        for name in marks:  # an indicator also moves the rows that have a value
            present = (chosen == labels.index(name)) & (scores.found.data[name].values == 0)
            named[present] = " not missing".join(name.rsplit(" missing", 1))
        yield Field(f"term_{place + 1}", headings[place], named, Format.TEXT)
        key, heading = f"contribution_{place + 1}", f"Contribution {place + 1}"
        yield Field(
            key,
            heading,
            amounts,
            absent=NOT_PREDICTED,
            help="How far that term moves this row’s score.",
        )


def _remarks(scores: Scores) -> Iterator[Field]:
    found = {f"Filled {name}": rows for name, rows in _filled(scores).items()}
    found |= {f"Took {each.name} as {each.level}": each.rows for each in scores.stood_in}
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
