"""Finds the variances by Newton's method on the factors F, which no constraint binds.

Each step starts from F's principal axes, largest first, and moves its lower triangle there. A
variance of zero or a correlation of ±1 is then an ordinary minimum, and is reached as quickly.
"""

import math
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.progress import checkpoint
from core.stats.convergence import NotConverged
from core.stats.mixed.likelihood import Direction, Point
from core.stats.mixed.sums import Sums

BOUNDARY = 1e-4
"""An axis of F shorter than this, in residual SDs, counts as zero."""

FLAT = 1e-6
"""An eigenvalue of `spectrum` below this is no curvature."""

_SHORTEST = 1e-10  # stands for zero, and still leaves the gradient a sign
_MOST_STEPS, _AVERAGED_STEPS, _ROUGH_STEPS, _HALVINGS = 100, 10, 6, 25
_TOLERANCE = 1e-10
_LEAST_UNEXPLAINED = 1e-11


class NoResidual(ArithmeticError):
    """The groups account for every row, or too nearly so to tell."""


def best_point(sums: Sums, restricted: bool) -> Point:
    point = _roughly(Point(sums, [np.eye(level.size) for level in sums.levels], restricted))
    for done in range(_MOST_STEPS):
        checkpoint(1 - 0.7**done)
        if point.unexplained < _LEAST_UNEXPLAINED:
            raise NoResidual
        ways = directions(point)
        gradient = point.gradient(ways)
        averaged = done < _AVERAGED_STEPS
        hessian = point.information(ways) + _bend(point, ways) if averaged else curvature(point)
        step, escape = _newton_step(gradient, hessian)
        gain = -float(np.dot(gradient, step))
        settled = gain < _TOLERANCE + point.noise / 100
        if settled and not escape.any():
            return _at(sums, point.moved(ways, step), restricted, BOUNDARY)
        if better := _downhill(point, ways, step + escape, 0.0 if escape.any() else point.noise):
            point = better
        elif settled:
            return _at(sums, point.factors, restricted, BOUNDARY)
        elif not averaged:
            break
    raise NoResidual if point.unexplained < math.sqrt(_LEAST_UNEXPLAINED) else NotConverged


def directions(point: Point) -> list[Direction]:
    found: list[Direction] = []
    for place, (level, factor) in enumerate(zip(point.sums.levels, point.factors, strict=True)):
        axes, units = factor / lengths(factor), np.eye(level.size)
        pairs = np.tril_indices(level.size) if level.correlated else np.diag_indices(level.size)
        changes = (np.outer(axes[:, i], units[j]) for i, j in zip(*pairs, strict=True))
        found += (Direction(place, change) for change in changes)
    return found


def lengths(factor: Floats) -> Floats:
    found: Floats = np.linalg.norm(factor, axis=0)
    return found


def curvature(point: Point) -> Floats:
    """The deviance's second derivatives, from differences of its exact gradient."""
    ways, sums = directions(point), point.sums
    share = max(1e-4, (point.noise / point.df) ** (1 / 3))
    rows = []
    for way in ways:
        typical = math.sqrt(sums.levels[way.level].count / sums.rows)  # a group mean's error
        length = float(np.linalg.norm(np.dot(way.change.T, point.factors[way.level])))
        size = share * max(length, typical)
        up, down = (
            Point(sums, point.moved([way], np.array([step])), point.restricted).gradient(ways)
            for step in (size, -size)
        )
        rows.append((up - down) / (2 * size))
    found = np.array(rows)
    symmetric: Floats = (found + found.T) / 2
    return symmetric


def spectrum(hessian: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues at a unit diagonal, and their vectors in the parameters' own units."""
    if not np.isfinite(hessian).all():
        raise NotConverged
    scales = np.sqrt(np.maximum(abs(hessian.diagonal()), 1e-30))
    values, vectors = np.linalg.eigh(hessian / scales / scales[:, None])
    return values, vectors / scales[:, None]


def _at(sums: Sums, factors: Sequence[Floats], restricted: bool, least: float = 0.0) -> Point:
    turned = []
    for level, factor in zip(sums.levels, factors, strict=True):
        axes, sizes = np.eye(level.size), abs(factor.diagonal())
        if level.correlated:
            axes, sizes, _ = np.linalg.svd(factor)
        turned.append(axes * np.where(sizes > max(least, _SHORTEST), sizes, _SHORTEST))
    return Point(sums, turned, restricted)


def _roughly(point: Point) -> Point:
    """Scales each F by the scatter seen over that expected, which spans any order of magnitude."""
    for _ in range(_ROUGH_STEPS):
        ratios = []
        for level, factor, pair in zip(
            point.sums.levels, point.factors, point.balance(), strict=True
        ):
            mask = 1.0 if level.correlated else np.eye(level.size)
            expected, seen = (np.dot(factor.T, each) * mask for each in pair)
            shrink = _power(expected, -0.5, 1e-12)
            ratios.append(_power(shrink @ seen @ shrink, 0.5, 0.01))
        factors = list(map(np.dot, point.factors, ratios))
        trial = _at(point.sums, factors, point.restricted)
        if not trial.unexplained > _LEAST_UNEXPLAINED:
            raise NoResidual
        if not trial.deviance < point.deviance:
            break
        point = trial
        if all(abs(ratio - np.eye(len(ratio))).max() < 0.3 for ratio in ratios):
            break
    return point


def _power(symmetric: Floats, power: float, least: float) -> Floats:
    if not np.isfinite(symmetric).all():
        raise NotConverged
    values, vectors = np.linalg.eigh(symmetric)
    found: Floats = np.dot(vectors * np.maximum(values, least) ** power, vectors.T)
    return found


def _bend(point: Point, ways: Sequence[Direction]) -> Floats:
    """The part of the second derivatives that comes from the covariance being FF', and not F."""
    slopes = []
    for factor, (expected, seen) in zip(point.factors, point.balance(), strict=True):
        axes = factor / lengths(factor)
        lower = np.tril(np.dot(axes.T, expected - seen) / lengths(factor))
        slopes.append(axes @ (lower + np.tril(lower, -1).T) @ axes.T)
    return np.array(
        [
            [2 * np.vdot(one, slopes[level] @ other) if level == at else 0.0 for at, other in ways]
            for level, one in ways
        ]
    )


def _newton_step(gradient: Floats, hessian: Floats) -> tuple[Floats, Floats]:
    """Also a way off a saddle, such as a variance of zero that should not be."""
    values, vectors = spectrum(hessian)
    slopes = np.dot(gradient, vectors)
    step = -np.dot(vectors, slopes / np.maximum(abs(values), FLAT))
    return step, np.dot(vectors, np.where(values < -FLAT, np.copysign(0.3, -slopes), 0.0))


def _downhill(point: Point, ways: Sequence[Direction], step: Floats, slack: float) -> Point | None:
    reach = np.array([1 + lengths(point.factors[way.level]).max() for way in ways])
    step = step / max(1.0, abs(step / reach).max())
    for halved in range(_HALVINGS):
        trial = _at(point.sums, point.moved(ways, step / 2**halved), point.restricted)
        if math.isfinite(trial.deviance) and trial.deviance < point.deviance + slack:
            return trial
    return None
