"""Anole for Spack 1, from the checkout that holds this file."""

from pathlib import Path

from spack.package import (
    EnvironmentModifications,
    conflicts,
    depends_on,
    requires,
    variant,
    version,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage

# CMake's name for each BLAS whose threads Anole can set.
VENDORS = {"openblas": "OpenBLAS", "intel-oneapi-mkl": "Intel10_64lp"}


class Anole(CMakePackage, CudaPackage):  # type: ignore[misc]
    """Dense linear algebra by tiles, on cores, GPUs and MPI ranks. An independent implementation
    of Chameleon's interface. It builds and carries a patched StarPU."""

    git = Path(__file__).resolve().parents[5].as_uri()

    version("main", branch="main")

    variant("mpi", default=True, description="Run on several ranks")
    variant("fortran", default=False, description="Build the Fortran module")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.22:", type="build")
    for tool in ("curl", "gmake", "patchelf", "pkgconfig", "cli11@2:", "nlohmann-json@3:"):
        depends_on(tool, type="build")
    depends_on("fmt@8: +pic")
    depends_on("hwloc@2:")
    depends_on("blas")
    depends_on("lapack")
    depends_on("mpi", when="+mpi")
    depends_on("cuda@12:", when="+cuda")

    requires(*(f"^[virtuals=blas,lapack] {name}" for name in VENDORS), policy="one_of")
    conflicts("^openblas+ilp64")
    conflicts("^intel-oneapi-mkl+ilp64")
    conflicts("%gcc@:11")

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        env.set("XDG_CACHE_HOME", self.stage.path)  # where StarPU is built

    def cmake_args(self) -> list[str]:
        blas = self.spec["blas"]
        options = [
            self.define_from_variant("ANOLE_MPI", "mpi"),
            self.define_from_variant("ANOLE_CUDA", "cuda"),
            self.define("ANOLE_OPENCL", False),
            self.define("BLA_VENDOR", VENDORS[blas.name]),
            self.define("BLAS_LIBRARIES", blas.libs.joined(";")),
            self.define("LAPACK_LIBRARIES", blas.libs.joined(";")),
        ]
        if self.spec.satisfies("~fortran"):
            options.append(self.define("CMAKE_Fortran_COMPILER", "NOTFOUND"))
        return options
