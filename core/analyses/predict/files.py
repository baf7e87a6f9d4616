"""Predictions for the rows of a file, of which the analysis keeps a copy."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from core.analyses.predict.reading import read_new_rows
from core.analyses.predict.table import predictions
from core.data.source import ImportOptions, Source
from core.data.steps import Prepared, behind, replay
from core.errors import UserError
from core.models.fit import Fit
from core.models.predicting.columns import helpful_columns, needed_columns
from core.options import Model
from core.options.predict import NewRows
from core.project.new_rows import copied, restored, title_of
from core.report.blocks import Block, Notice, Text
from core.report.controls import Button, Controls, Deferred, FileInput
from core.report.formatting import counted, quoted
from core.study import Study


def choosing(model: Model, **changes: object) -> Model:
    return msgspec.structs.replace(model, predict=msgspec.structs.replace(model.predict, **changes))


def opener(model: Model, study: Study) -> FileInput:
    return FileInput(
        "Another file…" if model.predict.file else "Predict for a file…",
        lambda path: _opening(model, study, Path(path)),
        "Its rows go through the same import choices and preparation steps as the model’s data.",
    )


def blocks(model: Model, copy: NewRows, study: Study) -> Iterator[Block]:
    typing = Button("Type values instead", choosing(model, file=None))
    try:
        new = restored(copy)
    except UserError as error:
        yield Controls([opener(model, study), typing], "file")
        yield Notice("not_predicted", error.message, "error")
        return
    again = Button("Read it again", _opening(model, study, Path(new.path), new.options))
    yield Controls([opener(model, study), again, typing], "file")
    yield Text(
        f"{counted(new.data.row_count, 'row')} from “{title_of(new)}”, as it was when it was read. "
        "The project keeps this copy.",
        "caption",
    )
    for notice in new.notices:  # as they stand, the remedies would act on the model's own data
        remedies = [
            Button(button.label, _opening(model, study, Path(new.path), button.action))
            for button in notice.remedies
            if isinstance(button.action, ImportOptions)
        ]
        yield replace(notice, remedies=remedies)
    try:
        fit = study.fit(model.spec)
        yield from for_source(fit, study.prepared, replace(new, notices=()), model.level)
    except UserError as error:  # said here, so that the controls stay within reach
        yield Notice("not_predicted", error.message, "error", error.remedies)


def for_source(fit: Fit, prepared: Prepared, new: Source, level: float) -> Iterator[Block]:
    """The new rows go through the steps behind the model's columns, and through no filters."""
    for notice in new.notices:
        yield replace(notice, message=f"In {title_of(new)}: {notice.message}", remedies=())
    steps = behind(prepared.learnt, helpful_columns(fit))
    replayed = replay(steps, new.data)
    problems = {
        at: f"In {title_of(new)}, “{steps[at].step.description}”: {why}"
        for at, why in replayed.problems.items()
    }
    if absent := [name for name in needed_columns(fit) if name not in replayed.data]:
        causes = [why for at, why in problems.items() if at in replayed.skipped]
        lack = f"“{title_of(new)}” has no column {quoted(absent)}, which the model needs."
        raise UserError(" ".join([lack, *causes]))
    for at, problem in problems.items():
        if at in replayed.skipped and (name := steps[at].step.new_name) in new.data.names:
            message = (
                f"“{title_of(new)}” already has a column “{name}”, which is used as it stands."
            )
            yield Notice("step_skipped", message, "info")
        else:
            yield Notice("step_skipped", problem)
    yield from predictions(fit, replayed.data, level)


def _opening(
    model: Model, study: Study, path: Path, options: ImportOptions | None = None
) -> Deferred:
    source = study.recipe.source
    return Deferred(lambda: choosing(model, file=copied(read_new_rows(source, path, options))))
