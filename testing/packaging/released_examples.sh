#!/usr/bin/env bash
# released_examples.sh PREFIX: the examples of each release, unchanged, build and run against it.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
export PKG_CONFIG_PATH=$1/lib/pkgconfig

for example in "$(dirname "$0")"/examples-*/*; do
  case $example in
    */queues.c) compiler=(cc) package=anole_magma ;;
    *.c) compiler=(cc) package=chameleon ;;
    *.cpp) compiler=("${CXX:-c++}" -std=c++20) package=anole ;;
    *.f90) compiler=(gfortran -J "$scratch") package=chameleon ;;
  esac
  # A build may lack CUDA, or a Fortran compiler.
  pkg-config --exists "$package" || [[ $package != anole_magma ]] || continue
  [[ $example != *.f90 || -e $1/include/chameleon.mod ]] || continue
  read -ra flags < <(pkg-config --cflags --libs "$package")
  "${compiler[@]}" "$example" "${flags[@]}" -lm -o "$scratch/example"
  if [[ $package == anole_magma ]]; then
    expect 1 'there is no GPU' env CUDA_VISIBLE_DEVICES=-1 "$scratch/example"
  else
    on "$([[ -n ${MPIRUN:-} ]] && echo 2 || echo 1)" "$scratch/example" || fail "$example"
  fi
done
