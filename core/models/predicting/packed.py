"""A matrix as bytes, since it may be large and may hold NaN, which JSON cannot."""

from __future__ import annotations

import math

import numpy as np
from msgspec import Struct

from core.arrays import Floats

_DOUBLE = np.dtype("<f8")


class Packed(Struct, frozen=True):
    shape: tuple[int, int]
    values: bytes

    def __post_init__(self) -> None:
        if min(self.shape) < 0 or len(self.values) != math.prod(self.shape) * _DOUBLE.itemsize:
            raise ValueError("a matrix is not of the size that it claims")

    @classmethod
    def of(cls, matrix: Floats) -> Packed:
        return cls(matrix.shape, matrix.astype(_DOUBLE).tobytes())

    @property
    def matrix(self) -> Floats:
        return np.frombuffer(self.values, _DOUBLE).reshape(self.shape)
