"""Which diagrams speak of a model. networkx loads only once there is one."""

from collections.abc import Iterable

from core.data.dataset import Dataset
from core.formula.syntax import column_names
from core.models.spec import ModelSpec
from core.options import Diagram
from core.project.document import Entry
from core.report.blocks import Notice


def diagrams_about(spec: ModelSpec, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Those with its outcome, whose exposure is among its predictors."""

    def asks_the_same(diagram: Diagram) -> bool:
        columns: dict[int | None, str] = {id: name for name, id in diagram.column_ids.items()}
        outcome = column_names(spec.outcome) if spec.outcome else ()
        has_exposure = columns.get(diagram.exposure) in spec.predictors
        return has_exposure and outcome == (columns.get(diagram.outcome),)

    return tuple(
        e for e in entries if isinstance(e.analysis, Diagram) and asks_the_same(e.analysis)
    )


def adjustment_notices(spec: ModelSpec, entries: Iterable[Entry], data: Dataset) -> list[Notice]:
    if not (diagrams := diagrams_about(spec, entries)):
        return []
    from core.causal.checking import verdict

    return [verdict(spec, entry, data) for entry in diagrams]
