"""Arguments as people have them, and who serves them."""

import inspect
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pytest
import scipy.linalg as sl

import anole
import anole.linalg as la
from anole import _passes
from anole._core import Uplo

A = np.array([[4.0, 1, 0], [1, 5, 2], [0, 2, 6]])
FUNCTIONS = [name for name in la.__all__ if name.islower()]


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if hasattr(sl, name)])
def test_the_signature_is_scipys(name: str) -> None:
    def parameters(module: Any) -> list[Any]:
        # SciPy marks a deprecated argument by a default that is a bare object.
        return [
            (p.name, p.kind, None if type(p.default) is object else p.default)
            for p in inspect.signature(getattr(module, name)).parameters.values()
        ]

    assert parameters(la) == parameters(sl)


def test_all_is_documented() -> None:
    members = [getattr(anole.Matrix, name) for name in dir(anole.Matrix) if name[0] != "_"]
    members += [getattr(la, name) for name in FUNCTIONS] + [
        getattr(anole, name) for name in anole.__all__
    ]
    assert [member for member in members if not member.__doc__] == []


@pytest.mark.parametrize("dtype", ["i4", "i8", "u8", ">f8", "g", "G"])
def test_other_types_become_double(dtype: str) -> None:
    factor = la.cholesky(A.astype(dtype))
    assert factor.dtype == (complex if dtype == "G" else float)
    np.testing.assert_allclose(factor, sl.cholesky(A))


def test_lists_keywords_and_mixed_precisions() -> None:
    np.testing.assert_allclose(la.solve(b=[1, 2j, 3], a=A.tolist()), sl.solve(A, [1, 2j, 3]))
    assert la.solve(A.astype("f"), np.ones(3)).dtype == float
    assert la.slogdet(A.astype("i1")).logabsdet.dtype == float
    big = np.full((2, 2), 2**30 + 1)
    assert (la.matmul(big, big) == big @ big).all()
    with pytest.raises(ValueError, match="must be numbers"):
        la.cholesky([["a"]])
    with pytest.raises(ValueError, match="masked"):
        la.solve(np.ma.masked_equal(A, 0), np.ones(3))
    with pytest.raises(TypeError):
        la.cholesky(A, upper=True)  # type: ignore[call-arg]


def test_empty_arrays() -> None:
    assert la.solve(np.zeros((0, 0)), np.zeros((0, 2))).shape == (0, 2)
    assert la.inv(np.zeros((0, 3, 3))).shape == (0, 3, 3)
    empty = anole.Matrix.zeros((0, 0))
    assert la.inv(empty).shape == la.cholesky(empty).shape == la.eigh(empty)[1].shape == (0, 0)
    assert la.det(empty) == 1
    assert not np.asarray(anole.Matrix.zeros((2, 0)) @ anole.Matrix.zeros((0, 3))).any()


def test_a_mapped_file_is_never_written(tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", A)
    mapped = np.load(tmp_path / "a.npy", mmap_mode="r")
    np.testing.assert_allclose(la.cholesky(mapped, overwrite_a=True), sl.cholesky(A))
    assert (mapped == A).all()


@pytest.mark.parametrize("order", "CF")
def test_overwriting_makes_no_copy(order: Any) -> None:
    a = A.copy(order)
    assert np.shares_memory(la.cholesky(a, overwrite_a=True), a)
    np.testing.assert_allclose(a, sl.cholesky(A))


def test_an_operand_may_be_given_twice() -> None:
    a = A.copy()
    np.testing.assert_allclose(la.solve(a, a, overwrite_b=True), np.eye(3), atol=1e-14)
    a = A.copy()
    np.testing.assert_allclose(la.solve(a, a, overwrite_a=True), np.eye(3), atol=1e-14)


@pytest.mark.parametrize("subset", [{}, {"subset_by_index": (0, 2)}, {"subset_by_value": (0, 2)}])
def test_generalized_eigenvalues_at_the_edges(subset: Any) -> None:
    a = A.copy()
    np.testing.assert_allclose(la.eigvalsh(a, a, overwrite_a=True, overwrite_b=True, **subset), 1)
    with pytest.raises(la.LinAlgError, match="order 1 of B"):
        la.eigh(A, -A, **subset)
    with pytest.raises(ValueError, match="overflows"):
        la.eigh(1e300 * A, 1e300 * A, type=2, **subset)


@pytest.mark.parametrize(
    "call",
    [
        lambda m, a: m.qr(a, mode="raw")[1],
        lambda m, a: m.svd(a, lapack_driver="gesvd")[1],
        lambda m, a: m.eigh(a, driver="evr")[0],
        lambda m, a: m.solve(a, a, assume_a="tridiagonal"),
        lambda m, a: m.lstsq(a, a, lapack_driver="gelsy")[0],
        lambda m, a: m.norm(a, 3, axis=0),
    ],
)
def test_an_option_that_anole_lacks(call: Any) -> None:
    assert (call(la, A) == call(sl, A)).all()
    with pytest.raises(NotImplementedError):
        call(la, anole.Matrix(A))


def test_small_calls_go_to_scipy() -> None:
    with mock.patch("anole._dispatch._least_size", return_value=4):
        with mock.patch("anole._core.potrf", return_value=0) as potrf:
            assert (la.cholesky(A) == sl.cholesky(A)).all()
            assert potrf.call_count == 0
            la.cholesky(np.eye(8))  # with a GPU, from twice the least size
            assert potrf.call_count == 1


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(1, 1), (30, 70), (2100, 2100)])
def test_passes_on_the_cores(order: Any, shape: tuple[int, int]) -> None:
    """Only a machine with a GPU takes these ways."""
    anole.describe()
    a = np.asarray(np.random.default_rng(0).random(shape), order=order)
    parts: dict[Any, Any] = {Uplo.LOWER: np.tril, Uplo.UPPER: np.triu, Uplo.GENERAL: np.copy}
    for uplo, part in parts.items():
        zeros = np.zeros_like(a)
        _passes.copy(uplo, a, zeros)
        assert (zeros == part(a)).all()
    assert _passes.all_finite(a)
    a[-1, -1] = np.inf
    assert not _passes.all_finite(a)
