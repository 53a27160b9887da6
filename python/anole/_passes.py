"""Single passes over NumPy's arrays. The cores finish one before it could reach a GPU."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anole import _core
from anole._core import Uplo

_BYTES = 1 << 22  # of a piece


def _by_rows(a: NDArray[Any], step: Callable[[int, int], bool]) -> bool:
    rows = max(_BYTES // max(a[:1].nbytes, 1), 1)
    starts = range(0, len(a), rows)
    if len(starts) < 8:  # threads take a millisecond to start
        return all(step(first, min(first + rows, len(a))) for first in starts)
    with ThreadPoolExecutor(max(_core.cpus(), 1)) as pool:
        return all(list(pool.map(lambda first: step(first, min(first + rows, len(a))), starts)))


def _has_contiguous_rows(a: NDArray[Any]) -> bool:
    return abs(a.strides[1]) <= abs(a.strides[0])


def all_finite(a: NDArray[Any]) -> bool:
    rows = a if _has_contiguous_rows(a) else a.T
    return _by_rows(rows, lambda first, end: bool(np.isfinite(rows[first:end]).all()))


def copy(uplo: Uplo, source: NDArray[Any], zeros: NDArray[Any]) -> None:
    """Copies that part, to an array in the same order."""
    lower = uplo == Uplo.LOWER
    if not _has_contiguous_rows(source):
        source, zeros, lower = source.T, zeros.T, not lower

    def step(first: int, end: int) -> bool:
        rows = slice(first, end)
        whole = slice(None) if uplo == Uplo.GENERAL else slice(first) if lower else slice(end, None)
        zeros[rows, whole] = source[rows, whole]
        if uplo != Uplo.GENERAL:
            zeros[rows, rows] = (np.tril if lower else np.triu)(source[rows, rows])
        return True

    _by_rows(source, step)
