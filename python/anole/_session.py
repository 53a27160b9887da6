"""The process's workers, which start when they are first needed and end at exit."""

import atexit
import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

from anole import _core

# About a second's work.
_FLOPS_OF_A_CORE = 2e10
_FLOPS_OF_A_GPU = 5e13


def _launched_with_others() -> bool:
    mpi = sys.modules.get("mpi4py.MPI")
    if mpi is not None and mpi.Is_initialized():
        return bool(mpi.COMM_WORLD.size > 1)
    counts = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")
    return any(os.environ.get(name, "1") != "1" for name in counts)


def init(*, cpus: int | None = None, gpus: int | None = None, comm: Any = None) -> None:
    """Start the workers now, with other than the default settings. All ranks call it.

    `cpus` and `gpus` are those of each rank; by default, its share of the host. `comm` is a
    communicator of mpi4py; by default, all ranks of the launcher.
    """
    if _core.started():
        raise RuntimeError("Anole has started already; call init before anything else")
    if any(count is not None and count < 0 for count in (cpus, gpus)):
        raise ValueError(f"the numbers of workers must not be negative: {cpus=}, {gpus=}")
    _start(cpus, gpus, comm)


def _start(cpus: int | None, gpus: int | None, comm: Any) -> None:
    _core.start(
        -1 if cpus is None else cpus,
        -1 if gpus is None else gpus,
        comm is not None or _launched_with_others(),
        None if comm is None else comm.py2f(),
    )
    atexit.register(_core.stop)


def start() -> None:
    """Start the workers, unless they run."""
    if not _core.started():
        _start(None, None, None)


def alone() -> bool:
    """Whether this thread can use the workers without any other rank."""
    if not _core.may_call():
        return False
    return _core.size() == 1 if _core.started() else not _launched_with_others()


def rank() -> int:
    """Return the number of this process among the ranks, from 0."""
    start()
    return _core.rank()


def size() -> int:
    """Return the number of ranks."""
    start()
    return _core.size()


def describe() -> str:
    """Return a few lines on the scheduler, and on each rank's cores and GPUs."""
    start()
    return _core.describe()


@contextlib.contextmanager
def expecting(flops: float) -> Iterator[None]:
    """Have long work run in short tasks, which show progress and which Ctrl-C can stop."""
    if flops < (_FLOPS_OF_A_GPU if _core.gpus() else _FLOPS_OF_A_CORE * _core.cpus()):
        yield
        return
    watched = os.isatty(2) or "ipykernel" in sys.modules
    progress = watched and "CHAMELEON_PROGRESS" not in os.environ
    _core.expect_long_calls(True, progress)
    try:
        yield
    finally:
        _core.expect_long_calls(False, progress)
