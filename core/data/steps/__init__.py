"""Preparation steps, and replaying them on a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from core.data.dataset import Dataset, Kind


class ChangeKind(Struct, frozen=True, tag="change_kind"):
    column: str
    kind: Kind


Step = ChangeKind


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Dataset
    problems: Mapping[int, str]  # by position, why a step was skipped


def prepare(data: Dataset, steps: Sequence[Step]) -> Prepared:
    return Prepared(data, {})
