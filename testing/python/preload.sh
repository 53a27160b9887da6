#!/usr/bin/env bash
# The linear algebra tests of NumPy or SciPy, from PyPI, with every call served that can be.
#
#   preload.sh PYTHON numpy|scipy [pytest's options]
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
python=$1 package=$2
case $package in
  numpy)
    modules=(numpy.linalg.tests.test_{linalg,regression} numpy._core.tests.test_multiarray::TestMatmul)
    served=(gemm syrk potrf getrf gesv geqrf orgqr syevd gesdd gelsd)
    ;;
  scipy)
    modules=(scipy.linalg.tests.test_{basic,blas,lapack,decomp{,_cholesky,_lu,_polar}})
    served=(gemm symm syrk syr2k trmm trsm potrf potrs potri trtri trtrs getrf getrs gesv getri geqrf
      orgqr ormqr geqp3 gels gelsd syev syevd syevr syevx sygst sygv sygvd sygvx gesvd gesdd)
    ;;
  *) fail "there is no package $package" ;;
esac
cd "$scratch"
export ANOLE_DROPIN_MIN=0
anole exec -- "$python" -B -m pytest -q -p no:cacheprovider -W ignore --pyargs "${modules[@]}" "${@:3}" 2>table ||
  fail "$(cat table)"
cat table
for routine in "${served[@]}"; do
  grep -Eq "^d$routine +[1-9]" table || fail "d$routine was not served"
done
