"""Predictions for the rows of a file, of which the analysis keeps a copy."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import msgspec
import pyarrow as pa

from core.analyses.predict.table import predictions
from core.cache import remembered
from core.data.source import Source
from core.data.steps import Prepared, behind, replay
from core.errors import UserError
from core.models.fit import Fit
from core.models.prediction import helpful_columns, needed_columns
from core.options import Model
from core.options.predict import NewRows
from core.project.manifest import StoredSource
from core.project.parquet import read_cells, write_cells
from core.project.replacing import read_like
from core.report.blocks import Block, Notice, Text
from core.report.controls import Button, Controls, Deferred, FileInput
from core.report.formatting import counted, quoted
from core.study import Study

_MOST_BYTES = 200 * 2**20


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
        new = _restored(copy)
    except UserError as error:
        yield Controls([opener(model, study), typing], "file")
        yield Notice("not_predicted", error.message, "error")
        return
    again = Button("Read it again", _opening(model, study, Path(new.path)))
    yield Controls([opener(model, study), again, typing], "file")
    yield Text(
        f"{counted(new.data.row_count, 'row')} from “{new.name}”, as it was when it was read. "
        "The project keeps this copy.",
        "caption",
    )
    try:
        yield from for_source(study.fit(model.spec), study.prepared, new, model.level)
    except UserError as error:  # said here, so that the controls stay within reach
        yield Notice("not_predicted", error.message, "error", error.remedies)


def for_source(fit: Fit, prepared: Prepared, new: Source, level: float) -> Iterator[Block]:
    """The new rows go through the steps behind the model's columns, and through no filters."""
    for notice in new.notices:  # their remedies would act on the model's own data
        yield replace(notice, message=f"In {new.name}: {notice.message}", remedies=())
    data = new.data
    steps = behind(prepared.learnt, helpful_columns(fit))
    replayed = replay(steps, data)
    problems = {
        at: f"In {new.name}, “{steps[at].step.description}”: {why}"
        for at, why in replayed.problems.items()
    }
    if absent := [name for name in needed_columns(fit) if name not in replayed.data]:
        causes = [why for at, why in problems.items() if at in replayed.skipped]
        lack = f"“{new.name}” has no column {quoted(absent)}, which the model needs."
        raise UserError(" ".join([lack, *causes]))
    for at, problem in problems.items():
        if at in replayed.skipped and (name := steps[at].step.new_name) in data.names:
            message = f"“{new.name}” already has a column “{name}”, which is used as it stands."
            yield Notice("step_skipped", message, "info")
        else:
            yield Notice("step_skipped", problem)
    yield from predictions(fit, replayed.data, level)


def _opening(model: Model, study: Study, path: Path) -> Deferred:
    source = study.recipe.source
    return Deferred(lambda: choosing(model, file=_copied(read_like(source, path))))


def _copied(new: Source) -> NewRows:
    stream = BytesIO()
    write_cells(new.data, stream)
    if stream.tell() > _MOST_BYTES:
        raise UserError(
            f"“{new.name}” would add more than {_MOST_BYTES >> 20} MB to the project. Take out "
            "the columns that the model does not use, or split it."
        )
    return NewRows(msgspec.json.encode(StoredSource.of(new)).decode(), stream.getvalue())


@remembered
def _restored(copy: NewRows) -> Source:
    try:
        stored = msgspec.json.decode(copy.source, type=StoredSource)
        return stored.restored(read_cells(copy.cells, stored.columns))
    except (ValueError, OSError, pa.ArrowException) as error:
        raise UserError(
            "The project’s copy of the file is damaged. Open the file again."
        ) from error
