"""A matrix that stays with the workers."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from anole import _core, _session, _tiles
from anole._core import Tiles, Uplo

_NUMBERS = (int, float, complex, np.number)


class Matrix:
    """A matrix in tiles, spread over the GPUs and the ranks, where it stays between calls.

    Under `mpirun`, all ranks make the same calls in the same order. Slices, `T` and `H` are views,
    which share their elements with the matrix. The functions of `anole.linalg` take it, and return
    vectors and numbers as NumPy's, on every rank.
    """

    __array_ufunc__ = None  # so that `array @ matrix` comes here
    _tiles: Tiles

    def __init__(self, array: ArrayLike | None, dtype: DTypeLike | None = None, root: int = 0):
        """Copy the host array of rank `root`. The other ranks' are ignored, and may be None."""
        if isinstance(array, Matrix):  # which the root could not gather alone
            self._tiles = array.astype(array.dtype if dtype is None else dtype)._tiles
            return
        _session.start()
        # The root may fail alone, so it first tells the others its precision, or that it has none.
        failure, values, chosen = None, np.zeros((0, 0)), np.dtype(float)
        try:
            if _core.rank() == root:
                values = np.asarray(array)
                chosen = _convertible(values.dtype, dtype)
                if values.ndim != 2:
                    raise ValueError(f"expected 2 dimensions, but the shape is {values.shape}")
        except (TypeError, ValueError) as error:
            failure = error
        word = np.array([[0 if failure else ord(chosen.char)]], float)
        code = int(_tiles.gather(_tiles.scatter(word, word.dtype, root))[0, 0])
        if code == 0:
            raise failure or ValueError(f"rank {root} has no array of numbers in 2 dimensions")
        self._tiles = _tiles.scatter(values, np.dtype(chr(code)), root)

    @classmethod
    def _of(cls, tiles: Tiles) -> Matrix:
        matrix = cls.__new__(cls)
        matrix._tiles = tiles
        return matrix

    @classmethod
    def zeros(cls, shape: tuple[int, int], dtype: DTypeLike = float) -> Matrix:
        """Return a matrix of zeros."""
        rows, cols = map(operator.index, shape)
        _session.start()
        return cls._of(_core.zeros(rows, cols, _tiles.precision(dtype).char))

    @classmethod
    def eye(cls, n: int, dtype: DTypeLike = float) -> Matrix:
        """Return the identity."""
        matrix = cls.zeros((n, n), dtype)
        matrix.add_to_diagonal(1)
        return matrix

    @classmethod
    def from_function(
        cls,
        function: Callable[[NDArray[np.intp], NDArray[np.intp]], ArrayLike],
        shape: tuple[int, int],
        dtype: DTypeLike = float,
    ) -> Matrix:
        """Return the matrix of `function(i, j)`, of which no rank ever holds all.

        The function gets a column of row numbers and a row of column numbers, and returns that
        tile. It runs on the tile's rank, in several threads at once, and cannot use a Matrix.
        """
        matrix = cls.zeros(shape, dtype)
        failures: list[BaseException] = []

        def fill(tile: Any, row: int, col: int) -> str | None:
            try:
                if not failures:
                    i, j = np.ogrid[row : row + tile.shape[0], col : col + tile.shape[1]]
                    np.copyto(tile, function(i, j))
            except BaseException as error:
                failures.append(error)
            del tile  # a traceback must not keep the memory of the workers
            return repr(failures[0]) if failures else None

        try:
            _core.fill(matrix._tiles, fill)
        except RuntimeError:
            if failures:
                raise failures[0] from None
            raise
        return matrix

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Matrix:
        """Read a `.npy` or Matrix Market file. Each rank reads its own tiles."""
        _session.start()
        return cls._of(_core.load(os.fspath(path)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.npy` file, which replaces an old one in one step."""
        _core.save(os.fspath(path), self._tiles)

    def to_numpy(self, root: int | None = None) -> NDArray[Any]:
        """Return a copy on every rank, or on `root` alone; the others then get an empty array."""
        return _tiles.gather(self._tiles, root)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Matrix cannot become an array without a copy")
        return np.asarray(self.to_numpy(), dtype)

    def __reduce__(self) -> tuple[type[Matrix], tuple[NDArray[Any]]]:
        return Matrix, (self.to_numpy(),)

    def __repr__(self) -> str:
        return f"<anole.Matrix of {self.shape[0]} x {self.shape[1]} {self.dtype}>"

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._tiles.rows, self._tiles.cols

    @property
    def ndim(self) -> int:
        """Always 2."""
        return 2

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32, float64, complex64 or complex128."""
        return np.dtype(self._tiles.letter)

    @property
    def T(self) -> Matrix:
        """The transpose, as a view."""
        return self._of(self._tiles.T)

    @property
    def H(self) -> Matrix:
        """The conjugate transpose, as a view."""
        return self._of(self._tiles.H)

    def copy(self) -> Matrix:
        """Return a matrix with the same values, and elements of its own."""
        return self.astype(self.dtype)

    def astype(self, dtype: DTypeLike) -> Matrix:
        """Return a copy in another precision."""
        return self._of(_tiles.duplicate(self._tiles, letter=_convertible(self.dtype, dtype).char))

    def diagonal(self) -> NDArray[Any]:
        """Return a copy of the diagonal, on every rank."""
        return _tiles.diagonal(self._tiles)

    def add_to_diagonal(self, value: complex) -> None:
        """Add a number to each element of the diagonal."""
        _convertible(np.result_type(value), self.dtype)
        _core.shift_diagonal(complex(value), self._tiles)

    def _view(self, key: Any) -> tuple[Tiles, tuple[Any, ...]]:
        """The block that a key names, and the key that then drops the sides of integers."""
        keys = (
            (*key, slice(None))[: max(len(key), 2)]
            if isinstance(key, tuple)
            else (key, slice(None))
        )
        if len(keys) != 2:
            raise IndexError(f"a Matrix has 2 dimensions, but {len(keys)} were indexed")
        spans = []
        for one, length in zip(keys, self.shape, strict=True):
            span = range(length)[one if isinstance(one, slice) else operator.index(one)]
            if isinstance(span, range) and span.step != 1:
                raise NotImplementedError("the slices of a Matrix have the step 1")
            spans.append((span, 1) if isinstance(span, int) else (span.start, len(span)))
        (row, rows), (col, cols) = spans
        kept = tuple(slice(None) if isinstance(one, slice) else 0 for one in keys)
        return self._tiles.view(row, col, rows, cols), kept

    def __getitem__(self, key: Any) -> Any:
        """Two slices give a view. With an integer, the result is a copy, as NumPy's."""
        tiles, kept = self._view(key)
        return _tiles.gather(tiles)[kept] if 0 in kept else self._of(tiles)

    def __setitem__(self, key: Any, value: Any) -> None:
        """Set a block to a number, to a Matrix, or to rank 0's array."""
        tiles, kept = self._view(key)
        if isinstance(value, _NUMBERS):
            _convertible(np.result_type(value), self.dtype)
            return _core.laset(Uplo.GENERAL, complex(value), complex(value), tiles)
        if not isinstance(value, Matrix):
            values = np.asarray(value)
            column = kept[1] == 0 and values.ndim == 1
            value = Matrix(
                np.broadcast_to(values[:, None] if column else values, (tiles.rows, tiles.cols))
            )
        _convertible(value.dtype, self.dtype)
        return _core.assign(value._tiles, tiles)

    def _combine(self, alpha: Any, other: Any, beta: Any) -> Matrix:
        """alpha self + beta other."""
        if not isinstance(other, Matrix) or not isinstance(alpha, _NUMBERS):
            return cast(Matrix, NotImplemented)
        dtype = np.result_type(self.dtype, other.dtype, alpha)
        result = other.astype(dtype) if beta != 0 else self.zeros(self.shape, dtype)
        term = self if self.dtype == result.dtype else self.astype(dtype)
        _core.geadd(complex(alpha), term._tiles, beta, result._tiles)
        return result

    def __add__(self, other: Matrix) -> Matrix:
        return self._combine(1, other, 1)

    def __sub__(self, other: Matrix) -> Matrix:
        return self._combine(1, other, -1)

    def __mul__(self, factor: complex) -> Matrix:
        return self._combine(factor, self, 0)

    __rmul__ = __mul__

    def __neg__(self) -> Matrix:
        return self * -1

    def __matmul__(self, other: Any) -> Any:
        from anole.linalg import matmul

        return matmul(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        from anole.linalg import matmul

        return matmul(other, self)


def _convertible(source: np.dtype[Any], wanted: DTypeLike | None) -> np.dtype[Any]:
    """The precision for `wanted`, or else for `source`, which must fit in it."""
    natural = _tiles.precision(source)
    chosen = natural if wanted is None else _tiles.precision(wanted)
    if natural.kind == "c" and chosen.kind != "c":
        raise TypeError(f"complex values do not fit in {chosen}")
    return chosen
