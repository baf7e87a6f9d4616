"""Names for the kinds of array that the code passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Rows = slice | Ints
"""Positions in a table, counted from 0. A slice takes them without copying."""
