"""A wheel has a second build in cuda/, which needs NVIDIA's libraries from the extra `cuda`."""

from pathlib import Path

import anole

_here = Path(__file__).parent
if (_here.parent / "nvidia/cu13/lib/libcusolver.so.12").exists() and (_here / "cuda").exists():
    anole.__path__.insert(0, str(_here / "cuda"))
