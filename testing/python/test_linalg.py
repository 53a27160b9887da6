"""Each function agrees with SciPy's or NumPy's, or has the properties that define it."""

import numpy as np
import pytest
import scipy.linalg as sl
from cases import Case, for_cases

import anole.linalg as la


@for_cases
def test_cholesky(c: Case) -> None:
    lower, overwrite = c.flag(), c.flag()
    a = c.half(c.definite(c.size()), lower)
    c.expect(la.cholesky(c.place(a, not overwrite), lower, overwrite), sl.cholesky(a, lower))
    b = c.sides(len(a))
    x = la.cho_solve(la.cho_factor(c.place(a), lower), c.place(b, not overwrite), overwrite)
    c.expect(x, sl.cho_solve(sl.cho_factor(a, lower), b), 10)


@for_cases
def test_solve_and_inv(c: Case) -> None:
    n, lower, overwrite = c.size(), c.flag(), c.flag()
    structure = c.any(None, "gen", "pos", "sym", "her", "lower triangular", "upper triangular")
    a = c.half(c.definite(n), lower)
    if structure not in ("pos", "her"):
        a = c.dense(n, n) + 3 * n * np.eye(n, dtype=c.dtype)
    if structure and "triangular" in structure:
        a = np.tril(a) if "lower" in structure else np.triu(a)
    transposed = c.dtype.kind == "f" and structure in (None, "gen", "sym") and c.flag()
    b = c.sides(n)
    x = la.solve(
        c.place(a, not overwrite),
        c.place(b, not overwrite),
        lower,
        overwrite,
        overwrite,
        assume_a=structure,
        transposed=transposed,
    )
    c.expect(x, sl.solve(a, b, lower, assume_a=structure, transposed=transposed), 10)
    inverse = la.inv(c.place(a, not overwrite), overwrite, assume_a=structure, lower=lower)
    c.expect(inverse, sl.inv(a, assume_a=structure, lower=lower), 10)


@for_cases
def test_solve_triangular(c: Case) -> None:
    n = c.size()
    a, b = c.dense(n, n) / (2 * n) + 2 * np.eye(n, dtype=c.dtype), c.sides(n)
    options = (c.any(0, 1, 2, "N", "T", "C"), c.flag(), c.flag())
    c.expect(
        la.solve_triangular(c.place(a), c.place(b), *options), sl.solve_triangular(a, b, *options)
    )


@for_cases
def test_lu(c: Case) -> None:
    m, overwrite = c.size(), c.flag()
    a = c.dense(m, c.any(m, c.size()))
    lu, piv = la.lu_factor(c.place(a, not overwrite), overwrite)
    expected = sl.lu_factor(a)
    c.expect(lu, expected[0], 10)
    c.expect(piv, expected[1], 0)
    if a.shape[1] == m:
        b, trans, condition = c.sides(m), c.any(0, 1, 2), np.linalg.cond(a)
        c.expect(
            la.lu_solve((lu, piv), c.place(b), trans), sl.lu_solve(expected, b, trans), condition
        )
        c.expect(la.det(c.place(a)), sl.det(a), condition)
        for ours, theirs in zip(la.slogdet(c.place(a)), np.linalg.slogdet(a), strict=True):
            c.expect(ours, theirs, condition / min(abs(theirs), 1))


@for_cases
def test_qr(c: Case) -> None:
    a, mode, overwrite = c.dense(c.size(), c.size()), c.any("full", "economic", "r"), c.flag()
    pivoting = c.kind == "matrix" and c.flag()
    ours = [c.fetch(x) for x in la.qr(c.place(a, not overwrite), overwrite, None, mode, pivoting)]
    theirs = sl.qr(a, mode=mode, pivoting=pivoting)
    assert [(x.shape, x.dtype) for x in ours] == [(x.shape, x.dtype) for x in theirs]
    columns = a[:, ours.pop()] if pivoting else a
    r = ours.pop()
    assert not np.tril(r, -1).any()
    c.near(r.conj().T @ r, columns.conj().T @ columns)
    if mode != "r":
        c.orthonormal(ours[0])
        c.near(ours[0] @ r, columns)


