#!/usr/bin/env bash
# separate_units.sh SOURCE STARPU_PREFIX: everything also builds with each file compiled by itself.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

PKG_CONFIG_PATH=$2/lib/pkgconfig:${PKG_CONFIG_PATH:-} cmake -S "$1" -B "$scratch" -G Ninja \
  -DCMAKE_UNITY_BUILD=OFF -DCMAKE_BUILD_TYPE=None -DANOLE_{TESTS,WERROR}=ON -DANOLE_BUILD_STARPU=OFF \
  -DCMAKE_CUDA_ARCHITECTURES=90 >/dev/null
cmake --build "$scratch" --parallel "$(nproc)"
expect 0 SUCCESS "$scratch/bin/anole" run -o zposv -n 50 -b 16 -c
