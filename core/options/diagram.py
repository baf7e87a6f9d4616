"""A causal diagram as it was drawn."""

from graphlib import TopologicalSorter

from msgspec import Struct

from core.names import ColumnName

MOST_VARIABLES = 50
MOST_ARROWS = 300

Arrow = tuple[int, int]  # the ids of a cause and its effect


class Variable(Struct, frozen=True, omit_defaults=True):
    id: int
    x: float  # from 0 at the left to 1
    y: float  # from 0 at the top to 1
    column: ColumnName | None = None
    label: str = ""  # of an unmeasured one

    @property
    def name(self) -> str:
        return self.label if self.column is None else self.column


class Diagram(Struct, frozen=True, omit_defaults=True, tag="diagram"):
    variables: tuple[Variable, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    exposure: int | None = None
    outcome: int | None = None

    def __post_init__(self) -> None:
        """Refuses a damaged file. Editing never gets this far."""
        ids = [variable.id for variable in self.variables]
        if len(ids) > MOST_VARIABLES or len(self.arrows) > MOST_ARROWS:
            raise ValueError("the diagram is too large")
        marked = [end for end in (self.exposure, self.outcome) if end is not None]
        used = {*marked, *(end for arrow in self.arrows for end in arrow)}
        if len(set(ids)) < len(ids) or len(set(marked)) < len(marked) or not used <= set(ids):
            raise ValueError("the diagram's variables do not match its arrows and marks")
        if not all(0 <= one.x <= 1 and 0 <= one.y <= 1 for one in self.variables):
            raise ValueError("a variable lies outside the diagram")
        TopologicalSorter({id: [a for a, b in self.arrows if b == id] for id in ids}).prepare()

    @property
    def names(self) -> dict[int, str]:
        return {variable.id: variable.name for variable in self.variables}

    @property
    def column_ids(self) -> dict[str, int]:
        return {one.column: one.id for one in self.variables if one.column is not None}
