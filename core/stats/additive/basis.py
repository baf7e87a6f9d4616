"""The cubic regression spline behind s(x), with the knots and the penalty of mgcv's "cr"."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from core.arrays import Floats

USUAL_KNOTS = 10
_STANDING_FOR_ALL = 1000  # rows that settle how the functions are scaled, which changes no fit


class Smooth(Struct, frozen=True, tag="smooth"):
    """Natural cubic splines that average zero on the training rows, and are nearly orthonormal.

    The first is a straight line. The integral of a curve's squared second derivative is
    proportional to the sum of its squared coefficients, each times its function's `roughness`.
    """

    knots: tuple[float, ...]
    heights: tuple[tuple[float, ...], ...]  # of each function, at the knots
    roughness: tuple[float, ...]

    def __post_init__(self) -> None:
        if set(map(len, self.heights)) != {len(self.knots)} or len(self.roughness) != self.size:
            raise ValueError("a smooth curve's heights do not match its knots")

    @staticmethod
    def place_knots(ordered: Floats, most: int) -> Floats:
        """Evenly among the distinct values, or at each if there are no more than that."""
        distinct = ordered[np.append(True, ordered[1:] > ordered[:-1])]
        places = np.linspace(0, len(distinct) - 1, min(most, len(distinct)))
        knots: Floats = np.interp(places, np.arange(len(distinct)), distinct)
        return knots

    @classmethod
    def learn(cls, ordered: Floats, knots: Floats) -> Smooth:
        count, along = len(knots), (knots - knots[0]) / (knots[-1] - knots[0])
        some = np.append(ordered[:: 1 + len(ordered) // _STANDING_FOR_ALL], knots)
        cardinal = _evaluator(knots, np.eye(count))(some)
        whiten = np.linalg.qr(cardinal.T / np.sqrt(len(some)), mode="r")
        lines = np.column_stack([np.ones(count), along])
        axes = np.linalg.qr(np.dot(whiten, lines), mode="complete").Q
        bends = np.linalg.solve(whiten, axes[:, 2:])
        differences, overlaps = _continuity(knots)
        rough = np.linalg.solve(np.linalg.cholesky(overlaps), np.dot(differences, bends))
        _, sizes, turn = np.linalg.svd(rough)
        heights = np.vstack([along / np.dot(along, cardinal).std(), np.dot(turn[::-1], bends.T)])
        means = np.dot(_with_second_derivatives(knots, heights), _mean_pieces(knots, ordered))
        heights -= means[:, None]
        roughness = np.append(0.0, (sizes[::-1] / sizes[-1]) ** 2)
        rows = tuple(map(tuple, heights.tolist()))
        return cls(tuple(knots.tolist()), rows, tuple(roughness.tolist()))

    @property
    def size(self) -> int:
        return len(self.heights)

    def evaluator(self) -> Callable[[Floats], Floats]:
        return _evaluator(np.array(self.knots), np.array(self.heights))

    def between_knots(self, x: Floats, parts: int) -> Floats:
        """The functions that would be gained by cutting each interval into equal parts."""
        count = len(self.knots)
        places = np.arange((count - 1) * parts + 1)
        knots = np.interp(places / parts, np.arange(count), self.knots)
        return _evaluator(knots, np.eye(len(places))[places % parts > 0])(x)


def _widths(knots: Floats) -> Floats:
    """As shares of the whole range, so that the units of x do not matter."""
    widths: Floats = np.diff(knots) / (knots[-1] - knots[0])
    return widths


def _continuity(knots: Floats) -> tuple[Floats, Floats]:
    """D and B, where D times the heights is B times the second derivatives at the inner knots."""
    widths = _widths(knots)
    differences = np.diff(np.diff(np.eye(len(knots)), axis=0) / widths[:, None], axis=0)
    beside = np.diag(widths[1:-1] / 6, 1)
    return differences, np.diag((widths[:-1] + widths[1:]) / 3) + beside + beside.T


def _with_second_derivatives(knots: Floats, heights: Floats) -> Floats:
    differences, overlaps = _continuity(knots)
    inner = np.linalg.solve(overlaps, np.dot(differences, heights.T)).T
    ends = np.zeros((len(heights), 1))
    return np.hstack([heights, ends, inner, ends])


def _pieces(share: Floats, factor: Floats) -> tuple[Floats, ...]:
    """The weights of the heights and second derivatives at both ends of an interval, `share` of
    the way along it. Outside it they go on in straight lines."""
    rest = 1 - share
    bends = ((np.maximum(part, 0) ** 2 - 1) * part * factor for part in (rest, share))
    return rest, share, *bends


def _mean_pieces(knots: Floats, ordered: Floats) -> Floats:
    count, totals = len(knots), np.zeros(2 * len(knots))
    intervals = np.split(ordered, np.searchsorted(ordered, knots[1:-1]))
    for at, (x, width) in enumerate(zip(intervals, _widths(knots), strict=True)):
        pieces = _pieces((x - knots[at]) / (knots[at + 1] - knots[at]), width**2 / 6)
        totals[[at, at + 1, count + at, count + at + 1]] += [piece.sum() for piece in pieces]
    return totals / len(ordered)


def _evaluator(knots: Floats, heights: Floats) -> Callable[[Floats], Floats]:
    weights, count = _with_second_derivatives(knots, heights), len(knots)
    lengths, factors = np.diff(knots), _widths(knots) ** 2 / 6

    def evaluate(x: Floats) -> Floats:
        # Counting is several times quicker than a binary search among so few knots.
        at = (x >= knots[1:-1, None]).sum(axis=0, dtype=np.uint8).astype(np.intp)
        pieces = _pieces((x - knots[at]) / lengths[at], factors[at])
        local, places = np.zeros(2 * count * len(x)), at * len(x) + np.arange(len(x))
        for row, piece in zip((0, 1, count, count + 1), pieces, strict=True):
            local[row * len(x) :][places] = piece
        values: Floats = np.dot(weights, local.reshape(2 * count, len(x)))
        return values

    return evaluate
