#!/usr/bin/env bash
# python.sh SOURCE wheel|sdist|git: installed that way into a new environment, the package works
# outside the checkout, beside PyPI's NumPy, SciPy and PyTorch.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
source=$1
cd "$scratch"
python3 -m venv venv
PATH=$scratch/venv/bin:$PATH

# solve PATTERN: also, no library that it has loaded matches the pattern.
solve() {
  python - "$1" <<'END'
import re, sys
import anole, anole.linalg as la, numpy as np

a = np.eye(1100) + np.random.default_rng(0).random((1100, 1100)) / 1100
assert np.allclose(a @ la.solve(a, np.ones(1100)), 1)
assert np.allclose(a @ la.solve(anole.Matrix(a), np.ones(1100)), 1)
strays = set(re.findall(sys.argv[1], open("/proc/self/maps").read()))
assert not strays, strays
END
}

case $2 in
  wheel)
    "$source/tools/wheel"
    wheel=$(printf '%s\n' "$source"/build/dist/*.whl | tail -n 1)
    for notice in StarPU.txt starpu/patches/starpu/01-cuda-13.patch debian/{libgfortran5.txt,GPL-3}; do
      python -m zipfile --list "$wheel" | grep "^anole/notices/$notice " || fail "no $notice"
    done
    ours='/(?:usr|\.cache)/\S*lib(?:anole|starpu|mpi|openblas|lapack|hwloc|fmt|cu)\S*'
    pip install --quiet "$wheel"
    solve "$ours|libcublas"
    mpirun -np 2 python -c 'import anole; assert anole.linalg.det(anole.Matrix.eye(900)) == 1 < anole.size()'
    pip install --quiet "${wheel}[cuda]" torch hypothesis pytest
    solve "$ours"
    python -c 'import torch, anole; assert "/cuda/" in anole._core.__file__'
    ANOLE_TEST_ARRAYS=torch ANOLE_TEST_CASES=20 \
      python -B -m pytest -q -p no:cacheprovider "$source/testing/python/test_linalg.py"
    ;;
  sdist)
    pip install --quiet build
    python -m build --sdist --outdir . "$source"
    pip install --quiet ./*.tar.gz
    solve '/\.cache/\S*libstarpu'
    ;;
  git)
    pip install --quiet "git+file://$source"
    solve '/\.cache/\S*libstarpu'
    ;;
esac
