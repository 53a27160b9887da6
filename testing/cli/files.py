#!/usr/bin/python3 -B
"""`anole run` reads what NumPy and SciPy write, and NumPy reads its results."""

import glob
import itertools
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from launch import run
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray

Array = NDArray[Any]
random = np.random.default_rng(1)
turn = itertools.count()


def sample(dtype: str, *shape: int) -> Array:
    kind = np.dtype(dtype).kind
    if kind in "iu":
        limits = np.iinfo(dtype)
        native = np.dtype(dtype).newbyteorder("=")
        return random.integers(limits.min, limits.max, shape, native, endpoint=True).astype(dtype)
    real, imaginary = random.normal(size=(2, *shape))
    values = {"b": real > 0, "f": real, "c": real + 1j * imaginary}[kind]
    return np.array(values, dtype)


def anole(routine: str, *options: object, ranks: int = 1, status: int = 0) -> str:
    return run(ranks, "anole", "run", "-o", routine, *options, status=status)


def copied(file: str, precision: str, tile: int = 4) -> Array:
    """The file's matrix, after a trip through tiles. Every fourth takes several ranks."""
    ranks = 3 if next(turn) % 4 == 0 else 1
    options = ("--uplo", "general", "-b", tile, "--loadA", file, "--saveB", "b.npy")
    anole(precision + "lacpy", *options, ranks=ranks)
    result: Array = np.load("b.npy")
    return result


def test_npy() -> None:
    precisions = {"s": "f4", "d": "f8", "c": "c8", "z": "c16"}
    types = ["<f4", ">f4", "<f8", ">f8", "<c8", ">c8", "<c16", ">c16", "?", "i1", ">i2", "<i4"]
    types += [">i8", "u1", "<u2", ">u4", "<u8"]
    for k, dtype in enumerate(types):
        precision = "cz"[k // 3 % 2] if "c" in dtype else "sdcz"[k % 4]
        a = np.array(sample(dtype, 13, 6), order="C" if k // 2 % 2 == 0 else "F")
        with open("a.npy", "wb") as file:
            np.lib.format.write_array(file, a, version=(1 + k % 3, 0))
        result = copied("a.npy", precision)
        assert result.dtype == precisions[precision]
        assert_array_equal(result, a.astype(result.dtype), dtype)
    for shape, expected in {(9,): (9,), (): (1, 1), (0, 3): (0, 3), (1, 9): (1, 9)}.items():
        np.save("a.npy", a := sample("f8", *shape))
        assert_array_equal(copied("a.npy", "d"), a.reshape(expected), strict=True)


def test_matrix_market() -> None:
    a = sample("c16", 9, 9) * (random.random((9, 9)) < 0.5)
    kinds = {"general": a[:, :5], "symmetric": (a + a.T).real, "hermitian": a + a.conj().T}
    kinds["skew-symmetric"] = a.real - a.real.T
    for symmetry, matrix in kinds.items():
        for form in (np.asarray, scipy.sparse.coo_matrix):
            scipy.io.mmwrite("a.mtx", form(matrix), precision=17, symmetry=symmetry)
            assert_array_equal(copied("a.mtx", "z"), matrix)
    # Several batches of entries, and lines that cross the reader's buffers.
    large = random.integers(-99, 99, (900, 700))
    lines = ["%%MatrixMarket matrix array integer general", "900 700", *map(str, large.T.flat)]
    Path("a.mtx").write_bytes("\r\n".join(lines).encode())
    assert_array_equal(copied("a.mtx", "s", 128), large)


def test_solvers() -> None:
    tall, b, long = sample("f8", 40, 25), sample("f8", 25), sample("f8", 40, 2)
    a = tall.T @ tall
    for name, array in {"a": a, "b": b, "tall": tall, "long": long}.items():
        np.save(name, array)

    def solution(routine: str, *options: object, ranks: int = 1) -> Array:
        output = anole(routine, "-c", "-b", 8, "--saveB", "x.npy", *options, ranks=ranks)
        assert "SUCCESS" in output
        result: Array = np.load("x.npy")
        return result

    system = ("--loadA", "a.npy", "--loadB", "b.npy")
    for routine in ("posv", "potrs", "gesv_nopiv", "getrs"):
        assert_allclose(solution(routine, *system), np.linalg.solve(a, b), atol=1e-12)
    assert_allclose(
        solution("gesv", *system, "--api", 1, ranks=2), np.linalg.solve(a, b), atol=1e-12
    )
    fit = solution("gels", "--loadA", "tall.npy", "--loadB", "long.npy", ranks=2)
    assert_allclose(fit, np.linalg.pinv(tall) @ long, atol=1e-12)
    least = solution("gels", "--trans", "trans", "--loadA", "tall.npy", "--loadB", "b.npy")
    assert_allclose(least, np.linalg.pinv(tall.T) @ b, atol=1e-12)

    factors = ("--loadA", "tall.npy", "--loadB", "long.npy", "--transA", "trans")
    anole("gemm", *factors, "-x", 1, "-y", 0, "--saveC", "c.npy")
    assert_allclose(np.load("c.npy"), tall.T @ long, atol=1e-12)
    anole("syevd", "--loadA", "a.npy", "--saveA", "z.npy", "--saveW", "w.npy", ranks=2)
    assert_allclose(np.load("z.npy") * np.load("w.npy") @ np.load("z.npy").T, a, atol=1e-11)
    outputs = ("--saveB", "u.npy", "--saveW", "s.npy", "--saveC", "vt.npy")
    anole("gesvd", "--loadA", "tall.npy", *outputs, ranks=2)
    assert_allclose(np.load("u.npy") * np.load("s.npy") @ np.load("vt.npy"), tall, atol=1e-12)


def test_refusals() -> None:
    np.save("a", -np.eye(3))
    np.save("z", np.eye(3, dtype=complex))
    np.save("tall", np.ones((4, 3)))
    np.savez("zip", np.eye(3))
    Path("crlf.npy").write_bytes(Path("a.npy").read_bytes().replace(b"\n", b"\r\n"))
    Path("kept.npy").write_text("old")
    for options, cause in {
        ("--loadA", "a.npy", "--saveB", "kept.npy"): "not positive definite; nothing is saved",
        ("--loadA", "z.npy"): "--loadA: posv needs the precision c or z",
        ("--loadA", "tall.npy"): "the file is 4 x 3, but the matrix is 4 x 4",
        ("--loadA", "zip.npz"): "zip archive",
        ("--loadA", "crlf.npy"): "its line ends have been converted",
        ("--loadA", ""): "the path is empty",
        ("--loadC", "a.npy"): "--loadC: posv has no such input",
        ("--saveW", "w.npy"): "--saveW: posv has no such values",
    }.items():
        assert cause in anole("posv", *options, status=1)
    assert Path("kept.npy").read_text() == "old"


def test_killed_while_saving() -> None:
    Path("kept.npy").write_text("old")
    command = ["anole", "run", "-o", "plrnt", "-n", "6000", "--saveA", "kept.npy"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None and not glob.glob("kept.npy.*.part"):
            time.sleep(0.001)
        job.kill()
    assert job.returncode == -signal.SIGKILL
    assert Path("kept.npy").read_text() == "old"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["TMPDIR"] = folder  # for what the killed job's MPI leaves
        for test in [function for name, function in globals().items() if name.startswith("test_")]:
            print(test.__name__, flush=True)
            test()
