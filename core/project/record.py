"""What has happened in a project, and so cannot be undone."""

from __future__ import annotations

from collections.abc import Collection
from datetime import datetime
from typing import TypeAlias

from msgspec import Struct, structs

from core.data.steps import Step
from core.errors import UserError
from core.models.scoring.frozen import Frozen
from core.models.spec import ModelSpec
from core.report.formatting import quoted


class Look(Struct, frozen=True, omit_defaults=True):
    """One evaluation of a model on the test set."""

    spec: ModelSpec
    steps: tuple[Step, ...]
    key: str  # a digest of all that was evaluated, by which the same evaluation is known again
    when: str = ""


class Run(Struct, frozen=True, omit_defaults=True):
    """One file scored by a frozen model. None stands for what the file could not show."""

    version: str
    file: str
    fingerprint: str
    rows: int
    scored: int
    mean_score: float
    score_psi: float | None = None
    highest_psi: float | None = None  # among the predictors
    shifted: tuple[str, ...] = ()
    share_flagged: float | None = None
    outcomes: int = 0
    observed: float | None = None  # the mean outcome; the share of events, or of likeliest levels
    auc: float | None = None
    rmse: float | None = None
    share_overridden: float | None = None
    when: str = ""
    log_loss: float | None = None  # for an outcome with several levels


Event: TypeAlias = Frozen | Look | Run


class Record(Struct, frozen=True, omit_defaults=True):
    """Each list is in the order of time."""

    frozen: tuple[Frozen, ...] = ()
    looks: tuple[Look, ...] = ()
    runs: tuple[Run, ...] = ()

    def __post_init__(self) -> None:
        events: list[Event] = [*self.frozen, *self.looks, *self.runs]
        for event in events:
            datetime.fromisoformat(event.when)  # so that a damaged file is refused as it is opened

    def adding(self, event: Event) -> Record:
        """Stamps it with the time. The same file scored again keeps its time and its place."""
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        event = structs.replace(event, when=event.when or now)
        if isinstance(event, Look):
            return structs.replace(self, looks=(*self.looks, event))
        if isinstance(event, Frozen):
            self.check_unused(event.name)
            return structs.replace(self, frozen=(*self.frozen, event))
        runs = {(run.version, run.fingerprint): run for run in self.runs}
        key = (event.version, event.fingerprint)
        runs[key] = structs.replace(event, when=runs.get(key, event).when)
        return structs.replace(self, runs=tuple(runs.values()))

    def only(self, fields: Collection[str]) -> Record:
        return Record(**{field: getattr(self, field) for field in fields})

    @property
    def names(self) -> list[str]:
        return [frozen.name for frozen in self.frozen]

    def check_unused(self, name: str) -> None:
        if name in self.names:
            raise UserError(f"A frozen model is already named “{name}”. Choose another name.")

    def version(self, name: str) -> Frozen:
        """Without a name, the latest."""
        if not self.frozen:
            raise UserError(
                "No model has been frozen yet. Freeze one on its Model card tab.", severity="info"
            )
        if name and name not in self.names:
            raise UserError(f"No frozen model is named “{name}”, only {quoted(self.names)}.")
        return self.frozen[self.names.index(name) if name else -1]


def spoken_time(when: str) -> str:
    moment = datetime.fromisoformat(when)
    return f"{moment.day} {moment:%B %Y at %H:%M}"
