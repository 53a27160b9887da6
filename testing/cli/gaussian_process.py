#!/usr/bin/python3 -B
"""gaussian_process.py PROGRAM: the example agrees with the textbook's formulas in NumPy."""

import os
import sys
import tempfile

import numpy as np
from launch import run
from numpy.typing import NDArray

Array = NDArray[np.float64]
NOISE = 0.01


def covariance(x: Array, y: Array, length: float) -> Array:
    squares = ((x[:, None] - y[None]) ** 2).sum(axis=2)
    result: Array = np.exp(-squares / (2 * length**2))
    return result


def main() -> None:
    random = np.random.default_rng(1)
    x, queries = random.uniform(1000, 1003, (700, 2)), random.uniform(1000, 1003, (90, 2))
    y = np.sin(3 * x[:, 0]) * np.cos(x[:, 1]) + random.normal(0, NOISE**0.5, len(x))
    for name, array in {"x": x, "y": y, "queries": queries}.items():
        np.save(name, array)

    def noisy(length: float) -> Array:
        return covariance(x, x, length) + NOISE * np.eye(len(x))

    def cost(length: float) -> float:
        return float(np.linalg.slogdet(noisy(length))[1] + y @ np.linalg.solve(noisy(length), y))

    length = min((2.0**k for k in range(-4, 3)), key=cost)
    cross = covariance(x, queries, length)
    weights = np.linalg.solve(noisy(length), cross)
    for ranks in (1, 4):
        files = ("x.npy", "y.npy", "queries.npy", NOISE, f"m{ranks}.npy", f"v{ranks}.npy")
        assert f"length scale {length:g}" in run(ranks, sys.argv[1], *files)
        np.testing.assert_allclose(np.load(files[4]), weights.T @ y, atol=1e-9)
        np.testing.assert_allclose(np.load(files[5]), 1 - (cross * weights).sum(axis=0), atol=1e-9)
    assert "cannot read none.npy" in run(2, sys.argv[1], "none.npy", *files[1:], status=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
