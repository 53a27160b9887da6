# rattler-build build --experimental --recipe packaging/conda
#
# Anole with OpenBLAS, Open MPI and its own StarPU, for cores. Reading the version from a file is
# what needs --experimental.
context:
  project: ${{ load_from_file("../../CMakeLists.txt") | split("project(anole VERSION ") | last }}
  version: ${{ project | split(" ") | first }}

package:
  name: anole
  version: ${{ version }}

source:
  path: ../..

build:
  script:
    env:
      ANOLE_STARPU_TARBALL: ${{ env.get("ANOLE_STARPU_TARBALL", default="") }}
    content:
      # StarPU is built there, outside the folders to which conda confines CMake's search.
      - export XDG_CACHE_HOME=$SRC_DIR/cache
      - cmake --preset release $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DBLA_VENDOR=OpenBLAS
          -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$CXXFLAGS -DNDEBUG" -DCMAKE_Fortran_COMPILER=NOTFOUND
          -DANOLE_MPI=ON -DANOLE_CUDA=OFF -DANOLE_OPENCL=OFF -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=BOTH
      - cmake --build --preset release --parallel "$CPU_COUNT"
      - cmake --install build-release --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - cmake
    - curl
    - make
    - ninja
    - patch
    - patchelf
    - pkg-config
  host:
    - cli11
    - fmt
    - libhwloc
    - libxml2-devel # which the pkg-config file of hwloc names
    - nlohmann_json
    - openblas
    - openmpi
  run:
    - openblas # for its headers, which Anole's include

tests:
  - script:
      - anole run -o zgemm -n 300 --check
      - anole run -o zpotrf -n 300 --check

about:
  summary: Dense linear algebra by tiles, on cores, GPUs and MPI ranks
  license_file: notices/
