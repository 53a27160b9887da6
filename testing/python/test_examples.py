"""The examples' numbers are those of SciPy, or of the textbook."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.stats

MPIRUN = os.environ.get("MPIRUN", "")


def run_example(name: str, n: int, picture: Path) -> list[float]:
    """Returns the numbers that it prints."""
    launcher = [MPIRUN, "-np", "2"] if MPIRUN else []
    command: list[str | Path] = [
        *launcher,
        sys.executable,
        Path(__file__).parents[2] / "examples" / name,
        str(n),
        picture,
    ]
    environment = os.environ | {"CHAMELEON_TILE_SIZE": "64"}
    words = subprocess.check_output(
        command, env=environment, stdin=subprocess.DEVNULL, timeout=120
    ).split()
    assert picture.read_bytes().startswith(b"\x89PNG")
    return [float(word) for word in words[1:]]


def test_the_gaussian_process(tmp_path: Path) -> None:
    random = np.random.default_rng(0)
    x = np.concatenate([random.uniform(-4, 0, 150), random.uniform(1, 4, 150)])
    y = np.sin(2 * x) + 0.5 * random.standard_normal(300)
    k = np.exp(-(((x[:, None] - x) / 0.4) ** 2) / 2) + 0.25 * np.eye(300)
    expected = scipy.stats.multivariate_normal(cov=k).logpdf(y)
    assert run_example("08_gaussian_process.py", 300, tmp_path / "a.png") == pytest.approx(
        [expected]
    )


def test_the_eigenproblem(tmp_path: Path) -> None:
    energies = run_example("09_eigenproblem.py", 200, tmp_path / "a.png")
    assert energies == pytest.approx(np.arange(6) + 0.5, abs=1e-4)
