"""What the tabs share: the frozen model, the file with its scores, and the run that is logged."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from msgspec import structs

from core.cache import remembered
from core.data.fingerprint import fingerprint
from core.data.reading import read_table
from core.data.source import ImportOptions, Source
from core.errors import UserError
from core.explain.card import shown
from core.models.judging.levels import accuracy, log_loss
from core.models.predicting.columns import group_columns, needed_columns
from core.models.scoring.follow_up import decisions, outcomes
from core.models.scoring.freezing import inputs
from core.models.scoring.frozen import Frozen
from core.models.scoring.scores import Scores, score
from core.options import Scoring
from core.options.predict import NewRows
from core.project.new_rows import copied, restored, title_of
from core.project.record import Run, spoken_time
from core.project.replacing import read_like, settled_like
from core.project.sharing import empty_source
from core.report.blocks import Block, Notice, Text
from core.report.controls import Button, Choice, Control, Controls, Deferred, FileInput, Recorded
from core.report.formatting import counted, listed, quoted
from core.stats.classification.curves import auc
from core.stats.classification.ranking import ranking
from core.study import Study

LEVEL = 0.95
Contents = Callable[[Scoring, Scores, Study], Iterable[Block]]


def read_for(frozen: Frozen, path: Path, options: ImportOptions | None = None) -> Source:
    earlier = empty_source(frozen)
    if options is None:
        return read_like(earlier, path)
    return settled_like(earlier, read_table(path, options))


def scores_of(frozen: Frozen, scoring: Scoring) -> Scores:
    assert scoring.file
    if (key := (frozen, scoring.stand_in)) not in (known := _known(scoring.file)):
        new = restored(scoring.file)
        known[key] = score(frozen, new.data, title_of(new), stand_in=scoring.stand_in)
    return known[key]


@remembered
def _known(copy: NewRows) -> dict[tuple[Frozen, bool], Scores]:
    return {}


def status(scoring: Scoring, study: Study) -> str:
    with suppress(UserError):
        if scoring.file:
            return rows_scored(scores_of(study.record.version(scoring.version), scoring))
    return ""


def rows_scored(scores: Scores) -> str:
    return f"{scores.scored.sum():,} of {counted(len(scores.scored), 'row')} scored"


def tab(contents: Contents, scoring: Scoring, study: Study) -> Iterator[Block]:
    """The controls, and under them the contents or the reason that there are none."""
    frozen = study.record.version(scoring.version)
    yield Controls(list(controls(scoring, study)), "file")
    if scoring.file is None:
        needed = listed((f"“{x}”" for x in _needed_inputs(frozen)), 30)
        yield Text(f"“{frozen.name}” was frozen on {spoken_time(frozen.when)}.", "heading")
        yield Text(f"Choose a file to score. It needs the columns {needed or 'of any table'}.")
        if groups := inputs(frozen.steps, group_columns(frozen.equation)):
            yield Text(f"With {quoted(groups)}, known groups get their own predictions.")
        yield Text(
            "With the outcome too, you see how well the model did. It is never refitted.", "caption"
        )
        yield from shown(frozen.card[:1])  # what it is meant for, before anybody uses it
        return
    try:
        yield from contents(scoring, scores_of(frozen, scoring), study)
    except UserError as error:  # said here, so that the controls stay within reach
        yield Notice("not_predicted", error.message, "error")


def _needed_inputs(frozen: Frozen) -> list[str]:
    return inputs(frozen.steps, needed_columns(frozen.equation))


def controls(scoring: Scoring, study: Study) -> Iterator[Control]:
    frozen = study.record.version(scoring.version)
    if len(study.record.frozen) > 1:
        names = {name: name for name in study.record.names}
        yield Choice(
            "Model",
            names,
            frozen.name,
            lambda x: changing(scoring, study, version=x),
            help="The frozen model that scores the file.",
        )
    yield FileInput(
        "Score another file…" if scoring.file else "Score a file…",
        lambda path: opening(scoring, frozen, Path(path)),
        "Its rows go through the import choices and preparation steps of the model’s own data.",
    )
    if scoring.file:
        yield Button("Put the file away", structs.replace(scoring, file=None))


def opening(
    scoring: Scoring, frozen: Frozen, path: Path, options: ImportOptions | None = None
) -> Deferred:
    def make() -> Recorded:
        new = read_for(frozen, path, options)
        scores, copy = score(frozen, new.data, title_of(new)), copied(new)
        _known(copy)[frozen, False] = scores  # each file's new levels deserve their own decision
        changed = structs.replace(scoring, version=frozen.name, file=copy, stand_in=False)
        if scoring.decisions and scoring.decisions not in new.data:
            changed = structs.replace(changed, decisions=None, acted=None)
        return Recorded(run_of(scores, changed), changed)

    return Deferred(make)


def changing(scoring: Scoring, study: Study, **changes: object) -> Scoring | Deferred:
    """With a file in hand, the change is logged too."""
    changed = structs.replace(scoring, **changes)

    def logged() -> Recorded:
        scores = scores_of(study.record.version(changed.version), changed)
        return Recorded(run_of(scores, changed), changed)

    return Deferred(logged) if changed.file else changed


def run_of(scores: Scores, scoring: Scoring) -> Run:
    indices = [shift.index for shift in scores.predictor_shifts if math.isfinite(shift.index)]
    found = {
        "score_psi": max(shift.index for shift in scores.score_shifts),
        "highest_psi": max(indices, default=math.nan),
    }
    if scores.flagged is not None:
        found["share_flagged"] = scores.flagged[scores.scored].mean()
    if (known := outcomes(scores).known) and known.levels:
        found["observed"] = accuracy(known).estimate
        found["log_loss"] = log_loss(known).estimate
    elif known:
        observed, predicted = known.observed[0], known.predicted[0]
        found["observed"] = np.average(observed, weights=known.weights)
        if known.events:
            found["auc"] = auc(ranking(known.forecast)).estimate
        else:
            found["rmse"] = np.average((observed - predicted) ** 2, weights=known.weights) ** 0.5
    with suppress(UserError):  # the Performance tab says what is wrong with them
        if scoring.decisions:
            taken = decisions(scores, scoring.decisions, scoring.acted)
            found["share_overridden"] = taken.share_overridden
    run = Run(
        scores.frozen.name,
        scores.title,
        fingerprint(scores.given),
        len(scores.scored),
        int(scores.scored.sum()),
        float(scores.values[scores.scored].mean()),
        shifted=tuple(shift.name for shift in scores.shifts if shift.shifted),
        outcomes=len(known) if known else 0,
    )
    return structs.replace(run, **{k: float(x) for k, x in found.items() if math.isfinite(x)})
