"""On hard matrices, the errors stay within 30 times SciPy's."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import scipy.linalg as sl
from cases import Dense

import anole.linalg as la

N = 43
_random = np.random.default_rng(0)
_general = _random.standard_normal((N, N))
_points = np.linspace(0, 1, N)
_distances = abs(_points[:, None] - _points)
_grades = np.logspace(0, -12, N)
# Wilkinson's, without the powers of two that make one order of summation exact.
_growth = np.eye(N) - 0.999 * np.tri(N, k=-1) + np.outer(np.ones(N), np.eye(N)[-1])
_q = sl.qr(_general)[0]

DEFINITE = {
    "Gaussian kernel": np.exp(-10 * _distances**2) + 1e-12 * np.eye(N),
    "Matern kernel": (1 + _distances) * np.exp(-_distances) + 1e-12 * np.eye(N),
    "clustered": _q * (1 + 1e-14 * np.arange(N)) @ _q.T,
}
INVERTIBLE = DEFINITE | {
    "graded rows": _grades[:, None] * _general,
    "graded columns": _general * _grades,
    "Kahan": np.sin(1.2) ** np.arange(N)[:, None] * (np.eye(N) - np.cos(1.2) * np.tri(N, k=-1).T),
    "growth": _growth,
    "transposed growth": _growth.T,
}
ALL = INVERTIBLE | {
    "Hilbert": sl.hilbert(N),
    "Vandermonde": np.vander(_points),
    "low rank": _general[:, :3] @ _general[:3],
}


def size(x: Dense) -> float:
    return float(abs(x).max())


def cholesky(module: Any, a: Dense) -> float:
    factor = module.cholesky(a)
    return size(factor.T @ factor - a) / size(a)


def solve(module: Any, a: Dense) -> float:
    b = a @ _general[:, :2]
    x = module.solve(a, b)
    return size(a @ x - b) / size(a) / size(x)


def inv(module: Any, a: Dense) -> float:
    x = module.inv(a)
    return min(size(x @ a - np.eye(N)), size(a @ x - np.eye(N))) / size(a) / size(x)


def qr(module: Any, a: Dense) -> float:
    q, r = module.qr(a)
    return size(q @ r - a) / size(a) + size(q.T @ q - np.eye(N))


def eigh(module: Any, a: Dense) -> float:
    w, v = module.eigh(a + a.T)
    return size((a + a.T) @ v - v * w) / size(a) + size(v.T @ v - np.eye(N))


def svd(module: Any, a: Dense) -> float:
    u, s, vh = module.svd(a)
    return size(u * s @ vh - a) / size(a) + size(u.T @ u - np.eye(N))


def lstsq(module: Any, a: Dense) -> float:
    b = a @ _general[:, 0]
    return size(a @ module.lstsq(a, b)[0] - b) / size(b)


def polar(module: Any, a: Dense) -> float:
    u, p = module.polar(a)
    return size(u @ p - a) / size(a) + size(u.T @ u - np.eye(N))


MEASURES: dict[Any, dict[str, Dense]] = {cholesky: DEFINITE, solve: INVERTIBLE, inv: INVERTIBLE}
MEASURES |= dict.fromkeys((qr, eigh, svd, lstsq, polar), ALL)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("scale", [1, 1e140, 1e-140])
@pytest.mark.parametrize("measure", MEASURES)
def test_errors(measure: Callable[[Any, Dense], float], scale: float, order: Any) -> None:
    for name, matrix in MEASURES[measure].items():
        a = np.array(scale * matrix, order=order)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", sl.LinAlgWarning)
            assert measure(la, a) <= 30 * max(measure(sl, a), np.finfo(float).eps), name
