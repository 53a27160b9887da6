#!/usr/bin/env bash
# conda.sh SOURCE: the recipe builds, and its package serves programs in a new environment.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
command -v micromamba >/dev/null || exit 77
cd "$scratch"

micromamba create -q -y -p ./tools -c conda-forge rattler-build
tools/bin/rattler-build build --experimental --recipe "$1/packaging/conda" --output-dir channel \
  --channel conda-forge --log-style plain
rm -rf channel/bld
micromamba create -q -y -p ./user -c "$PWD/channel" -c conda-forge anole gxx_linux-64 cmake make

user() { micromamba run -p "$scratch/user" "$@"; }
user cmake -S "$1/testing/packaging/consumer" -B consumer -DEXAMPLES="$1/examples" >/dev/null
user cmake --build consumer >/dev/null
user mpirun -np 2 consumer/in_c 300 64
user mpirun -np 2 consumer/in_cxx
