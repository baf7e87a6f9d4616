"""The Performance tab: predictions against the outcomes that have arrived, and overrides."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.analyses.scoring.subject import LEVEL, changing, status, tab
from core.arrays import Mask
from core.data.steps import prepare
from core.data.steps.aside import rows_aside
from core.data.steps.row_index import has_the_same_rows, rows_also_in
from core.errors import UserError
from core.explain.classification.decision import decide
from core.explain.classification.tables import quality_table
from core.explain.validation.figures import performance_figures
from core.explain.validation.levels import confusion_table
from core.explain.validation.measures import risks_of
from core.explain.validation.tables import performance_table, record_table
from core.models.scoring.follow_up import Decisions, decision_values, decisions, outcomes
from core.models.scoring.frozen import KeptTable
from core.models.scoring.scores import Scores
from core.options import Scoring
from core.options.classification import ClassificationOptions
from core.project.document import Recipe
from core.report.blocks import Absent, Block, Cell, Field, Format, Notice, Table, Text
from core.report.controls import Choice, Control, Controls
from core.report.figures import Points
from core.report.formatting import counted, fixed
from core.study import Study

__all__ = ["PARTS", "blocks", "old_rows", "override_blocks", "status"]


def _contents(scoring: Scoring, scores: Scores, study: Study) -> Iterator[Block]:
    yield from old_rows(scores, study.recipe)
    yield from blocks(scores, figures=study.figures)
    if scores.flagged is None:
        return
    if scoring.decisions or study.figures:
        yield Text("Overrides", "heading")
    taken: Decisions | UserError | None = None
    try:
        taken = decisions(scores, scoring.decisions, scoring.acted) if scoring.decisions else None
    except UserError as error:
        taken = error
    acted = taken.acted_value if isinstance(taken, Decisions) else ""
    yield Controls(list(_controls(scoring, scores, study, acted)), "decisions")
    if isinstance(taken, UserError):
        yield Notice("decisions", taken.message, "info")
    elif taken:
        yield from override_blocks(scores, taken)


def old_rows(scores: Scores, recipe: Recipe) -> Iterator[Notice]:
    """A few rows can be alike by chance, so it takes most of one table or the other."""
    own = recipe.source.data
    rows = rows_also_in(own, scores.given)
    shared = own.row_count if has_the_same_rows(own, scores.given) else len(rows)
    if 2 * shared > min(own.row_count, scores.given.row_count):
        tested = int(rows_aside(prepare(own, recipe.steps).data)[rows].sum())
        yield Notice(
            "not_new_rows",
            f"This file shares {counted(shared, 'row')} with the project’s own data, so the "
            "measures may flatter the model."
            + f" The test set has {tested:,} of them: report this as a look at it."
            * bool(tested),
        )


def blocks(scores: Scores, *, figures: bool) -> Iterator[Block]:
    found = outcomes(scores)
    yield from (Notice("outcomes_unread", problem) for problem in found.problems)
    if (known := found.known) is None:
        yield Notice("no_outcomes", f"Performance needs the outcome. {found.absent}", "info")
        return
    if unscored := int((~scores.scored).sum()):
        message = (
            f"{counted(unscored, 'row has', 'rows have')} no prediction, and cannot be judged."
        )
        yield Notice("rows_dropped", message, "info")
    if waiting := int(scores.scored.sum()) - len(known):
        yield Notice(
            "outcomes_missing",
            f"{counted(waiting, 'scored row has', 'scored rows have')} no outcome, so this is for "
            f"the other {len(known):,}. Outcomes that arrive early may differ from the rest.",
            "info",
        )
    table = performance_table(
        known, LEVEL, notes=[f"{counted(len(known), 'row')} with an outcome."]
    )
    yield _beside_validation(table, scores)
    decision = None
    if (threshold := scores.frozen.threshold) is not None:
        decision = decide(risks_of(known), ClassificationOptions(threshold))
    if figures:  # the rows are not the project's, so its grid cannot show them
        for figure in performance_figures(known, LEVEL, decision):
            marks = [replace(m, rows=None) if isinstance(m, Points) else m for m in figure.marks]
            yield replace(figure, marks=marks)
    yield record_table(known, LEVEL, decision, "classification" if decision else "errors")
    if known.levels:
        yield replace(confusion_table(known, len(scores.scored)), clicked=None)
    if decision:
        quality = quality_table(decision.risks, LEVEL)
        fields = [field for field in quality.fields if field.key.startswith("calibration")]
        yield replace(quality, name="calibration", title="Calibration", fields=fields)


def _beside_validation(table: Table, scores: Scores) -> Table:
    """With what the model's card promised, if it was validated."""
    items = (item for chapter in scores.frozen.card for item in chapter.items)
    kept = next((x for x in items if isinstance(x, KeptTable) and x.name == table.name), None)
    if kept is None:
        return table
    cells = {field.key: field.cells for field in kept.fields}
    promised = dict(zip(cells["measure"], cells["estimate"], strict=True))
    earlier: list[Cell] = [promised.get(str(measure)) for measure in table["measure"]]
    first, *rest = table.fields
    return replace(
        table,
        fields=[
            first,
            Field(
                "validated",
                "When validated",
                earlier,
                help="The same measure when the model was frozen.",
                like="estimate",
            ),
            *rest,
        ],
    )


