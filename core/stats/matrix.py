"""A design matrix that never exists whole: blocks of its rows are filled from the columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import scipy

from core.arrays import Floats, Ints, Rows
from core.stats.large_products import multiplied
from core.stats.sweep import sweep

Result = TypeVar("Result")

_MOST_DENSE_CELLS = 40
_CENTRING_ROWS = 512


@dataclass(frozen=True)
class Product:
    """The columns of one term: each of `depth` numbers times each of `cells` indicators."""

    depth: int = 1
    numbers: Callable[[Rows], Floats] | None = None  # (depth, rows), or (rows,) for one
    cells: int = 1
    indicators: Callable[[Rows], tuple[Ints, Floats]] | None = None  # a row's cell, and 1 or 0
    rounding: Callable[[Rows], Floats] | None = None  # what `numbers` lack of their exact values

    @property
    def width(self) -> int:
        return self.depth * self.cells

    @property
    def is_sparse(self) -> bool:
        return self.cells > _MOST_DENSE_CELLS

    def gathered(self, rows: Ints) -> Product:
        """For a table that has only these rows."""
        result = Product(self.depth, cells=self.cells)
        if self.numbers is not None:
            values = self.numbers(rows)
            result = replace(result, numbers=lambda chosen: values[..., chosen])
        if self.indicators is not None:
            cell, present = self.indicators(rows)
            result = replace(result, indicators=lambda chosen: (cell[chosen], present[chosen]))
        return result

    def entries(self, rows: Rows) -> Iterator[tuple[Ints, Floats]]:
        """The `depth` columns in which each row may be other than zero, with its values there."""
        assert self.indicators is not None
        cell, present = self.indicators(rows)
        if self.numbers is None:
            yield cell, present
            return
        for layer, values in enumerate(np.atleast_2d(self.numbers(rows))):
            yield cell + layer * self.cells, values * present


@dataclass(frozen=True)
class Block:
    """Some rows of the matrix. Whoever receives one may overwrite it."""

    matrix: Matrix
    span: slice
    buffer: Floats  # a dense column in each row, and a spare row for a response
    sparse: Any  # the columns of factors with many levels as a CSR array, if there are any

    @property
    def dense(self) -> Floats:
        return self.buffer[:-1]

    def times(self, coefficients: Floats) -> Floats:
        """(Xb)', for a vector or a matrix b."""
        result: Floats = np.dot(coefficients[self.matrix.dense_columns].T, self.dense)
        if self.sparse is not None:
            result += (self.sparse @ coefficients[self.matrix.sparse_columns]).T
        return result

    def cross(self, vectors: Floats) -> Floats:
        """X'v, for one vector or for each row of a matrix."""
        result = np.empty((self.matrix.width, *vectors.shape[:-1]))
        result[self.matrix.dense_columns] = np.dot(self.dense, vectors.T)
        if self.sparse is not None:
            result[self.matrix.sparse_columns] = self.sparse.T @ vectors.T
        return result

    def expanded(self) -> Floats:
        """X', all of it dense."""
        if self.sparse is None:
            return self.dense
        result = np.zeros((self.matrix.width, self.dense.shape[1]))
        result[self.matrix.dense_columns] = self.dense
        columns, values = self.sparse_entries()
        result[columns, np.arange(self.dense.shape[1])] = values
        return result

    def compressed(self) -> Any:
        """X, all of it sparse."""
        parts = [scipy.sparse.csc_array(self.dense.T)]
        parts += [] if self.sparse is None else [self.sparse]
        order = np.argsort(np.append(self.matrix.dense_columns, self.matrix.sparse_columns))
        return scipy.sparse.hstack(parts, "csc")[:, order]

    def sparse_entries(self) -> tuple[Ints, Floats]:
        """Column numbers and values, one of each for every row in each layer."""
        shape = (self.dense.shape[1], -1)
        columns = self.matrix.sparse_columns[self.sparse.indices]
        return columns.reshape(shape).T, self.sparse.data.reshape(shape).T

    def scale(self, factors: Floats) -> None:
        np.multiply(self.buffer, factors, out=self.buffer)
        if self.sparse is not None:
            self.sparse.data = (self.sparse.data.reshape(len(factors), -1).T * factors).T.ravel()


