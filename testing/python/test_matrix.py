"""anole.Matrix, on any number of ranks."""

import gc
import os
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from cases import Case, for_cases

import anole
import anole.linalg as la
from anole import Matrix


@for_cases
def test_indexing(c: Case) -> None:
    a = c.dense(c.size(), c.size())
    matrix = Matrix(a.T).T if c.flag() else Matrix(a)

    def part(length: int) -> Any:
        first, last = map(int, c.random.integers(-length, length, 2))
        return c.any(first, slice(first, None), slice(first, last))

    key = c.any(part(len(a)), (part(a.shape[0]), part(a.shape[1])))
    np.testing.assert_array_equal(matrix[key], a[key], strict=True)
    value = c.any(2.5, c.dense(*np.shape(a[key])))
    matrix[key] = Matrix(value) if np.ndim(value) == 2 else value
    a[key] = value
    np.testing.assert_array_equal(matrix, a, strict=True)


@for_cases
def test_arithmetic(c: Case) -> None:
    n = c.size()
    a, b, x = c.dense(n, n), c.dense(n, n), c.dense(n)
    p, q = Matrix(a), Matrix(b)
    result = (2 * p - q.T + -p.H * 0.5) @ q
    assert result.dtype == c.dtype
    c.near(result.to_numpy(), (2 * a - b.T - a.conj().T / 2) @ b, 10)
    c.near(x @ p + p @ x, x @ a + a @ x, 10)
    c.near(np.asarray(b @ p), b @ a, 10)
    c.near(np.asarray(1j * p), 1j * a)
    p.add_to_diagonal(3)
    c.near(p.diagonal(), a.diagonal() + 3)


def test_views_share_and_copies_do_not() -> None:
    a = Matrix.eye(9)
    copy, pickled = a.copy(), pickle.loads(pickle.dumps(a))
    a[1:, :-1] = a[:-1, 1:]
    a.T[:2, 2:4] = 5
    expected = np.eye(9)
    expected[1:, :-1] = np.eye(9)[:-1, 1:]
    expected[2:4, :2] = 5
    assert (a.to_numpy() == expected).all()
    assert (copy.to_numpy() == np.eye(9)).all() and (pickled.to_numpy() == np.eye(9)).all()


def test_a_matrix_from_a_matrix_is_a_copy() -> None:
    a = Matrix.eye(9)
    same, single = Matrix(a), Matrix(a, "f")
    a[0, 0] = 5
    np.testing.assert_array_equal(same, np.eye(9), strict=True)
    np.testing.assert_array_equal(single, np.eye(9, dtype="f"), strict=True)


def test_one_rank_has_the_array() -> None:
    root = anole.size() - 1
    values = np.arange(12, dtype="F").reshape(3, 4)
    back = Matrix(values if anole.rank() == root else None, root=root).to_numpy(root)
    np.testing.assert_array_equal(
        back, values if anole.rank() == root else np.zeros((0, 0), "F"), strict=True
    )
    with pytest.raises(ValueError, match="2 dimensions"):
        Matrix([1, 2] if anole.rank() == 0 else values)


def test_filling() -> None:
    def function(i: Any, j: Any) -> Any:
        cycle: list[Any] = [dropped.pop()] if dropped else []
        cycle.append(cycle)
        del cycle
        gc.collect(0)  # on a worker, while the call is in flight
        return la.det(np.eye(2)) * (100 * i + j)

    dropped = [Matrix.eye(3)] if anole.size() == 1 else []
    expected = np.fromfunction(lambda i, j: 100 * i + j, (31, 17), dtype="f")
    np.testing.assert_array_equal(
        Matrix.from_function(function, (31, 17), "f"), expected, strict=True
    )


def test_a_failing_function() -> None:
    with pytest.raises((ZeroDivisionError, RuntimeError), match="division"):
        Matrix.from_function(lambda i, j: 1 // 0, (9, 9))
    with pytest.raises(RuntimeError, match="cannot use a Matrix"):
        Matrix.from_function(lambda i, j: Matrix.eye(1).to_numpy(), (9, 9))
    with pytest.raises((TypeError, RuntimeError), match="complex"):
        Matrix.from_function(lambda i, j: 1j * i, (9, 9))
    assert la.det(Matrix.eye(9)) == 1


def test_files() -> None:
    path = Path(f"matrix-{os.getpid()}.npy")  # rank 0's counts
    values = np.arange(35, dtype="f").reshape(5, 7)
    Matrix(values).T.save(path)
    np.testing.assert_array_equal(Matrix.load(path), values.T, strict=True)
    if anole.rank() == 0:
        np.testing.assert_array_equal(np.load(path), values.T, strict=True)
        path.unlink()
    with pytest.raises(OSError, match="No such file"):
        Matrix.load(path)


def test_misuse() -> None:
    a: Any = Matrix.eye(3)
    misuses: list[tuple[Any, Any]] = [
        (IndexError, lambda: a[3, 0]),
        (IndexError, lambda: a[0, 0, 0]),
        (NotImplementedError, lambda: a[::2]),
        (TypeError, lambda: a[[0, 1]]),
        (TypeError, lambda: a * a),
        (TypeError, lambda: a + 1),
        (TypeError, lambda: a.add_to_diagonal(1j)),
        (TypeError, lambda: a.astype(complex).astype(float)),
        (ValueError, lambda: a + a[1:]),
        (ValueError, lambda: a @ a[1:]),
        (ValueError, lambda: Matrix.zeros((-1, 2))),
        ((MemoryError, ValueError), lambda: Matrix.eye(10**9)),
        (RuntimeError, anole.init),
    ]
    for error, misuse in misuses:
        with pytest.raises(error):
            misuse()
    assert (a.to_numpy() == np.eye(3)).all()


def test_arrays_stay_each_ranks_own() -> None:
    n = 2 + anole.rank()
    for _ in range(n):
        assert la.det(2 * np.eye(n)) == 2**n
