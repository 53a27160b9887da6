"""Exact Gaussian-process regression. The covariance matrix may be larger than the GPUs' memory.

python 08_gaussian_process.py 150000 fit.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import anole
import anole.linalg as la

n, picture = int(sys.argv[1]), sys.argv[2]
noise, length = 0.5, 0.4

random = np.random.default_rng(0)  # every rank gets the same data
x = np.concatenate([random.uniform(-4, 0, n // 2), random.uniform(1, 4, n - n // 2)])
y = np.sin(2 * x) + noise * random.standard_normal(n)
grid = np.linspace(-5, 5, 400)


def covariance(p: Any, q: Any) -> anole.Matrix:
    def tile(i: Any, j: Any) -> Any:
        return np.exp(-(((p[i] - q[j]) / length) ** 2) / 2)

    return anole.Matrix.from_function(tile, (len(p), len(q)))


k = covariance(x, x)
k.add_to_diagonal(noise**2)
factor = la.cholesky(k, lower=True, overwrite_a=True)  # in place, so there is one matrix of n x n

z = la.solve_triangular(factor, y, lower=True)
v = la.solve_triangular(factor, covariance(x, grid), lower=True, overwrite_b=True)
mean = z @ v
deviation = np.sqrt(np.maximum(1 - la.norm(v, axis=0) ** 2, 0))
likelihood = -z @ z / 2 - np.log(factor.diagonal()).sum() - n / 2 * np.log(2 * np.pi)

if anole.rank() == 0:
    print(f"log-likelihood {likelihood:.6f}")
    figure = Figure(figsize=(8, 4), layout="tight")
    axes = figure.subplots()
    shown = random.permutation(n)[:2000]
    axes.plot(x[shown], y[shown], ".", color="gray", markersize=2, label="some of the points")
    axes.plot(grid, mean, label="mean")
    axes.fill_between(grid, mean - 2 * deviation, mean + 2 * deviation, alpha=0.3, label="95%")
    axes.set(xlabel="x", ylabel="y", title=f"A Gaussian process through {n} points")
    axes.legend()
    figure.savefig(picture)
