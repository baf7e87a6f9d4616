"""Against the definitions, by trying every path and every subset, and against linear algebra."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from core.causal.graph import CausalGraph
from core.options.diagram import Diagram, Variable


class BruteForce:
    def __init__(self, seed):
        chance = random.Random(seed)
        self.ids = chance.sample(range(size := chance.randint(3, 8)), size)  # in causal order
        density = chance.uniform(0.25, 0.6)
        self.arrows = [pair for pair in combinations(self.ids, 2) if chance.random() < density]
        self.x, self.y = self.ids[-2:] if seed % 2 else chance.sample(self.ids, 2)
        self.measured = [i for i in self.ids if i not in (self.x, self.y) and chance.random() < 0.8]
        self.paths = list(self._paths([self.x]))
        self.subsets = [
            set(ids) for count in range(size) for ids in combinations(self.measured, count)
        ]
        variables = tuple(Variable(id, 0, 0) for id in self.ids)
        diagram = Diagram(variables, tuple(self.arrows), self.x, self.y)
        self.ours = CausalGraph(diagram, self.measured)

    def _paths(self, path):
        if path[-1] == self.y:
            yield path
            return
        for id in set(self.ids) - set(path):
            if (path[-1], id) in self.arrows or (id, path[-1]) in self.arrows:
                yield from self._paths([*path, id])

    def below(self, id):
        return {id}.union(*(self.below(b) for a, b in self.arrows if a == id))

    def is_causal(self, path):
        return all(pair in self.arrows for pair in pairwise(path))

    def is_open(self, path, held):
        return all(
            bool(self.below(b) & held) if {(a, b), (c, b)} <= set(self.arrows) else b not in held
            for a, b, c in zip(path, path[1:], path[2:], strict=False)
        )

    def is_valid(self, held):
        return not any(
            self.below(path[1]) & held if self.is_causal(path) else self.is_open(path, held)
            for path in self.paths
        )


@pytest.fixture(scope="module")
def cases():
    return [BruteForce(seed) for seed in range(600)]


def test_minimal_sets_are_those_of_a_search_through_every_subset(cases):
    counts = set()
    for case in cases:
        valid = [held for held in case.subsets if case.is_valid(held)]
        minimal = [held for held in valid if not any(other < held for other in valid)]
        assert sorted(map(sorted, case.ours.minimal_sets())) == sorted(map(sorted, minimal))
        assert (case.ours.unclosable_path() is None) == bool(valid)
        assert [held for held in case.subsets if case.ours.is_valid(held)] == valid
        counts.add(len(minimal))
    assert counts >= {0, 1, 2, 3}


def test_every_path_is_listed_shortest_first(cases):
    for case in cases[:150]:
        ours = list(case.ours.paths())
        assert sorted(ours) == sorted(case.paths)
        assert ours == sorted(ours, key=len)


def test_a_path_that_is_blamed_is_open_and_no_fault_goes_unnamed(cases):
    for case in cases[:250]:
        for held in case.subsets:
            blamed = list(case.ours.open_paths(held))
            for path in blamed:
                assert path in case.paths and case.is_open(path, held) and not case.is_causal(path)
            assert bool(blamed or held & case.ours.forbidden) != case.is_valid(held)


def test_valid_sets_and_no_others_recover_the_effect_of_a_linear_system(cases):
    for seed, case in enumerate(cases[:200]):
        direct = np.zeros((len(case.ids),) * 2)
        for a, b in case.arrows:
            direct[b, a] = np.random.default_rng([seed, a, b]).uniform(0.5, 1.5)
        total = np.linalg.inv(np.eye(len(direct)) - direct)
        covariance = total @ total.T
        for held in case.subsets:
            used = [case.x, *held]
            slope = np.linalg.solve(covariance[np.ix_(used, used)], covariance[used, case.y])[0]
            assert case.ours.is_valid(held) == (abs(slope - total[case.y, case.x]) < 1e-9)
