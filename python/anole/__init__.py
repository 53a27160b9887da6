"""Dense linear algebra by tiles, on cores, GPUs and MPI ranks.

`anole.linalg` has SciPy's functions. `anole.Matrix` keeps data in place between their calls.
Importing the package starts nothing.
"""

from anole import _variant, linalg  # noqa: F401 (the first chooses the compiled part)
from anole._core import version as __version__
from anole._matrix import Matrix
from anole._session import describe, init, rank, size

__all__ = ["Matrix", "__version__", "describe", "init", "linalg", "rank", "size"]
