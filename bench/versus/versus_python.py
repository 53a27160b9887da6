"""anole.linalg against SciPy, CuPy or PyTorch, with default settings and checked results.

versus_python.py scipy 8 512 2048        NumPy arrays, against SciPy
versus_python.py copies 32768            NumPy arrays, against CuPy with its copies
versus_python.py cupy 8192               CuPy's arrays, against its own calls; likewise torch
versus_python.py uncapped 32768          NumPy arrays and a quarter of their size on the GPU,
                                         against Anole with all its memory
"""

import argparse
import concurrent.futures
import functools
import importlib
import multiprocessing
import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg

import anole.linalg as la

Operation = Callable[[Any, Any, Any], Any]
# Each result is unique, and so can be compared with the peer's.
OPERATIONS: dict[str, Operation] = {
    "cholesky": lambda m, a, b: m.cholesky(
        a, **({"lower": True} if m in (la, scipy.linalg) else {})
    ),
    "solve": lambda m, a, b: m.solve(b, a[:, :1]),
    "inv": lambda m, a, b: m.inv(b),
    "qr": lambda m, a, b: abs(m.qr(b)[1].diagonal()),
    "eigh": lambda m, a, b: m.eigh(a)[0],
    "svd": lambda m, a, b: m.svd(b)[1],
}


@functools.lru_cache(maxsize=1)
def operands(n: int) -> tuple[Any, Any]:
    """A positive definite matrix, and a general one that is well conditioned."""
    random = np.random.default_rng(0)
    general = random.random((n, n))
    thin = random.random((n, 16)) / 4
    definite = thin @ thin.T.copy()
    for a in (general, definite):
        a[np.diag_indices(n)] += n
    return definite, general


def contenders(peer: str, operation: Operation, a: Any, b: Any) -> list[Callable[[], Any]]:
    if peer == "scipy":
        return [lambda: operation(la, a, b), lambda: operation(scipy.linalg, a, b)]
    xp = importlib.import_module("torch" if peer == "torch" else "cupy")
    if peer == "copies":

        def with_copies() -> Any:
            needs_b = operation not in (OPERATIONS["cholesky"], OPERATIONS["eigh"])
            left = a[:, :1] if needs_b else a
            return operation(xp.linalg, xp.asarray(left), xp.asarray(b) if needs_b else None).get()

        return [lambda: operation(la, a, b), with_copies]
    a, b = (xp.asarray(x, device="cuda") if peer == "torch" else xp.asarray(x) for x in (a, b))
    wait = xp.cuda.synchronize if peer == "torch" else xp.cuda.runtime.deviceSynchronize
    return [
        lambda: (operation(la, a, b), wait())[0],
        lambda: (operation(xp.linalg, a, b), wait())[0],
    ]


def timed(call: Callable[[], Any], runs: int) -> tuple[float, Any]:
    """The median, after a run in which the other contender's threads go to sleep."""
    result = call()
    times: list[float] = []
    while len(times) < runs or sum(times) < 0.2:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def with_cap(name: str, n: int, runs: int, mebibytes: int | None) -> tuple[float, Any]:
    """For a process of its own, since the workers read the cap as they start. A sample of the
    result comes back."""
    if mebibytes is not None:
        os.environ["STARPU_LIMIT_CUDA_MEM"] = str(mebibytes)
    a, b = operands(n)
    seconds, result = timed(lambda: OPERATIONS[name](la, a, b), runs)
    return seconds, result[::101].copy()


def duel(peer: str, name: str, n: int, runs: int) -> list[tuple[float, Any]]:
    """Our time and result, then the peer's."""
    if peer != "uncapped":
        return [timed(call, runs) for call in contenders(peer, OPERATIONS[name], *operands(n))]
    with concurrent.futures.ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        caps = (8 * n * n // 4 >> 20, None)
        return [pool.submit(with_cap, name, n, runs, cap).result() for cap in caps]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("peer", choices=["scipy", "copies", "cupy", "torch", "uncapped"])
    parser.add_argument("orders", type=int, nargs="+")
    parser.add_argument("--only", choices=OPERATIONS, nargs="+", default=list(OPERATIONS))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    failures = 0
    print("function       n     peer_s    anole_s  ratio added_us check")
    for n in options.orders:
        for name in options.only:
            (ours, result), (theirs, expected) = duel(options.peer, name, n, options.runs)
            if (options.peer, name) == ("torch", "svd"):
                # PyTorch's Jacobi method misses the bound at n = 8192, so LAPACK is the reference.
                result, expected = result.cpu().numpy(), scipy.linalg.svdvals(operands(n)[1])
            right = float(abs(result - expected).max()) <= 1e-12 * float(abs(expected).max())
            failures += not right
            print(
                f"{name:<9} {n:>6} {theirs:>10.6f} {ours:>10.6f} {theirs / ours:>6.2f} "
                f"{1e6 * (ours - theirs):>8.0f} {'SUCCESS' if right else 'FAILED'}",
                flush=True,
            )
    raise SystemExit(failures)


if __name__ == "__main__":
    main()