def override_blocks(scores: Scores, taken: Decisions) -> Iterator[Block]:
    groups = {
        "Flagged, and acted on": taken.flagged & taken.acted,
        "Flagged, but not acted on": taken.flagged & ~taken.acted,
        "Not flagged, but acted on": ~taken.flagged & taken.acted,
        "Not flagged, and not acted on": ~taken.flagged & ~taken.acted,
    }
    members = [rows & taken.known for rows in groups.values()]
    count, total = int(taken.overridden.sum()), int(taken.known.sum())
    fields = [
        Field("decision", "Decision", list(groups), Format.TEXT),
        Field("override", "Override", ["No", "Yes", "Yes", "No"], Format.TEXT),
        Field("n", "Rows", [int(rows.sum()) for rows in members], Format.COUNT),
    ]
    notes = [f"Acted on means that “{taken.column}” is “{taken.acted_value}”."]
    if undecided := int(scores.scored.sum()) - total:
        notes.append(f"{counted(undecided, 'scored row has', 'scored rows have')} no decision.")
    if (known := outcomes(scores).known) and known.events:

        def rate(rows: Mask) -> Cell:
            if not len(own := known.only(np.flatnonzero(rows[known.rows]))):
                return Absent("None of these rows has an outcome.")
            return float(np.average(own.observed[0], weights=own.weights))

        fields.append(
            Field(
                "event_rate",
                known.events[0],
                list(map(rate, members)),
                Format.PERCENT,
                help="The share of these rows that had the event.",
            )
        )
        notes.append("Acting may itself change the outcome, so the rates do not say who was right.")
    share = fixed(taken.share_overridden, Format.PERCENT)
    yield Text(f"{count:,} of {counted(total, 'decision')} ({share}) went against the model.")
    yield Table("overrides", "Decisions against the model’s flags", fields, [" ".join(notes)])


def _controls(scoring: Scoring, scores: Scores, study: Study, acted: str) -> Iterator[Control]:
    change, used = partial(changing, scoring, study), dict(scores.frozen.reading.columns)
    names = [c.name for c in scores.given.columns if c.name not in used and decision_values(c)]
    yield Choice(
        "Decisions taken",
        {"": "None", **{name: name for name in names}},
        scoring.decisions or "",
        lambda name: change(decisions=name or None, acted=None),
        "A column of the file that says what was done about each row.",
    )
    if scoring.decisions in names:
        values = {value: value for value in decision_values(scores.given[scoring.decisions])}
        yield Choice(
            "Acted on",
            values,
            acted,
            lambda value: change(acted=value),
            help="The value that means that action was taken.",
        )


PARTS = (partial(tab, _contents),)
