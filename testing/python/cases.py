"""Random operands, in the kinds of array that ANOLE_TEST_ARRAYS names."""

import importlib
import os
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.typing import NDArray

import anole

Dense = NDArray[Any]
KINDS = os.environ.get("ANOLE_TEST_ARRAYS", "numpy,matrix").split(",")


def _strided(a: Dense) -> Dense:
    return np.repeat(a, 2, axis=-1)[..., ::2]


def _padded(a: Dense) -> Dense:
    return np.pad(a, 2, constant_values=np.nan)[(slice(2, -2),) * a.ndim]


def _read_only(a: Dense) -> Dense:
    a = a.copy()
    a.flags.writeable = False
    return a


def _unaligned(a: Dense) -> Dense:
    return np.frombuffer(bytearray(b"\0" + a.tobytes()), a.dtype, offset=1).reshape(a.shape)


LAYOUTS: list[Callable[[Dense], Any]] = [
    np.copy,
    lambda a: a.copy("F"),
    _strided,
    _padded,
    _read_only,
    _unaligned,
    lambda a: a[::-1].copy()[::-1],
    lambda a: _strided(a.T).T,
    lambda a: a.astype(a.dtype.newbyteorder()),
]


def to_numpy(x: Any) -> Dense:
    if hasattr(x, "resolve_conj"):
        x = x.resolve_conj().cpu()
    return np.asarray(x.get() if hasattr(x, "get") else x)


class Case:
    """One kind of array and one precision, with random sizes, values and layouts."""

    def __init__(self, seed: int):
        self.random = np.random.default_rng(seed)
        self.kind: str = self.any(*KINDS)
        self.dtype = np.dtype(self.any(*"fdFD"))
        self.eps = float(np.finfo(self.dtype).eps)
        self._given: list[tuple[Any, Dense]] = []

    def any(self, *options: Any) -> Any:
        return options[self.random.integers(len(options))]

    def flag(self) -> bool:
        return bool(self.any(False, True))

    def size(self) -> int:
        return int(self.any(1, 2, 7, 13) if self.kind == "jax" else self.random.integers(1, 24))

    def dense(self, *shape: int) -> Dense:
        real, imaginary = self.random.standard_normal((2, *shape))
        return np.asarray(real + 1j * imaginary if self.dtype.kind == "c" else real, self.dtype)

    def sides(self, rows: int) -> Dense:
        return self.dense(rows, *self.any((), (1,), (self.size(),)))

    def definite(self, n: int) -> Dense:
        g = self.dense(n, 3 * n + 3)
        return np.asarray((g @ g.conj().T + (g @ g.conj().T).conj().T) / n, self.dtype)

    def half(self, a: Dense, lower: bool) -> Dense:
        """That triangle, with noise in the other."""
        kept = np.tri(len(a), dtype=bool)
        return np.where(kept if lower else kept.T, a, self.dense(*a.shape))

    def place(self, a: Dense, kept: bool = True) -> Any:
        """An operand with these values. With `kept`, it must have them at the end too."""
        turned = a.ndim == 2 and self.flag()
        if self.kind == "numpy" or (self.kind == "matrix" and a.ndim != 2):
            x = self.any(*LAYOUTS)(a)
        elif self.kind == "matrix":
            whole = anole.Matrix(np.pad(a.conj().T if turned else a, 1, constant_values=np.nan))
            x = whole[1:-1, 1:-1].H if turned else whole[1:-1, 1:-1]
        else:
            x = self._foreign(a.conj().T.copy()).conj().T if turned else self._foreign(a.copy())
        if kept:
            self._given.append((x, a.copy()))
        return x

    def _foreign(self, a: Dense) -> Any:
        if self.kind == "torch":
            torch = importlib.import_module("torch")
            return torch.asarray(a, device="cuda" if torch.cuda.is_available() else "cpu")
        return importlib.import_module({"jax": "jax.numpy"}.get(self.kind, self.kind)).asarray(a)

    def fetch(self, result: Any) -> Dense:
        """Also checks its kind."""
        module = "anole" if self.kind == "matrix" and result.ndim == 2 else self.kind
        assert type(result).__module__.startswith({"matrix": "numpy"}.get(module, module))
        return to_numpy(result)

    def expect(self, result: Any, expected: Any, condition: float = 1) -> None:
        """The same kind as the operands, and the type, shape and values of `expected`."""
        actual, expected = self.fetch(result), np.asarray(expected)
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        self.near(actual, expected, condition)

    def near(self, actual: Dense, expected: Dense, condition: float = 1) -> None:
        bound = 100 * self.eps * condition * np.abs(expected).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=bound)

    def orthonormal(self, q: Dense) -> None:
        q = q if q.shape[0] >= q.shape[1] else q.T
        self.near(q.conj().T @ q, np.eye(q.shape[1]))

    def check_operands(self) -> None:
        for x, values in self._given:
            np.testing.assert_array_equal(to_numpy(x), values)


def for_cases(test: Callable[[Case], None]) -> Callable[[], None]:
    """Runs a test on random cases, none of which may go to SciPy."""

    @given(st.integers(0, 2**32))
    def run(seed: int) -> None:
        case = Case(seed)
        with mock.patch("anole._dispatch._forward", side_effect=AssertionError("not served")):
            test(case)
        case.check_operands()

    return run
