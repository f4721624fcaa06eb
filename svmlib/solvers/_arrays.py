"""Array types, and buffers in the shape that the compiled loops need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a dense float64 array, or SciPy's CSR in canonical form

EPS = float(np.finfo(np.float64).eps)
WIDTH = 32  # values in one `Lanes`


def padded(n: int) -> int:
    """Round up to whole `Lanes`."""
    return -(-n // WIDTH) * WIDTH


def aligned(rows: int, columns: int) -> Floats:
    """An uninitialized matrix on a 64-byte boundary, so that no load straddles cache lines."""
    memory = np.empty(rows * columns + 8)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + rows * columns].reshape(rows, columns)


def read_only(array: NDArray[Any], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """A contiguous, aligned, read-only view, so that numba compiles one version for all arrays."""
    view = np.ascontiguousarray(array, dtype).view()
    if not view.flags.aligned:
        view = view.copy()
    view.setflags(write=False)
    return view


def chunks(n: int, size: int) -> list[slice]:
    """Split ``range(n)`` into slices of at most ``size``."""
    size = max(size, 1)
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]