@dataclass(frozen=True, eq=False)
class Matrix:
    """Columns are measured from `origin`, which keeps sums of their products accurate.

    That changes only the meaning of the intercept, which is column 0 if there is one.
    """

    terms: tuple[Product, ...]
    intercept: bool
    rows: Ints | range  # positions in the table
    origin: Floats

    @classmethod
    def near_its_mean(
        cls, terms: tuple[Product, ...], intercept: bool, rows: Ints | range
    ) -> Matrix:
        width = intercept + sum(term.width for term in terms)
        matrix = cls(terms, intercept, rows, np.zeros(width))
        if intercept:
            sample = matrix.block(slice(0, len(rows), max(1, len(rows) // _CENTRING_ROWS))).dense
            means = sample.sum(axis=1) / sample.shape[1]
            for term, start, place in matrix._dense_terms:
                if term.indicators is None:
                    matrix.origin[start : start + term.width] = means[place : place + term.width]
        return matrix

    @property
    def row_count(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.origin)

    @cached_property
    def spans(self) -> list[range]:
        """The columns of each term."""
        ends = np.cumsum([self.intercept, *(term.width for term in self.terms)]).tolist()
        return list(map(range, ends, ends[1:]))

    @cached_property
    def sparse_columns(self) -> Ints:
        spans = (span for term, span in zip(self.terms, self.spans, strict=True) if term.is_sparse)
        return np.array([column for span in spans for column in span], dtype=np.intp)

    @cached_property
    def dense_columns(self) -> Ints:
        return np.delete(np.arange(self.width), self.sparse_columns)

    @cached_property
    def _dense_terms(self) -> list[tuple[Product, int, int]]:
        """Each with its first column in the matrix, and in a block's buffer."""
        places = np.searchsorted(self.dense_columns, [span.start for span in self.spans]).tolist()
        found = zip(self.terms, self.spans, places, strict=True)
        return [(term, span.start, place) for term, span, place in found if not term.is_sparse]

    def subset(self, positions: Ints) -> Matrix:
        """The rows at these positions among the matrix's own, in that order."""
        whole_table = isinstance(self.rows, range)
        return replace(self, rows=positions if whole_table else np.take(self.rows, positions))

    def held(self) -> Matrix:
        """With its numbers gathered once, for a few scattered rows that are swept many times."""
        rows = np.asarray(self.rows)
        terms = tuple(term.gathered(rows) for term in self.terms)
        return replace(self, terms=terms, rows=range(len(rows)))

    def uncentred(self) -> Matrix:
        return replace(self, origin=np.zeros(self.width))

    def at_zero(self, centred: Floats) -> Floats:
        """Coefficients, or the lines of a root, with the intercept where every column is zero."""
        moved = centred.copy()
        moved[0] -= np.dot(self.origin, centred)
        return moved

    def sweep(self, visit: Callable[[Block], Result], width: int = 0) -> Iterator[Result]:
        """`width` is how many columns `visit` works on, if that is more than a block holds."""

        def visit_span(span: slice) -> Result:
            return visit(self.block(span))

        return sweep(self.row_count, max(width, len(self.dense_columns)), visit_span)

    def times(self, coefficients: Floats) -> Floats:
        return np.concatenate(list(self.sweep(lambda block: block.times(coefficients))), axis=-1)

    def cross(self, vectors: Floats) -> Floats:
        parts = self.sweep(lambda block: block.cross(vectors[..., block.span]))
        return sum(parts, np.zeros((self.width, *vectors.shape[:-1])))

    def variances(self, root: Floats) -> Floats:
        """Of each row times coefficients whose covariance has this root."""
        return np.concatenate(list(self.sweep(quadratic_form(self, root))))

    def block(self, span: slice) -> Block:
        rows, count = self._table_rows(span)
        buffer = np.empty((len(self.dense_columns) + 1, count))
        buffer[: self.intercept] = 1.0
        buffer[-1] = 0.0
        for term, start, place in self._dense_terms:
            target = buffer[place : place + term.width]
            if term.numbers is not None and term.indicators is None:
                origin = self.origin[start : start + term.width, None]
                np.subtract(term.numbers(rows), origin, out=target)
                continue
            target[:] = 0.0
            for columns, values in term.entries(rows):
                target.reshape(-1)[columns * count + np.arange(count)] = values
        return Block(self, span, buffer, self._sparse_block(rows, count))

    def rounding(self, span: slice) -> Floats:
        """What the buffer of an uncentred block lacks of its exact values, where that is known."""
        rows, count = self._table_rows(span)
        errors = np.zeros((len(self.dense_columns) + 1, count))
        for term, _, place in self._dense_terms:
            if term.rounding:
                errors[place : place + term.width] = term.rounding(rows)
        return errors

    def _table_rows(self, span: slice) -> tuple[Rows, int]:
        rows = self.rows[span]
        return (span if isinstance(rows, range) else rows), len(rows)

    def _sparse_block(self, rows: Rows, count: int) -> Any:
        layers, start = [], 0
        for term in (term for term in self.terms if term.is_sparse):
            layers += [(columns + start, values) for columns, values in term.entries(rows)]
            start += term.width
        if not layers:
            return None
        columns, values = (np.column_stack(part).ravel() for part in zip(*layers, strict=True))
        row_starts = np.arange(0, len(values) + 1, len(layers))
        return scipy.sparse.csr_array((values, columns, row_starts), shape=(count, start))


def quadratic_form(matrix: Matrix, root: Floats) -> Callable[[Block], Floats]:
    """A function for x'LL'x in each row x of a block: a leverage, or a prediction's variance."""
    if not len(matrix.sparse_columns):
        transposed = np.ascontiguousarray(root.T)

        def squared_length(block: Block) -> Floats:
            whitened = np.dot(transposed, block.dense)
            lengths: Floats = np.einsum("ij,ij->j", whitened, whitened)
            return lengths

        return squared_length

    full, dense = multiplied(root, root.T), matrix.dense_columns
    against_dense = full[:, dense]
    against_dense[matrix.sparse_columns] *= 2

    def from_few_entries(block: Block) -> Floats:
        total: Floats = np.einsum("ij,ij->j", block.times(against_dense), block.dense)
        columns, values = block.sparse_entries()
        for column, value in zip(columns, values, strict=True):
            total += value * (full[column, columns] * values).sum(axis=0)
        return total

    return from_few_entries
