"""A script that knows nothing of Anole. Time it with `anole exec` and without.

unchanged.py ORDER [STEP...]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg as la

n = int(sys.argv[1])
random = np.random.default_rng(0)
a = random.random((n, n)) - 0.5
a[np.diag_indices(n)] += n**0.5
h = a + a.T
x = random.random(n)
b = a @ x

# Each step, and what its result gives for `expected`.
steps: dict[str, tuple[Callable[[], Any], Callable[[Any], Any], Any]] = {
    "@": (lambda: h @ a, lambda c: c @ x, h @ b),
    "cholesky": (lambda: la.cholesky(h, check_finite=False), lambda u: u.T @ (u @ x), h @ x),
    "solve": (lambda: np.linalg.solve(a, b), lambda y: y, x),
    "eigh": (lambda: la.eigh(h), lambda r: r[1] @ (r[0] * (x @ r[1])), h @ x),
    "svd": (lambda: np.linalg.svd(a), lambda r: r[0] @ (r[1] * (r[2] @ x)), b),
    "lstsq": (lambda: la.lstsq(a, b), lambda r: r[0], x),
}
total = 0.0
for name in sys.argv[2:] or steps:
    step, use, expected = steps[name]
    start = time.perf_counter()
    result = step()
    seconds = time.perf_counter() - start
    total += seconds
    error = np.linalg.norm(use(result) - expected) / np.linalg.norm(expected)
    print(f"{name:<9} {seconds:8.3f} s, error {error:.1e}", flush=True)
    if not error < 1e-11:
        raise SystemExit("FAILED")
print(f"{'all':<9} {total:8.3f} s: SUCCESS")
