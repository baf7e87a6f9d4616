"""Products of matrices with thousands of columns, as factors with many levels bring."""

import numpy as np

from core.arrays import Floats, Ints
from core.stats.sweep import in_parallel

_BAND = 192
_SMALL = 400


def multiplied(left: Floats, right: Floats) -> Floats:
    """`np.dot`, but a band of rows at a time: on every core, open to Cancel, and skipping the
    zeros that fill most of a factor's cross-products and half of any root."""
    if min(left.ndim, right.ndim) < 2 or min(*left.shape, right.shape[1]) < _SMALL:
        whole: Floats = np.dot(left, right)
        return whole
    result, filled = np.zeros((len(left), right.shape[1])), right != 0

    def fill(start: int) -> None:
        band = left[start : start + _BAND]
        if len(inner := np.flatnonzero(band.any(axis=0))):
            outer = filled[inner].any(axis=0)
            span = slice(outer.argmax(), len(outer) - outer[::-1].argmax())
            used = _covering(inner)
            np.matmul(band[:, used], right[used, span], out=result[start : start + _BAND, span])

    list(in_parallel(fill, range(0, len(left), _BAND)))
    return result


def squared(lines: Floats) -> Floats:
    """`lines` times their transpose, of which only half is worked out, skipping zeros too."""
    if min(lines.shape) < _SMALL:
        whole: Floats = np.dot(lines, lines.T)
        return whole
    result = np.empty((len(lines), len(lines)))

    def fill(start: int) -> None:
        band, stop = slice(start, start + _BAND), start + _BAND
        used = lines[:stop, _covering(np.flatnonzero(lines[band].any(axis=0)))]
        np.matmul(used[band], used.T, out=result[band, :stop])
        result[:start, band] = result[band, :start].T

    list(in_parallel(fill, range(0, len(lines), _BAND)))
    return result


def _covering(places: Ints) -> slice | Ints:
    """A slice, which copies nothing, unless most of it would be gaps."""
    run = slice(places[0], places[-1] + 1) if len(places) else slice(0, 0)
    return run if run.stop - run.start <= 2 * len(places) else places
