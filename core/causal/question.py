"""A diagram's question, in the names of its variables."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, pairwise

from core.causal.graph import CausalGraph, Path
from core.data.dataset import Dataset
from core.options.diagram import Diagram
from core.report.formatting import quoted

MOST_SETS_SOUGHT = 200


class Question(CausalGraph):
    """A column that has left the data counts as unmeasured."""

    def __init__(self, diagram: Diagram, data: Dataset) -> None:
        self.names = diagram.names
        self.measured = {id for name, id in diagram.column_ids.items() if name in data}
        super().__init__(diagram, self.measured)
        self.effect = (
            f"the total effect of “{self.names[self.exposure]}” on “{self.names[self.outcome]}”"
        )

    @cached_property
    def sets(self) -> list[frozenset[int]]:
        """Smallest first."""
        found = islice(self.minimal_sets(), MOST_SETS_SOUGHT)
        return sorted(found, key=lambda ids: (len(ids), sorted(ids)))

    def drawn(self, columns: Iterable[str]) -> set[int]:
        """The covariates among these that the diagram has."""
        wanted = set(columns)
        found = {id for id in self.measured if self.names[id] in wanted}
        return found - {self.exposure, self.outcome}

    def named(self, ids: Iterable[int]) -> list[str]:
        return [self.names[id] for id in sorted(ids)]

    def written(self, path: Path) -> str:
        steps = (
            f" {'→' if self.arrows.has_edge(a, b) else '←'} {self.names[b]}"
            for a, b in pairwise(path)
        )
        return self.names[path[0]] + "".join(steps)

    def why_no_set(self) -> str:
        path = self.unclosable_path()
        assert path
        written = self.written(path)
        if self.is_causal(path[::-1]) and len(path) == 2:
            return f"The outcome causes the exposure: {written}."
        if colliders := self.colliders(path):
            return (
                f"Adjusting for what would close the other paths opens {written} at "
                f"{quoted(self.named(colliders))}, and nothing closes that."
            )
        reasons = (
            f"“{self.names[id]}” is {'part of the effect' if id in self.measured else 'unmeasured'}"
            for id in path[1:-1]
        )
        return f"The path {written} cannot be closed: {', '.join(reasons)}."
