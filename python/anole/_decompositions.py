"""QR, least squares, eigenvalues and singular values."""

from typing import Any

import numpy as np
import scipy.linalg
from numpy.typing import NDArray
from scipy.linalg import LinAlgError

from anole import _core, _tiles
from anole._core import Norm, Tiles, Uplo
from anole._dispatch import Gain, serves
from anole._operands import Array, Call, on_host


def _converged(call: Call, info: int, values: list[float]) -> NDArray[Any]:
    if info != 0:
        raise LinAlgError("the iteration did not converge")
    return np.array(values, call.real)


def _require_driver(
    driver: str | None, ours: tuple[str | None, ...], others: tuple[str, ...]
) -> None:
    if driver in others:
        raise NotImplementedError(f"Anole does not have the driver {driver!r}")
    if driver not in ours:
        raise ValueError(f"the driver {driver!r} is not known for this problem")


@serves(scipy.linalg.qr, Gain.ALWAYS, work=2)
def qr(
    a: Array,
    overwrite_a: bool = False,
    lwork: int | None = None,
    mode: str = "full",
    pivoting: bool = False,
    check_finite: bool = True,
) -> tuple[Array, ...]:
    """Return `(q, r)` with `a = q r`, and with `pivoting`, `(q, r, p)` with `a[:, p] = q r`.

    With the `mode` 'economic', `q` has min(m, n) columns. With 'r', it is left out.
    """
    if mode not in ("full", "qr", "r", "economic", "raw"):
        raise ValueError("Mode argument should be one of ['full', 'r', 'economic', 'raw']")
    if mode == "raw" or lwork not in (None, -1):
        raise NotImplementedError("Anole's qr has neither the mode 'raw' nor an lwork")
    if pivoting and on_host(a) and not _core.gpus():
        raise NotImplementedError("LAPACK's pivoted QR is faster on cores")
    call = Call(a, check_finite=check_finite)
    tiles = call.matrix(a)
    m, n = tiles.rows, tiles.cols
    inner = min(m, n) if mode == "economic" else m
    factors = call.scratch(tiles, overwrite_a)
    q = call.zeros(m, 0 if mode == "r" else inner)
    pivots = _core.qr(factors, q, bool(pivoting))
    r = call.zeros(inner, n)
    _core.assign(factors.view(0, 0, inner, n), r, Uplo.UPPER)
    order = np.arange(n, dtype=np.int32)
    for k, other in enumerate(pivots):
        order[[k, other - 1]] = order[[other - 1, k]]
    results = (call.result(q), call.result(r), call.values(order))
    return results[mode == "r" : 3 if pivoting else 2]


@serves(scipy.linalg.eigh, Gain.WITH_A_GPU, operands=2, work=4)
def eigh(
    a: Array,
    b: Array = None,
    *,
    lower: bool = True,
    eigvals_only: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: tuple[int, int] | None = None,
    subset_by_value: tuple[float, float] | None = None,
    driver: str | None = None,
) -> Any:
    """Return `(w, v)`: the eigenvalues of a Hermitian `a` in rising order, and their vectors.

    With a positive definite `b`, the `type` 1 is `a v = w b v`, 2 is `a b v = w v`, and 3 is
    `b a v = w v`. `subset_by_index` gives the first and the last that are wanted, and
    `subset_by_value` an interval that is open on the left.
    """
    call = Call(a, b, check_finite=check_finite)
    uplo, vectors = _tiles.triangle(lower), not eigvals_only
    tiles = call.matrix(a, square=True)
    n = tiles.rows
    if subset_by_index is not None and subset_by_value is not None:
        raise ValueError("Either index or value subset can be requested.")
    if subset_by_index is not None and not 0 <= subset_by_index[0] <= subset_by_index[1] < n:
        raise ValueError(f"the indices {subset_by_index} must rise from 0 to at most {n - 1}")
    if subset_by_value is not None and not subset_by_value[0] < subset_by_value[1]:
        raise ValueError(f"the bounds {subset_by_value} must rise")
    whole = subset_by_index is None and subset_by_value is None
    family, others = ("ev", ("ev", "evr", "evx")) if b is None else ("gv", ("gv", "gvx"))
    _require_driver(driver, (None, family + "d") if whole else (None,), others)
    if b is not None:
        if type not in (1, 2, 3):
            raise ValueError('"type" keyword only accepts 1, 2, and 3.')
        if tuple(b.shape) != (n, n):
            raise ValueError(f"wrong b dimensions {tuple(b.shape)}, should be {(n, n)}")
        factor = call.scratch(call.matrix(b), overwrite_b)
        tiles = call.scratch(tiles, overwrite_a and a is not b)

    if subset_by_value is not None:
        low, high = map(float, subset_by_value)
        if b is None:
            info, values, z = _core.heevdx_between(vectors, uplo, tiles, low, high)
        else:
            info, values, z = _core.hegvdx_between(type, vectors, uplo, tiles, factor, low, high)
    else:
        first, last = map(int, (0, n - 1) if subset_by_index is None else subset_by_index)
        count = last + 1 - first
        in_place = vectors and whole and b is not None
        z = tiles if in_place else call.zeros(n, count if vectors else 0)
        if b is None:
            info, values = _core.heevdx(uplo, tiles, first, count, z)
        else:
            info, values = _core.hegvdx(type, uplo, tiles, factor, first, count, z)
    if b is not None and info > n:
        raise LinAlgError(f"The leading minor of order {info - n} of B is not positive definite.")
    w = call.values(_converged(call, info, values))
    return (w, call.result(z)) if vectors else w


