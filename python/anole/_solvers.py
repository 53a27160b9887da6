"""Cholesky, LU, and what follows from them."""

import itertools
import sys
import traceback
import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg
from scipy.linalg import LinAlgError, LinAlgWarning

from anole import _core, _tiles
from anole._core import Norm, Tiles, Uplo
from anole._dispatch import Gain, serves
from anole._operands import Array, Call, dtype_of

_SOLVE = Gain.WITH_A_GPU_AND_MANY_COLUMNS
_CHOLESKY = Gain.ON_CORES_OR_AT_TWICE_THE_SIZE
_LU = Gain.WITH_A_GPU_OR_TWICE_THE_SIZE
_TRANS = {0: 0, "N": 0, 1: 1, "T": 1, 2: 2, "C": 2}
_SYNONYMS = {
    None: "gen",
    "general": "gen",
    "positive definite": "pos",
    "symmetric": "sym",
    "hermitian": "her",
}
_TRIANGLES = {"lower triangular": Uplo.LOWER, "upper triangular": Uplo.UPPER}


def _warn(message: str) -> None:
    """Names the line of the program that has made the call."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    ours = itertools.takewhile(lambda frame: frame.f_globals.get("__package__") == "anole", frames)
    warnings.warn(message, LinAlgWarning, stacklevel=1 + len(list(ours)))


def _trans(trans: int | str) -> int:
    if trans not in _TRANS:
        raise ValueError(f"trans is {trans!r}, but must be 0, 1, 2, 'N', 'T' or 'C'")
    return _TRANS[trans]


def _structure(assume_a: str | None) -> str:
    name = _SYNONYMS.get(assume_a, assume_a)
    if name in ("diagonal", "tridiagonal", "banded"):
        raise NotImplementedError(f"Anole has no solver for {assume_a=}")
    if name is None or name not in ("gen", "pos", "sym", "her", *_TRIANGLES):
        raise ValueError(f"{assume_a} is not a recognized matrix structure")
    return name


def _judge(info: int, rcond: float, a: Tiles) -> None:
    if info != 0:
        raise LinAlgError("A singular matrix detected.")
    if rcond < np.finfo(a.letter).eps:
        _warn(f"An ill-conditioned matrix detected: {rcond = }.")


def _mirrored(a: Tiles, uplo: Uplo) -> Tiles:
    """The whole Hermitian matrix that a triangle stands for."""
    whole = _tiles.duplicate(a.H, _tiles.opposite(uplo))
    _core.assign(a, whole, uplo)
    return whole


def _factor(call: Call, a: Tiles) -> list[int]:
    """LU in place, with a test of the condition. Returns the pivots."""
    norm = _core.lange(Norm.ONE, a)
    if not np.isfinite(norm):
        call.checked(a)
    info, pivots = _core.getrf(a)
    _judge(info, 0 if info else _core.gecon(Norm.ONE, a, norm), a)
    return pivots


def _solve(call: Call, a: Tiles, x: Tiles, structure: str, lower: bool, overwrite_a: bool) -> None:
    if structure in _TRIANGLES:
        uplo = _TRIANGLES[structure]
        upper = _tiles.duplicate(a if uplo == Uplo.UPPER else a.T, Uplo.UPPER)
        which = Norm.ONE if uplo == Uplo.UPPER else Norm.INF
        singular = not _tiles.diagonal(a).all()
        _judge(singular, _core.gecon(which, upper, _core.lange(which, upper)), a)
        return _core.trsm(uplo, False, a, x)
    uplo = _tiles.triangle(lower)
    if structure == "gen":
        a = call.scratch(a, overwrite_a)
        return _core.getrs(0, a, _factor(call, a), x)
    if structure != "pos":
        return _judge(*_core.hesv(uplo, structure == "her", a, x), a)
    a = _mirrored(a, uplo)
    norm = _core.lange(Norm.ONE, a)
    info = _core.potrf(uplo, a)
    _judge(info, 0 if info else _core.pocon(uplo, a, norm), a)
    return _core.potrs(uplo, a, x)


def _cholesky(a: Array, lower: bool, overwrite_a: bool, check_finite: bool) -> Array:
    call = Call(a, check_finite=check_finite)
    uplo = _tiles.triangle(lower)
    factor = call.output(call.matrix(a, square=True), overwrite_a, uplo)
    if info := _core.potrf(uplo, factor):
        raise LinAlgError(f"{info}-th leading minor of the array is not positive definite")
    return call.result(factor)


@serves(scipy.linalg.cholesky, _CHOLESKY, work=1 / 6)
def cholesky(
    a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Array:
    """Return U with `a = U^H U`, or with `lower`, L with `a = L L^H`.

    Only that triangle of `a` is used. Raises LinAlgError unless `a` is positive definite.
    """
    return _cholesky(a, lower, overwrite_a, check_finite)


@serves(scipy.linalg.cho_factor, _CHOLESKY, work=1 / 6)
def cho_factor(
    a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, bool]:
    """Return `(cholesky(a, lower), lower)` for `cho_solve`. The other triangle is unspecified."""
    return _cholesky(a, lower, overwrite_a, check_finite), lower


@serves(scipy.linalg.cho_solve, _SOLVE, operands=2)
def cho_solve(
    c_and_lower: tuple[Array, bool], b: Array, overwrite_b: bool = False, check_finite: bool = True
) -> Array:
    """Return x with `a x = b`, given `cho_factor(a)`."""
    c, lower = c_and_lower
    call = Call(c, b, check_finite=check_finite)
    factor = call.matrix(c, square=True)
    x = call.output(call.columns(b, factor.rows), overwrite_b)
    _core.potrs(_tiles.triangle(lower), factor, x)
    return call.result(x, vector=b.ndim == 1)


@serves(scipy.linalg.solve, _LU, operands=2, work=1 / 3)
def solve(
    a: Array,
    b: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    assume_a: str | None = None,
    transposed: bool = False,
) -> Array:
    """Return x with `a x = b`, or with `transposed`, `a^T x = b`.

    `assume_a` may be 'gen', 'lower triangular' or 'upper triangular'; or 'pos', 'sym' or 'her',
    which use the triangle that `lower` names. Raises LinAlgError if `a` is singular, and gives a
    LinAlgWarning if it nearly is.
    """
    call = Call(a, b, check_finite=check_finite)
    structure = _structure(assume_a)
    if transposed and (call.dtype.kind == "c" or structure in _TRIANGLES):
        raise NotImplementedError("a transposed solve needs real operands that are not triangular")
    tiles = (call.unchecked if structure == "gen" else call.matrix)(a, square=True)
    x = call.output(call.columns(b, tiles.rows), overwrite_b)
    if transposed and structure == "gen":
        tiles, overwrite_a = tiles.T, False
    _solve(call, tiles, x, structure, lower, overwrite_a)
    return call.result(x, vector=b.ndim == 1)


@serves(scipy.linalg.solve_triangular, _SOLVE, operands=2, work=1 / 2)
def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    """Return x with `a x = b` for a triangular `a`.

    `trans` 1 or 'T' takes `a^T`, and 2 or 'C' `a^H`. Raises LinAlgError if the diagonal has a zero.
    """
    call = Call(a, b, check_finite=check_finite)
    way = _trans(trans)
    tiles = call.matrix(a, square=True)
    sides = call.columns(b, tiles.rows)
    if not unit_diagonal and (zeros := np.flatnonzero(_tiles.diagonal(tiles) == 0)).size:
        raise LinAlgError(f"singular matrix: resolution failed at diagonal {zeros[0]}")
    x = call.output(sides, overwrite_b)
    uplo = _tiles.triangle(bool(lower) == (way == 0))
    _core.trsm(uplo, bool(unit_diagonal), (tiles, tiles.T, tiles.H)[way], x)
    return call.result(x, vector=b.ndim == 1)


@serves(scipy.linalg.lu_factor, _LU, work=1 / 3)
def lu_factor(
    a: Array, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, Array]:
    """Return `(lu, piv)`: L and U in one matrix, and the row with which each was interchanged.

    Gives a LinAlgWarning if `a` is singular.
    """
    call = Call(a, check_finite=check_finite)
    factors = call.output(call.matrix(a), overwrite_a, by_columns=True)
    info, pivots = _core.getrf(factors)
    if info != 0:
        _warn(f"Diagonal number {info} is exactly zero. Singular matrix.")
    return call.result(factors), call.values(np.array(pivots, np.int32) - 1)


@serves(scipy.linalg.lu_solve, _SOLVE, operands=2)
def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:
    """Return x with `a x = b`, given `lu_factor(a)`. `trans` 1 takes `a^T`, and 2 `a^H`."""
    lu, piv = lu_and_piv
    call = Call(lu, b, check_finite=check_finite)
    factors = call.matrix(lu, square=True)
    x = call.output(call.columns(b, factors.rows), overwrite_b)
    _core.getrs(_trans(trans), factors, [row + 1 for row in piv.tolist()], x)
    return call.result(x, vector=b.ndim == 1)


@serves(scipy.linalg.inv, _LU)
def inv(
    a: Array,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    assume_a: str | None = None,
    lower: bool = False,
) -> Array:
    """Return the inverse. `assume_a`, `lower` and the failures are those of `solve`."""
    call = Call(a, check_finite=check_finite)
    structure = _structure(assume_a)
    tiles = (call.unchecked if structure == "gen" else call.matrix)(a, square=True)
    if structure == "gen":
        x = call.scratch(tiles, overwrite_a)
        _core.getri(x, _factor(call, x))
    else:
        x = call.zeros(tiles.rows, tiles.cols)
        _core.shift_diagonal(1, x)
        _solve(call, tiles, x, structure, lower, overwrite_a)
    return call.result(x)


def _signed_pivots(call: Call, a: Array, overwrite_a: bool) -> Any:
    """Numbers in double precision whose product is the determinant."""
    factors = call.checked(call.scratch(call.unchecked(a, square=True), overwrite_a))
    _, pivots = _core.getrf(factors)
    signs = np.where(np.array(pivots) == np.arange(1, factors.rows + 1), 1.0, -1.0)
    return signs * _tiles.diagonal(factors)


@serves(scipy.linalg.det, _LU, work=1 / 3)
def det(a: Array, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """Return the determinant, in double precision. Where that overflows, use `slogdet`."""
    call = Call(a, check_finite=check_finite)
    with np.errstate(all="ignore"):
        return call.values(_signed_pivots(call, a, overwrite_a).prod())


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


@serves(np.linalg.slogdet, _LU, work=1 / 3)
def slogdet(a: Array) -> SlogdetResult:
    """Return the determinant's sign, and the logarithm of its modulus: 0 and -inf if it is zero."""
    if a.ndim != 2 or a.shape[0] != a.shape[1]:
        raise LinAlgError(f"expected a square matrix, but the shape is {tuple(a.shape)}")
    integers = dtype_of(a).kind in "biu"
    call = Call(a, np.zeros(0) if integers else None, check_finite=False)
    pivots = _signed_pivots(call, a, False)
    with np.errstate(all="ignore"):
        sign, log = np.sign(pivots).prod(), np.log(abs(pivots)).sum()
    return SlogdetResult(call.values(call.dtype.type(sign + 0)), call.values(call.real.type(log)))
