"""Products and norms."""

from typing import Any

import numpy as np
import scipy.linalg

from anole import _core, _tiles
from anole._core import Norm, Tiles
from anole._decompositions import singular_values
from anole._dispatch import Gain, serves
from anole._operands import Array, Call, dtype_of, on_host

_OF_VECTORS: dict[Any, Norm] = {
    None: Norm.FROBENIUS,
    2: Norm.FROBENIUS,
    1: Norm.ONE,
    np.inf: Norm.MAX,
}
_OF_MATRICES: dict[Any, Norm] = {
    None: Norm.FROBENIUS,
    "fro": Norm.FROBENIUS,
    1: Norm.ONE,
    np.inf: Norm.INF,
}
_OF_SINGULAR_VALUES: dict[Any, Any] = {2: np.max, -2: np.min, "nuc": np.sum}


@serves(np.matmul, Gain.WITH_A_GPU_AND_MANY_COLUMNS, operands=2)
def matmul(x1: Array, x2: Array, /, **options: Any) -> Array:
    """Return the product of two matrices or vectors. NumPy's options are for host arrays only."""
    call = Call(x1, x2, check_finite=False)
    if options or np.result_type(dtype_of(x1), dtype_of(x2)) != call.dtype:
        raise NotImplementedError(
            "Anole multiplies only in its four precisions, and without options"
        )
    a = call.columns(x1).T if x1.ndim == 1 else call.matrix(x1)
    b = call.columns(x2, a.cols)
    c = call.zeros(a.rows, b.cols, by_rows=True)
    _core.gemm(a, b, c)
    if x1.ndim == 1:
        row = call.result(c.T, vector=True)
        return row[0] if x2.ndim == 1 else row
    return call.result(c, vector=x2.ndim == 1)


def _matrix_norm(call: Call, a: Tiles, ord: Any) -> Any:
    if ord in _OF_MATRICES:
        return call.real.type(_core.lange(_OF_MATRICES[ord], a))
    if ord in _OF_SINGULAR_VALUES:
        return _OF_SINGULAR_VALUES[ord](singular_values(call, a))
    if ord in (-1, -np.inf):
        return _tiles.column_norms(Norm.ONE, a if ord == -1 else a.T).min()
    raise ValueError("Invalid norm order for matrices.")


@serves(scipy.linalg.norm, Gain.WITH_A_GPU, stacks=False)
def norm(
    a: Array,
    ord: float | str | None = None,
    axis: int | tuple[int, int] | None = None,
    keepdims: bool = False,
    check_finite: bool = True,
) -> Array:
    """Return a norm of a matrix or a vector, or with one `axis`, those of its columns or rows.

    For a matrix, `ord` is 'fro', 'nuc', 1, 2 or inf, or a negative of those. For vectors, it is
    1, 2 or inf. The default is the root of the sum of squares.
    """
    if on_host(a) and not (axis is None and ord in _OF_SINGULAR_VALUES):
        raise NotImplementedError("a single pass over host memory does not repay the trip")
    if a.ndim not in (1, 2):
        raise NotImplementedError("Anole has the norms of vectors and of single matrices")
    axes = np.lib.array_utils.normalize_axis_tuple(range(a.ndim) if axis is None else axis, a.ndim)
    if len(axes) == 1 and ord not in _OF_VECTORS:
        raise NotImplementedError(f"Anole does not have the norm {ord!r} of vectors")
    integers = dtype_of(a).kind in "biu"
    call = Call(a, np.zeros(0) if integers else None, check_finite=check_finite)
    tiles = call.columns(a).T if axes[0] == 1 else call.columns(a)
    if len(axes) == 2:
        result = _matrix_norm(call, tiles, ord)
    else:
        result = _tiles.column_norms(_OF_VECTORS[ord], tiles)[0 if a.ndim == 1 else slice(None)]
    return call.values(np.expand_dims(result, axes) if keepdims else result)