def eigvalsh(
    a: Array,
    b: Array = None,
    *,
    lower: bool = True,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    type: int = 1,
    check_finite: bool = True,
    subset_by_index: tuple[int, int] | None = None,
    subset_by_value: tuple[float, float] | None = None,
    driver: str | None = None,
) -> Array:
    """Return the eigenvalues of `eigh`, without the vectors."""
    return eigh(**locals(), eigvals_only=True)


def singular_values(call: Call, a: Tiles) -> NDArray[Any]:
    return _converged(call, *_core.gesvd(a, a.view(0, 0, 0, 0), a.view(0, 0, 0, 0)))


@serves(scipy.linalg.svd, Gain.WITH_A_GPU, work=20)
def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    overwrite_a: bool = False,
    check_finite: bool = True,
    lapack_driver: str = "gesdd",
) -> Any:
    """Return `(u, s, vh)` with `a = u diag(s) vh`, or without `compute_uv`, the falling `s` alone.

    Without `full_matrices`, `u` has min(m, n) columns, and `vh` as many rows.
    """
    _require_driver(lapack_driver, ("gesdd",), ("gesvd",))
    call = Call(a, check_finite=check_finite)
    tiles = call.matrix(a)
    if not compute_uv:
        return call.values(singular_values(call, tiles))
    m, n = tiles.rows, tiles.cols
    u = call.zeros(m, m if full_matrices else min(m, n))
    vh = call.zeros(n if full_matrices else min(m, n), n)
    s = _converged(call, *_core.gesvd(tiles, u, vh))
    return call.result(u), call.values(s), call.result(vh)


def svdvals(a: Array, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """Return the singular values, in falling order."""
    return svd(a, compute_uv=False, overwrite_a=overwrite_a, check_finite=check_finite)


@serves(scipy.linalg.lstsq, Gain.WITH_A_GPU, operands=2, work=20)
def lstsq(
    a: Array,
    b: Array,
    cond: float | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    lapack_driver: str | None = None,
) -> tuple[Array, Array, int, Array]:
    """Return `(x, residues, rank, s)`, where x is the shortest that minimizes `b - a x`.

    Singular values `s` up to `cond` times the largest count as zero. `residues` has the squared
    norms of the residuals if `a` is tall and of full rank, and is empty unless it is tall. For a
    lower rank it is empty too, or from SciPy 1.18 on NaN, as SciPy's is.
    """
    _require_driver(lapack_driver, (None, "gelsd"), ("gelss", "gelsy"))
    call = Call(a, b, check_finite=check_finite)
    tiles = call.matrix(a)
    m, n = tiles.rows, tiles.cols
    sides = call.columns(b, m)
    x = _core.zeros(max(m, n), sides.cols, sides.letter)
    _core.assign(sides, x.view(0, 0, m, x.cols))
    cutoff = np.finfo(call.dtype).eps if cond is None or cond < 0 else cond
    info, s, rank = _core.gelsd(tiles, x, float(cutoff))
    values = _converged(call, info, s)
    residues = np.empty(0, call.dtype)
    if m > n == rank:
        residues = _tiles.column_norms(Norm.FROBENIUS, x.view(n, 0, m - n, x.cols)) ** 2
        residues = residues[0] if b.ndim == 1 else residues
    elif m > n and np.lib.NumpyVersion(scipy.__version__) >= "1.18.0":
        residues = np.full(b.shape[1:], np.nan, call.real)
    solution = call.result(x.view(0, 0, n, x.cols), vector=b.ndim == 1)
    return solution, call.values(residues), rank, call.values(values)


@serves(scipy.linalg.pinv, Gain.WITH_A_GPU, work=20)
def pinv(
    a: Array,
    *,
    atol: float | None = None,
    rtol: float | None = None,
    return_rank: bool = False,
    check_finite: bool = True,
) -> Any:
    """Return the pseudo-inverse, and with `return_rank`, also the rank.

    Singular values up to `atol` plus `rtol` times the largest count as zero. `rtol` is max(m, n)
    epsilon by default.
    """
    call = Call(a, check_finite=check_finite)
    tiles = call.matrix(a)
    m, n = tiles.rows, tiles.cols
    rtol = max(m, n) * float(np.finfo(call.dtype).eps) if rtol is None else rtol
    if rtol < 0 or (atol or 0) < 0:
        raise ValueError("atol and rtol values must be positive.")
    u, vh = _core.zeros(m, min(m, n), tiles.letter), _core.zeros(min(m, n), n, tiles.letter)
    s = _converged(call, *_core.gesvd(tiles, u, vh))
    rank = int(np.count_nonzero(s > (atol or 0) + rtol * s.max(initial=0)))
    u, vh = u.view(0, 0, m, rank), vh.view(0, 0, rank, n)
    _core.scale_rows(_tiles.scatter(1 / s[:rank, None], call.dtype), vh)
    inverse = call.zeros(n, m)
    _core.gemm(vh.H, u.H, inverse)
    return (call.result(inverse), rank) if return_rank else call.result(inverse)


@serves(scipy.linalg.polar, Gain.WITH_A_GPU, work=15)
def polar(a: Array, side: str = "right") -> tuple[Array, Array]:
    """Return `(u, p)` with `a = u p`, or with the `side` 'left', `a = p u`.

    `p` is Hermitian and semidefinite, and `u` has orthonormal columns or rows.
    """
    if side not in ("right", "left"):
        raise ValueError("`side` must be either 'right' or 'left'")
    call = Call(a, check_finite=True)
    u = call.output(call.matrix(a), False)
    turned = u if side == "right" else u.H
    p = call.zeros(turned.cols, turned.cols)
    _converged(call, _core.polar(turned, p), [])
    return call.result(u), call.result(p)
