"""The lowest states of a harmonic oscillator in a basis of Gaussians: H c = E S c, on all ranks.

mpirun -np 4 python 09_eigenproblem.py 8000 states.png
"""

import sys
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import anole
import anole.linalg as la

n, picture = int(sys.argv[1]), sys.argv[2]
states = 6
centres, spacing = np.linspace(-8, 8, n, retstep=True)
alpha = 0.25 / spacing**2  # basis function k is exp(-alpha (x - centres[k])^2), normalized


def overlap(i: Any, j: Any) -> Any:
    return np.exp(-alpha * (centres[i] - centres[j]) ** 2 / 2)


def hamiltonian(i: Any, j: Any) -> Any:
    kinetic = alpha / 2 * (1 - alpha * (centres[i] - centres[j]) ** 2)
    potential = ((centres[i] + centres[j]) ** 2 + 1 / alpha) / 8
    return (kinetic + potential) * overlap(i, j)


# Each rank computes its own tiles, and the eigenvectors stay distributed.
h = anole.Matrix.from_function(hamiltonian, (n, n))
s = anole.Matrix.from_function(overlap, (n, n))
energies, vectors = la.eigh(
    h, s, subset_by_index=(0, states - 1), overwrite_a=True, overwrite_b=True
)
coefficients = vectors.to_numpy(root=0)

if anole.rank() == 0:
    print("energies", *(f"{energy:.6f}" for energy in energies))  # exactly 1/2, 3/2, 5/2, ...
    x = np.linspace(-5, 5, 400)
    basis = (2 * alpha / np.pi) ** 0.25 * np.exp(-alpha * (x[:, None] - centres) ** 2)
    figure = Figure(figsize=(6, 5), layout="tight")
    axes = figure.subplots()
    axes.plot(x, x**2 / 2, color="gray")
    axes.plot(x, energies + basis @ coefficients / 2)
    axes.set(xlabel="x", ylabel="energy", ylim=(0, states + 0.5), title="The lowest states")
    figure.savefig(picture)
