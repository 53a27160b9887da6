"""A call's way from its arguments to the library's matrices, and back to its results."""

from typing import Any, TypeAlias

import array_api_compat as compat
import numpy as np
from numpy.typing import NDArray

from anole import _core, _passes, _tiles
from anole._core import Tiles, Uplo
from anole._matrix import Matrix

# What converts to a NumPy array, an array that has DLPack, or a Matrix.
Array: TypeAlias = Any

_HOST, _CUDA, _MANAGED = 1, 2, 13  # DLPack's kinds of device
_DEFAULT_STREAM = 1


def is_foreign(x: object) -> bool:
    """Whether it is an array of another library than NumPy."""
    return hasattr(x, "__dlpack_device__") and not isinstance(x, np.ndarray)


def on_host(x: Array) -> bool:
    return x.__dlpack_device__()[0] == _HOST if is_foreign(x) else not isinstance(x, Matrix)


def plain(x: Array) -> Array:
    """A foreign array, as DLPack can describe it."""
    if getattr(x, "requires_grad", False):
        raise NotImplementedError("Anole computes no gradients; detach the tensor")
    return x.resolve_conj().resolve_neg() if compat.is_torch_array(x) else x


def dtype_of(x: Array) -> np.dtype[Any]:
    name = str(x.dtype).removeprefix("torch.")
    return (
        np.dtype("float16" if name == "bfloat16" else name) if is_foreign(x) else np.dtype(x.dtype)
    )


