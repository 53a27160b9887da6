#!/usr/bin/env bash
# subproject.sh SOURCE STARPU_LIBRARIES: under a project that has no build type, Anole is optimized.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

cat >"$scratch/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.22)
project(parent C CXX)
add_subdirectory("$1" anole)
add_executable(own "$1/examples/04_solve.cpp")
END
configure() {
  PKG_CONFIG_PATH=$2/pkgconfig:${PKG_CONFIG_PATH:-} cmake -S "$scratch" -B "$scratch/build" \
    -DANOLE_{BUILD_STARPU,MPI,CUDA,OPENCL}=OFF -DCMAKE_Fortran_COMPILER=NOTFOUND \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_BUILD_TYPE="$1" >/dev/null
}
optimized() { grep -q -- "\"command\":.* -O2 .*/$1\.dir/" "$scratch/build/compile_commands.json"; }

unset CXXFLAGS
configure '' "$2"
optimized anole_coreblas || fail "Anole is not optimized"
optimized own && fail "the parent's own options have changed"
configure Debug "$2"
! optimized anole_coreblas || fail "the parent's build type is ignored"
