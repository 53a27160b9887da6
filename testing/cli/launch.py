"""What the tests in Python share: starting a program on some ranks."""

import os
import subprocess

MPIRUN = os.environ.get("MPIRUN", "")


def launcher(ranks: int) -> list[str]:
    """A build without MPI has one rank."""
    return [MPIRUN, "-np", str(ranks)] if MPIRUN and ranks > 1 else []


def run(ranks: int, *command: object, status: int = 0) -> str:
    """Expects that status, and returns all output."""
    words = launcher(ranks) + [str(word) for word in command]
    done = subprocess.run(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == status, f"{words} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout
