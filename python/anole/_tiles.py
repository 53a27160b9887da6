"""Small steps on the library's matrices."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from anole import _core
from anole._core import Tiles, Uplo


def precision(*dtypes: DTypeLike) -> np.dtype[Any]:
    """The one of the four precisions in which LAPACK takes these types."""
    for dtype in dtypes:
        if np.dtype(dtype).kind not in "biufc":
            raise ValueError(f"the elements must be numbers, not {dtype}")
    letter = np.result_type(*dtypes, np.float32).char
    return np.dtype({"g": "d", "G": "D"}.get(letter, letter))


def triangle(lower: object) -> Uplo:
    return Uplo.LOWER if lower else Uplo.UPPER


def opposite(uplo: Uplo) -> Uplo:
    return triangle(uplo == Uplo.UPPER)


def scatter(array: Any, dtype: np.dtype[Any], root: int = 0) -> Tiles:
    """A new matrix with the values of that rank's array of two dimensions."""
    by_rows = array.flags.c_contiguous and _core.size() == 1
    ready = np.require(array.T if by_rows else array, dtype, ("F", "A"))
    tiles = _core.scatter(ready, dtype.char, root)
    return tiles.T if by_rows else tiles


def gather(tiles: Tiles, root: int | None = None) -> NDArray[Any]:
    """The values, on that rank or on all. The others get an empty array."""
    stored = tiles.T if tiles.transposed else tiles
    shape = (stored.rows, stored.cols) if root in (None, _core.rank()) else (0, 0)
    array = np.empty(shape, tiles.letter, "F")
    _core.gather(stored, array, root)
    return array.T if tiles.transposed else array


def duplicate(tiles: Tiles, uplo: Uplo = Uplo.GENERAL, letter: str | None = None) -> Tiles:
    """A new matrix with that part of the values, and zeros elsewhere."""
    copy = _core.zeros(tiles.rows, tiles.cols, letter or tiles.letter)
    _core.assign(tiles, copy, uplo)
    return copy


def diagonal(tiles: Tiles) -> NDArray[Any]:
    column = _core.zeros(min(tiles.rows, tiles.cols), 1, tiles.letter)
    _core.get_diagonal(tiles, column)
    return gather(column)[:, 0]


def column_norms(norm: _core.Norm, tiles: Tiles) -> NDArray[Any]:
    column = _core.zeros(tiles.cols, 1, tiles.letter.lower())
    _core.column_norms(norm, tiles, column)
    return gather(column)[:, 0]


def keep_triangle(uplo: Uplo, tiles: Tiles) -> None:
    """Sets the rest to zero."""
    upper = tiles if uplo == Uplo.UPPER else tiles.T
    if upper.rows > 1:
        _core.laset(Uplo.LOWER, 0, 0, upper.view(1, 0, upper.rows - 1, upper.cols))