@for_cases
def test_eigh(c: Case) -> None:
    n, lower, kind = c.size(), c.flag(), c.any(0, 0, 1, 2, 3)
    g = c.dense(n, n)
    a, b = g + g.conj().T, c.definite(n) if kind else None
    first, last = sorted(c.random.integers(n, size=2))
    options = c.any({}, {"subset_by_index": (first, last)}, {"subset_by_value": (-1.5, np.inf)})
    options |= {"lower": lower, "type": kind or 1}
    operands = [c.place(c.half(x, lower)) for x in (a, b) if x is not None]
    expected = sl.eigh(a, b, eigvals_only=True, **options)
    scale = (
        10 * np.abs(sl.eigvalsh(a, b, type=kind or 1)).max() / np.abs(expected).max(initial=1e-9)
    )
    c.expect(la.eigvalsh(*operands, **options), expected, scale)
    w, vectors = la.eigh(*operands, **options)
    c.expect(w, expected, scale)
    v = c.fetch(vectors)
    b = np.eye(n) if b is None else b
    left, right = (a @ v, b @ v) if kind < 2 else (a @ b @ v if kind == 2 else b @ a @ v, v)
    c.near(left, right * expected, scale)
    c.near(v.conj().T @ (np.linalg.inv(b) if kind == 3 else b) @ v, np.eye(len(expected)), 10)


@for_cases
def test_svd(c: Case) -> None:
    a, full = c.dense(c.size(), c.size()), c.flag()
    theirs = sl.svd(a, full)
    u, s, vh = map(c.fetch, la.svd(c.place(a), full))
    assert [(x.shape, x.dtype) for x in (u, s, vh)] == [(x.shape, x.dtype) for x in theirs]
    c.near(u[:, : len(s)] * s @ vh[: len(s)], a)
    c.orthonormal(u)
    c.orthonormal(vh)
    c.expect(la.svdvals(c.place(a)), theirs[1])


