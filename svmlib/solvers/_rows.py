"""The one place where data becomes `Rows`, which the compiled loops follow unchecked.

Every `Rows` from here has what docs/solvers.md lists under "What the loops assume".
"""

import numpy as np
import scipy.sparse as sp

from svmlib._sparse import canonical
from svmlib.solvers._arrays import Floats, Matrix, read_only
from svmlib.solvers._compiled.rows import Rows, compress

NO_ROWS = Rows(np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0), np.zeros(0))


def sparse_rows(X: Matrix) -> Rows:
    """Any sparse matrix, in whatever order SciPy's arithmetic has left its entries."""
    if X.shape[1] > 2**32:
        raise ValueError(f"X uses {X.shape[1]:,} columns, and at most 2**32 can be stored.")
    X = canonical(X)
    values = np.require(X.data, np.float64, ["C", "A", "W", "E"])
    squares = sp.csr_array((values * values, X.indices, X.indptr), X.shape)
    norms = squares @ np.ones(X.shape[1])
    return Rows(X.indptr.astype(np.int64), X.indices.astype(np.uint32), values, norms)


def dense_rows(X: Floats, center: Floats, keep_zeros: bool) -> Rows:
    """``X - center``."""
    if X.shape[1:] != center.shape:
        raise ValueError(f"X has shape {X.shape}, but {len(center)} features are expected.")
    n, room = len(X), X.size + 1  # pages that stay unused are never touched
    rows = Rows(np.empty(n + 1, np.int64), np.empty(room, np.uint32), np.empty(room), np.empty(n))
    compress(read_only(X), center, keep_zeros, rows)
    return rows
