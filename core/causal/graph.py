"""Paths and adjustment sets for the total effect of one variable on another.

A set is valid by the adjustment criterion of Shpitser, VanderWeele and Robins (2010): it holds
nothing that the effect passes through or leads on to, and it closes every other path.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations

import networkx as nx

from core.options.diagram import Diagram

Path = list[int]


class CausalGraph:
    def __init__(self, diagram: Diagram, measured: Iterable[int]) -> None:
        assert diagram.exposure is not None and diagram.outcome is not None
        self.exposure, self.outcome = diagram.exposure, diagram.outcome
        self.arrows = nx.DiGraph(diagram.arrows)
        self.arrows.add_nodes_from(diagram.names)
        self.causal: set[int] = nx.descendants(self.arrows, self.exposure) & _with_ancestors(
            self.arrows, [self.outcome]
        )  # the mediators and the outcome, or nothing if there is no effect
        self.forbidden = _with_ancestors(self.arrows.reverse(), self.causal)
        self.allowed = set(measured) - self.forbidden - {self.exposure, self.outcome}
        self._biasing = self.arrows.copy()  # the causal paths are cut at their first arrow
        self._biasing.remove_edges_from((self.exposure, id) for id in self.causal)

    def paths(self) -> Iterator[Path]:
        """Whichever way their arrows point, shortest first."""
        links = self.arrows.to_undirected()
        if nx.has_path(links, self.exposure, self.outcome):
            yield from nx.shortest_simple_paths(links, self.exposure, self.outcome)

    def is_causal(self, path: Path) -> bool:
        return bool(nx.is_path(self.arrows, path))

    def colliders(self, path: Path) -> list[int]:
        return _where_arrows_meet(self.arrows, path)

    def forks(self, path: Path) -> list[int]:
        return _where_arrows_meet(self.arrows.reverse(copy=False), path)

    def roles(self, path: Path) -> tuple[str, list[int]]:
        """What decides whether the path is causal, closed or biasing, and which variables do."""
        if self.is_causal(path):
            return "mediator", path[1:-1]
        colliders = self.colliders(path)
        return ("collider", colliders) if colliders else ("confounder", self.forks(path))

    def causal_path(self, through: int) -> Path:
        before: Path = nx.shortest_path(self.arrows, self.exposure, through)
        return [*before[:-1], *nx.shortest_path(self.arrows, through, self.outcome)]

    def nearest(self, source: int, among: Collection[int], *, upstream: bool = False) -> int:
        """The first of these to be reached along the arrows, or against them."""
        layers = nx.bfs_layers(self.arrows.reverse() if upstream else self.arrows, source)
        return int(next(id for layer in layers for id in layer if id in among))

    def is_valid(self, held: set[int]) -> bool:
        return held <= self.allowed and bool(
            nx.is_d_separator(self._biasing, self.exposure, self.outcome, held)
        )

    def open_paths(self, held: set[int]) -> Iterator[Path]:
        """The shortest biasing path through each neighbour of the exposure, with these held fixed.

        The search is over pairs of a variable and whether an arrow's head reached it, so it never
        lists all paths. A shortest walk of this kind cannot visit a variable twice.
        """
        opening, steps = _with_ancestors(self._biasing, held), nx.DiGraph()
        start, end = (self.exposure, False), "end"
        steps.add_node(start)
        steps.add_edges_from(((self.outcome, by_head), end) for by_head in (False, True))
        for cause, effect in self._biasing.edges:
            if cause not in held:
                steps.add_edges_from(((cause, by), (effect, True)) for by in (False, True))
            if effect not in held:
                steps.add_edge((effect, False), (cause, False))
            if effect in opening:
                steps.add_edge((effect, True), (cause, False))
        steps.remove_nodes_from([(self.exposure, True)])
        while nx.has_path(steps, start, end):
            walk = nx.shortest_path(steps, start, end)
            yield [id for id, _ in walk[:-1]]
            steps.remove_edge(start, walk[1])

    def unclosable_path(self) -> Path | None:
        """If the measured causes of the two ends are no valid set, then nothing is."""
        causes = _with_ancestors(self.arrows, (self.exposure, self.outcome))
        return next(self.open_paths(causes & self.allowed), None)

    def minimal_sets(self) -> Iterator[frozenset[int]]:
        """The moral graph's minimal separators, each found from another (Kloks and Kratsch)."""
        ends = (self.exposure, self.outcome)
        links = nx.moral_graph(self._biasing.subgraph(_with_ancestors(self._biasing, ends)))
        for id in set(links) - self.allowed - set(ends):
            links.add_edges_from(list(combinations(links[id], 2)))
            links.remove_node(id)

        def nearer_the_outcome(cut: set[int]) -> frozenset[int]:
            rest = links.subgraph(set(links) - cut)
            side = nx.node_connected_component(rest, self.outcome)
            return frozenset(nx.node_boundary(links, side))

        if links.has_edge(*ends):
            return
        found = [nearer_the_outcome(set(links[self.exposure]))]
        for cut in found:  # which grows meanwhile
            yield cut
            for id in sorted(cut - set(links[self.outcome])):
                if (new := nearer_the_outcome({*cut, *links[id]})) not in found:
                    found.append(new)


def _with_ancestors(arrows: nx.DiGraph, ids: Iterable[int]) -> set[int]:
    return {id for layer in nx.bfs_layers(arrows.reverse(copy=False), list(ids)) for id in layer}


def _where_arrows_meet(arrows: nx.DiGraph, path: Path) -> list[int]:
    return [
        id
        for before, id, after in zip(path, path[1:], path[2:], strict=False)
        if arrows.has_edge(before, id) and arrows.has_edge(after, id)
    ]