@for_cases
def test_least_squares(c: Case) -> None:
    m, n = c.size(), c.size()
    rank = c.any(min(m, n), (min(m, n) + 1) // 2)
    a, b = c.dense(m, rank) @ c.dense(rank, n), c.sides(m)
    s = sl.svdvals(a)
    cutoff, condition = 20 * c.eps, (s[0] / s[rank - 1]) ** 2
    if s[rank - 1] < 100 * cutoff * s[0]:
        return
    x, residues, found, values = la.lstsq(c.place(a), c.place(b), cutoff)
    theirs = sl.lstsq(a, b, cutoff)
    assert found == rank
    # From 1.18 on, SciPy gives these squared norms a complex type.
    squares = np.real(theirs[1]) if np.size(theirs[1]) else theirs[1]
    for ours, expected in ((x, theirs[0]), (residues, squares), (values, theirs[3])):
        c.expect(ours, expected, 100 * condition)
    inverse, found = la.pinv(c.place(a), rtol=cutoff, return_rank=True)
    assert found == rank
    c.expect(inverse, sl.pinv(a, rtol=cutoff), condition)


@for_cases
def test_polar(c: Case) -> None:
    a, side = c.dense(c.size(), c.size()), c.any("left", "right")
    for ours, theirs in zip(la.polar(c.place(a), side), sl.polar(a, side), strict=True):
        c.expect(ours, theirs, np.linalg.cond(a))


@for_cases
def test_matmul(c: Case) -> None:
    k = c.size()
    a, b = c.dense(c.size(), k), c.sides(k)
    c.expect(la.matmul(c.place(a), c.place(b)), a @ b, 10)
    if c.kind != "numpy":
        c.expect(la.matmul(c.place(a[:, 0].copy()), c.place(a)), a[:, 0] @ a)


@for_cases
def test_norm(c: Case) -> None:
    a, keepdims = c.dense(c.size(), c.size()), c.flag()
    axis = c.any(None, None, 0, -1, (1, 0)) if c.kind in ("matrix", "cupy") else None
    order = c.any(2, -2, "nuc")
    if c.kind in ("matrix", "cupy"):
        order = c.any(
            None, 1, 2, np.inf, *(() if axis in (0, -1) else (-1, -2, -np.inf, "fro", "nuc"))
        )
    result = la.norm(c.place(a), order, axis, keepdims)
    expected = np.linalg.norm(a, order, axis, keepdims)
    assert (tuple(result.shape), str(result.dtype)[-7:]) == (expected.shape, expected.dtype.name)
    c.near(c.fetch(result) if c.kind != "matrix" else result, expected, np.linalg.cond(a))


@for_cases
def test_failures(c: Case) -> None:
    n = c.size() + 1
    a, b = c.definite(n), c.sides(n)
    singular = a.copy()
    singular[-1] = singular[:, -1] = 0
    with pytest.raises(la.LinAlgError, match=f"{n}-th leading minor"):
        la.cholesky(c.place(singular))
    with pytest.raises(la.LinAlgError, match=f"order {n} of B"):
        la.eigh(c.place(a), c.place(singular), subset_by_index=c.any(None, (0, 0)))
    for solve in (la.solve, la.solve_triangular):
        with pytest.raises(la.LinAlgError, match="singular"):
            solve(c.place(singular), c.place(b))
    with pytest.raises(la.LinAlgError, match="singular"):
        la.inv(c.place(singular), assume_a=c.any(None, "pos", "upper triangular"))
    with pytest.warns(la.LinAlgWarning, match=f"number {n} is exactly zero") as warned:
        la.lu_factor(c.place(singular))
    assert warned[0].filename == __file__
    assert la.det(c.place(singular)) == 0
    assert tuple(la.slogdet(c.place(singular))) == (0, -np.inf)

    singular[-1, -1] = c.eps**2
    with pytest.warns(la.LinAlgWarning, match="ill-conditioned") as warned:
        la.solve(c.place(singular), c.place(b), assume_a=c.any(None, "pos", "lower triangular"))
    assert warned[0].filename == __file__
    singular[c.any((0, -1), (-1, 0))] = c.any(np.nan, np.inf)
    with pytest.raises(ValueError, match="infs or NaNs"):
        c.any(la.cholesky, la.lu_factor, la.qr, la.eigh, la.svd, la.inv, la.det)(c.place(singular))
    with pytest.raises(ValueError, match="square"):
        la.cholesky(c.place(a[1:]))
    with pytest.raises(ValueError, match="incompatible shapes"):
        la.solve(c.place(a), c.place(b[1:]))


@for_cases
def test_stacks(c: Case) -> None:
    if c.kind == "matrix":
        return
    n, lower = c.size(), c.flag()
    a, b = np.stack([c.definite(n), c.definite(n)]), c.any(c.dense(3, 1, n, 2), c.dense(n))
    expected = np.linalg.solve(a, b)
    x = la.solve(c.place(a, False), c.place(b, False), overwrite_a=True, overwrite_b=True)
    c.expect(x, expected, 10)
    c.expect(la.cho_solve(la.cho_factor(c.place(a), lower), c.place(b)), expected, 10)
    c.expect(la.lu_solve(la.lu_factor(c.place(a)), c.place(b)), expected, 10)
    c.expect(la.matmul(c.place(a), c.place(b)), a @ b, 10)
    c.expect(la.slogdet(c.place(a)).logabsdet, np.linalg.slogdet(a).logabsdet, 10)
    c.expect(la.eigh(c.place(a))[0], np.linalg.eigvalsh(a))
