"""Threads, processes and signals. Each program runs in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

PREAMBLE = """
import os, signal, sys, threading, time
import numpy as np, anole, anole.linalg as la
a = np.eye(40) * 4
"""
OVERRIDES = ("CHAMELEON_TILE_SIZE", "STARPU_NCPU")
MPIRUN = os.environ.get("MPIRUN", "")


def run(program: str, *launcher: str, status: int = 0, **variables: str) -> str:
    """Returns what it has written to stderr."""
    environment = {k: v for k, v in os.environ.items() if k not in OVERRIDES} | variables
    command = [*launcher, sys.executable, "-c", PREAMBLE + textwrap.dedent(program)]
    done = subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr


def test_neither_the_import_nor_a_small_call_starts_anything() -> None:
    program = """
        la.cholesky(a)
        assert anole.__version__.count(".") == 2
        assert not anole._core.started()
        anole.init(cpus=1, gpus=0)
        assert "1 CPU worker" in anole.describe()
    """
    assert run(program, ANOLE_PYTHON_MIN="") == ""
    assert "ANOLE_PYTHON_MIN is 'many'" in run("la.inv(a)", status=1, ANOLE_PYTHON_MIN="many")


def test_threads() -> None:
    run("""
        from concurrent.futures import ThreadPoolExecutor
        def work(k):
            assert np.allclose(la.solve(k * a, np.ones(40)), 1 / (4 * k))
            assert la.norm(anole.Matrix.from_function(lambda i, j: k * (i == j), (9, 9)), 1) == k
        list(ThreadPoolExecutor(4).map(work, range(1, 200)))
    """)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method: str) -> None:
    run(f"""
        import multiprocessing
        kept = anole.Matrix(a)
        with multiprocessing.get_context("{method}").Pool(2) as pool:
            assert np.allclose(pool.map(la.cholesky, [a, a, a]), np.sqrt(a))
        if os.fork() == 0:
            try:
                la.inv(kept)
            except RuntimeError as error:
                sys.exit(0 if "child of fork" in str(error) else 1)
            sys.exit(1)
        assert os.wait()[1] == 0 and la.norm(kept, 1) == 4
    """)


# The whole product takes a core half a minute. The other thread shows that the GIL is free.
LONG_CALL = """
    anole.init(cpus=1, gpus=0)
    big = anole.Matrix.zeros((6000, 6000), complex)
    threading.Timer({seconds}, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    try:
        big @ big
        sys.exit("not interrupted")
    except KeyboardInterrupt:
        assert time.monotonic() - start < {seconds} + 8
    assert np.allclose(la.cholesky(a), np.sqrt(a))
"""


def test_ctrl_c_and_progress() -> None:
    assert run(LONG_CALL.format(seconds=1.5)) == ""
    notebook = "    sys.modules['ipykernel'] = sys\n" + LONG_CALL.format(seconds=1.5)
    assert "anole: [" in run(notebook)


def test_a_programs_own_handler_lets_the_call_go_on() -> None:
    run(
        """
        seen = []
        signal.signal(signal.SIGINT, lambda *_: seen.append(1))
        def ones(i, j):
            os.kill(os.getpid(), signal.SIGINT)
            return 1
        assert anole.Matrix.from_function(ones, (20, 20)).to_numpy().all() and seen
    """,
        CHAMELEON_TILE_SIZE="4",
    )


@pytest.mark.skipif(not MPIRUN, reason="this build has no MPI")
def test_communicators_of_mpi4py() -> None:
    run(
        """
        from mpi4py import MPI
        world = MPI.COMM_WORLD
        anole.init(comm=world.Split(world.rank % 2))
        assert anole.size() == 2 - world.rank % 2
        value = la.norm(anole.Matrix(a * (1 + world.rank)), 1)
        assert world.allgather(value) == [4, 8, 4]
    """,
        MPIRUN,
        "-np",
        "3",
    )


@pytest.mark.skipif(not MPIRUN, reason="this build has no MPI")
def test_an_exception_on_one_rank_ends_the_job() -> None:
    program = """
        x = anole.Matrix(a)
        assert anole.rank() == 0, "the program's own fault"
        la.inv(x)
    """
    errors = run(program, MPIRUN, "-np", "2", status=1)
    assert "the program's own fault" in errors and "out of step" in errors
