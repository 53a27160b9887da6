#!/usr/bin/env bash
# other_blas.sh SOURCE mkl|blis: built by Clang over that BLAS, the z routines pass their tests, and
# the install serves other projects. The BLAS is only unpacked, so the system's stays the default.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
cd "$scratch"

case $2 in
  mkl)
    python3 -m venv mkl
    mkl/bin/pip install --quiet mkl-devel
    ln -s "$PWD"/mkl/lib/libmkl_rt.so.* mkl/lib/libmkl_rt.so
    export MKLROOT=$PWD/mkl
    blas=(-DBLA_VENDOR=Intel10_64_dyn)
    name='Math Kernel Library'
    ;;
  blis)
    apt-get download -qq libblis4-pthread libblis-pthread-dev
    for package in ./*.deb; do dpkg --extract "$package" blis; done
    arch=$(cc -print-multiarch)
    blas=(-DBLA_VENDOR=FLAME "-DLAPACK_LIBRARIES=/usr/lib/$arch/lapack/liblapack.so"
      "-DCMAKE_LIBRARY_PATH=$PWD/blis/usr/lib/$arch/blis-pthread"
      "-DCMAKE_INCLUDE_PATH=$PWD/blis/usr/include/$arch/blis-pthread")
    name=BLIS
    ;;
esac

cmake -S "$1" --preset clang -B build "${blas[@]}" -DANOLE_CUDA=OFF -DCMAKE_BUILD_TYPE=None >/dev/null
cmake --build build --parallel "$(nproc)" --target anole_{program,tests,worker_tests,lapack,scalapack,fortran}
expect 0 "^BLAS: .*$name" build/bin/anole info
# The other tests of the life cycle ask for more threads than there are cores, and BLIS's spin.
ANOLE_TEST_CASES=6 build/bin/anole_tests --gtest_filter='*/3.*-Gpu*:Lifecycle*'
build/bin/anole_tests --gtest_filter='Lifecycle.*Blas*'
BLIS_JC_NT=2 ctest --test-dir build --output-on-failure --tests-regex '^groups$'

cmake --install build --prefix prefix >/dev/null
CXX=clang++ "$1/testing/packaging/released_examples.sh" "$PWD/prefix"
