"""Chooses lambda by cross-validation, from the rows in use alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from weakref import ref

import numpy as np
from msgspec import structs

from core.arrays import Floats, Mask
from core.cache import RecentCache
from core.errors import UserError
from core.formula.syntax import Expr, Name, call, column_names
from core.models.design.blueprint import Quantity, Variable, learn_blueprint
from core.models.design.building import Design
from core.models.design.filling import filled, relearnt
from core.models.design.replay import term_columns
from core.models.folds import Division, divide
from core.progress import stage
from core.stats.glm.problem import Problem
from core.stats.matrix import Matrix
from core.stats.penalised.paths import Mixture, Path
from core.stats.penalised.sets import Sets

_RESCALING = ("center", "scale")
_MOST_CELLS = 150_000_000  # of the folds' second derivatives together


@dataclass(frozen=True, eq=False)
class Tuning:
    strengths: Floats  # falling
    standardised: Floats  # the coefficients of the fit to all rows, at each of them
    errors: Floats  # the mean deviance in held-out rows
    standard_errors: Floats
    folds: str  # in words

    @property
    def best(self) -> int:
        return int(np.argmin(self.errors))

    @property
    def one_se(self) -> int:
        """The strongest penalty whose error is within a standard error of the least."""
        return int(np.argmax(self.errors <= (self.errors + self.standard_errors)[self.best]))


_known = RecentCache[Tuning](5_000_000)


def tuning(design: Design, problem: Problem, mixture: Mixture) -> Tuning:
    """Remembered whatever lambda is then chosen, without keeping the data alive."""
    key = (
        structs.replace(design.spec, penalty=None),
        (mixture.lasso_share, mixture.penalised.tobytes()),
        tuple(map(ref, (*design.source.columns, *design.source.omissions))),
    )
    if (found := _known.get(key)) is None:
        found = _cross_validated(design, problem, mixture)
        _known.put(key, found, max(found.standardised.size, 50_000))
    return found


def _cross_validated(design: Design, problem: Problem, mixture: Mixture) -> Tuning:
    division, matrix = divide(design), design.matrix
    count = len(division.trains)
    if count * matrix.width * min(matrix.width, matrix.row_count) > _MOST_CELLS:
        raise UserError(
            f"{matrix.width:,} coefficients in {count} folds are too many to cross-validate. Use "
            "fewer folds or terms, or give lambda yourself."
        )
    errors, sizes, done = list[Floats](), list[float](), 0
    for sets in _batches(design, problem, division):
        with stage(done / (len(division) + 1), (done + len(sets)) / (len(division) + 1)):
            with stage(0.0, 0.1):
                path = Path(sets, mixture)
            if not done:
                strengths = path.strengths()
            with stage(0.1, 1.0):
                found = path.along(strengths)
        if not done:
            standardised = found.standardised
        tested, done = sets.tests.any(axis=1), done + len(sets)
        errors.extend(found.test_errors.T[tested])
        sizes.extend(np.dot(sets.tests[tested], sets.part_weights))
    each = np.minimum(errors, 1e100)  # a count can be foreseen astronomically wrongly
    mean = np.average(each, axis=0, weights=sizes)
    # Repeats reuse the same rows, so they do not shrink the standard error.
    spread = np.sqrt(np.average((each - mean) ** 2, axis=0, weights=sizes) / (count - 1))
    return Tuning(strengths, standardised, mean, spread, division.description)


def _batches(design: Design, problem: Problem, division: Division) -> Iterator[Sets]:
    """The very first set is all the rows. Folds share a batch if they can share their columns."""
    has_gaps = any(fill.count for fill in design.blueprint.fills)
    if has_gaps or any(map(_learns_its_shape, design.blueprint.terms)):
        yield Sets.whole(problem)
        for parts in division.parts:
            for train, test in zip(division.trains, division.tests, strict=True):
                own = replace(problem, matrix=_learnt_from(design, train[parts]))
                yield Sets(own, parts, train[None], test[None])
        return
    everything = np.ones_like(division.trains[:1])
    trains, tests = (
        np.vstack([everything, division.trains]),
        np.vstack([~everything, division.tests]),
    )
    yield Sets(problem, division.parts[0], trains, tests)
    for parts in division.parts[1:]:
        yield Sets(problem, parts, division.trains, division.tests)


def _learns_its_shape(term: tuple[Variable, ...]) -> bool:
    """Whether the rows decide more of it than the centre and scale, which each fold redoes."""
    for variable in (each for each in term if isinstance(each, Quantity)):
        expr = variable.expr
        if variable.basis or (variable.learnt != expr and (len(term) > 1 or not _rescales(expr))):
            return True
    return False


def _rescales(expr: Expr) -> bool:
    return any(expr == call(f, Name(n)) for f in _RESCALING for n in column_names(expr))


def _learnt_from(design: Design, train: Mask) -> Matrix:
    """All rows, with the training rows’ knots and fills. A level that these lack gets a zero."""
    sample = replace(design.sample, rows=design.sample.positions[train])
    data = filled(relearnt(design.blueprint.fills, design.source, sample), design.source)
    own = learn_blueprint(design.asked, data, sample, design.spec.main)
    terms = tuple(
        tuple(new if isinstance(new, Quantity) else old for new, old in zip(*pair, strict=True))
        for pair in zip(own.terms, design.blueprint.terms, strict=True)
    )
    columns = term_columns(structs.replace(own, terms=terms), data)
    return Matrix.near_its_mean(columns, True, design.sample.rows)
