"""The functions of `scipy.linalg`, and NumPy's `matmul` and `slogdet`.

They take NumPy arrays and whatever converts to one, arrays of CuPy, PyTorch and JAX, and
`anole.Matrix`. Results are of the same kind. Arrays may be stacked.

A call on host arrays goes to SciPy where that is faster, or has an option that Anole lacks. On
other operands, such an option raises NotImplementedError.
"""

from scipy.linalg import LinAlgError, LinAlgWarning

from anole._decompositions import eigh, eigvalsh, lstsq, pinv, polar, qr, svd, svdvals
from anole._products import matmul, norm
from anole._solvers import (
    cho_factor,
    cho_solve,
    cholesky,
    det,
    inv,
    lu_factor,
    lu_solve,
    slogdet,
    solve,
    solve_triangular,
)

__all__ = [
    "LinAlgError",
    "LinAlgWarning",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "eigh",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "norm",
    "pinv",
    "polar",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
]