class Call:
    """Its operands decide the precision, and the kind of its results."""

    def __init__(self, *operands: Array, check_finite: bool):
        given = [x for x in operands if x is not None]
        foreign = [x for x in given if is_foreign(x)]
        self.resident = any(isinstance(x, Matrix) for x in given)
        if self.resident and foreign:
            raise TypeError("a Matrix goes with NumPy's arrays, and not with another library's")
        self.dtype = _tiles.precision(*map(dtype_of, given))
        self.real = np.dtype(self.dtype.char.lower())
        self._xp: Any = compat.array_namespace(*foreign) if foreign else np
        self._device = compat.device(foreign[0]) if foreign else None
        self._on_host = all(map(on_host, given))
        self._check_finite = check_finite
        self._arrays: dict[Tiles, Array] = {}  # of two dimensions, under the wrapped matrices
        self._turned: set[Tiles] = set()  # whose arrays are their transposes
        self._writable: set[Tiles] = set()
        self._own: set[Tiles] = set()  # which nobody else sees

    def _wrap(self, array: Array) -> Tiles | None:
        exported = array
        if is_foreign(array) and on_host(array):
            exported = array.__dlpack__()
        elif is_foreign(array):
            if array.__dlpack_device__()[0] not in (_CUDA, _MANAGED) or _core.gpus() == 0:
                raise TypeError(f"Anole has no workers on {compat.device(array)}")
            exported = array.__dlpack__(stream=_DEFAULT_STREAM)
        elif any(stride % array.itemsize for stride in array.strides):
            return None
        return _core.wrap(exported, self.dtype.char)

    def _take(self, x: Array) -> Tiles:
        if isinstance(x, Matrix) and x.dtype == self.dtype:
            self._writable.add(x._tiles)
            return x._tiles
        if self.resident:
            copy = x.astype(self.dtype) if isinstance(x, Matrix) else Matrix(x, self.dtype)
            self._own.add(copy._tiles)
            return copy._tiles
        xp, dtype = self._xp, getattr(self._xp, self.dtype.name)
        array = plain(x) if is_foreign(x) else xp.asarray(x, device=self._device)
        tiles = self._wrap(array) if array.dtype == dtype else None
        if tiles is None:
            # Another library's copy may keep the strides of its source, unless it is flat.
            source = array if xp is np else xp.reshape(array, (-1,))
            array = xp.reshape(xp.asarray(source, dtype=dtype, copy=True), array.shape)
            tiles = self._wrap(array)
            assert tiles is not None
            self._own.add(tiles)
        elif compat.is_writeable_array(array) and (is_foreign(x) or xp is np):
            self._writable.add(tiles)
        self._arrays[tiles] = array
        return tiles

    def _array_beside_gpu(self, tiles: Tiles) -> NDArray[Any] | None:
        """The NumPy array with the matrix's values, if a GPU would have to fetch them."""
        if self._xp is not np or tiles not in self._arrays or not _core.gpus():
            return None
        array: NDArray[Any] = self._arrays[tiles]
        return array.T if tiles in self._turned else array

    def checked(self, tiles: Tiles) -> Tiles:
        """Raises for Inf and NaN, if the caller has asked for that."""
        if not self._check_finite:
            return tiles
        array = self._array_beside_gpu(tiles)
        if array is None:
            finite = bool(np.isfinite(_core.lange(_core.Norm.MAX, tiles)))
        else:
            finite = _passes.all_finite(array)
        if not finite:
            raise ValueError("array must not contain infs or NaNs")
        return tiles

    def matrix(self, x: Array, *, square: bool = False) -> Tiles:
        """An operand, for reading."""
        return self.checked(self.unchecked(x, square=square))

    def unchecked(self, x: Array, *, square: bool = False) -> Tiles:
        """The same, where a copy on the GPU is the better place to look for Inf and NaN."""
        if x.ndim != 2 or (square and x.shape[0] != x.shape[1]):
            kind = "a square matrix" if square else "a matrix"
            raise ValueError(f"expected {kind}, but the shape is {tuple(x.shape)}")
        return self._take(x)

    def columns(self, x: Array, rows: int | None = None) -> Tiles:
        """The same for a matrix or a vector, of so many rows."""
        if x.ndim == 0 or rows not in (None, x.shape[0]):
            raise ValueError(f"incompatible shapes: expected {rows} rows, not {tuple(x.shape)}")
        return self.matrix(x[:, None] if x.ndim == 1 else x)

    def zeros(self, rows: int, cols: int, *, by_rows: bool = False) -> Tiles:
        """A new matrix, which can be a result."""
        if self.resident:
            return _core.zeros(rows, cols, self.dtype.char)
        shape = (rows, cols) if by_rows else (cols, rows)
        array = self._xp.zeros(shape, dtype=getattr(self._xp, self.dtype.name), device=self._device)
        tiles = self._wrap(array)
        assert tiles is not None
        if not by_rows:
            self._turned.add(tiles := tiles.T)
        self._arrays[tiles] = array
        return tiles

    def may_write(self, tiles: Tiles, overwrite: bool) -> bool:
        return tiles in self._own or (overwrite and tiles in self._writable)

    def output(
        self, tiles: Tiles, overwrite: bool, uplo: Uplo = Uplo.GENERAL, *, by_columns: bool = False
    ) -> Tiles:
        """That part of an operand, or of a copy, with zeros elsewhere. It can be a result."""
        if self.may_write(tiles, overwrite) and not (by_columns and tiles.transposed):
            if uplo != Uplo.GENERAL:
                _tiles.keep_triangle(uplo, tiles)
            return tiles
        copy = self.zeros(tiles.rows, tiles.cols, by_rows=tiles.transposed and not by_columns)
        source, target = self._array_beside_gpu(tiles), self._array_beside_gpu(copy)
        if source is None or target is None or tiles.transposed != copy.transposed:
            _core.assign(tiles, copy, uplo)
        else:
            _passes.copy(uplo, source, target)
        return copy

    def scratch(self, tiles: Tiles, overwrite: bool) -> Tiles:
        """An operand or a copy, to destroy. A host array would leave the GPU after each step."""
        if self.may_write(tiles, overwrite) and not (self._on_host and _core.gpus()):
            return tiles
        return _tiles.duplicate(tiles)

    def result(self, tiles: Tiles, *, vector: bool = False) -> Array:
        """A matrix or a column, in the kind of the operands."""
        if self.resident:
            return _tiles.gather(tiles)[:, 0] if vector else Matrix._of(tiles)
        if tiles not in self._arrays:
            tiles = self.output(tiles, False)
        array = self._arrays[tiles].T if tiles in self._turned else self._arrays[tiles]
        return array[:, 0] if vector else array

    def values(self, values: NDArray[Any] | np.generic) -> Array:
        """A small result, likewise."""
        return values if self._xp is np else self._xp.asarray(values, device=self._device)
