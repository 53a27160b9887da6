#!/usr/bin/env bash
# Runs one of netlib's testers, as Debian installs them, over a drop-in library.
#
#   netlib.sh TESTERS LIBRARIES SUITE PRECISION [brief|once|coarse]
#
# By default it has netlib's whole input for the routines that we define. `once` is for llt: one
# case on each of two grids, with refinement. `coarse` is for a GPU, where small tasks are slow.
# It has every size and type of matrix, in larger tiles, and only the first of LAPACK's block sizes,
# which our routines ignore.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
testers=$1 libraries=$2 suite=$3 x=$4 extent=${5:-whole}
parallel=$testers/scalapack/openmpi-tests
[[ $x == [cz] ]] && he=he un=un || he=sy un=or
products=(gemm symm "${he}mm" syrk "${he}rk" syr2k "${he}r2k" trmm trsm)
cd "$scratch"
: >input
export OPENBLAS_NUM_THREADS=1 STARPU_NCPU=${STARPU_NCPU:-1}

# `passed` matches what each clean run prints so many times, and `served` are our routines in it.
library=scalapack tile=4 passed='^ +0 tests completed and failed' times=1
case $suite in
  blat3)
    library=lapack program=$testers/blas/xblat3$x served=("${products[@]}")
    sed "1s/^'[^']*'/'summary'/" "$testers/blas/${x}blat3.in" >input
    passed='PASSED THE' times=$((2 * $(grep -c 'PUT F FOR NO TEST' input)))
    ;;
  cblat3)
    library=lapack program=$testers/blas/x${x}cblat3 served=("${products[@]}")
    # Only netlib's own CBLAS reports errors as the tester expects.
    export LD_LIBRARY_PATH=$testers/blas${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    cp "$testers/blas/${x}in3" input
    [[ $extent != brief ]] || sed -i '8s/^[0-9]*/2/; 9s/^[0-9 ]*/2 9 /' input
    passed='PASSED THE' times=$((3 * $(grep -c 'PUT F FOR NO TEST' input)))
    ;;
  lintst) paths='GE|PO|TR' times=10 passed='passed the' served=(potrf potrs posv potri getrf getrs gesv getri trtri trtrs) ;;&
  qrtst) paths='QR|QP|LS' times=3 passed='passed the threshold' served=(geqrf "${un}gqr" "${un}mqr" geqp3 gels gelsd) ;;&
  lintst | qrtst)
    library=lapack program=$testers/lapack/xlintst$x tile=8
    sed -E "17,\${/^.($paths) /!d}" "$testers/lapack/${x}test.in" >input
    [[ $extent != coarse ]] || sed -i '8s/^5/1/' input
    [[ $extent != brief ]] || { tile=16 && sed -i '6s/^3/1/; 7s/^1 2 15/2/' input; }
    [[ $extent/$suite != brief/qrtst ]] || { tile=4 && sed -i '2s/^7/3/; 4s/^7/3/; 8s/^5/1/; 3s/^[0-9 ]*/1 3 10 /; 5s/^[0-9 ]*/1 3 10 /' input; }
    ;;
  eigtst | gentst | svdtst) library=lapack program=$testers/lapack/xeigtst$x passed='passed the' ;;&
  eigtst)
    served=("${he}ev" "${he}evd" "${he}evr" "${he}evx") times=11
    cp "$testers/lapack/sep.in" input
    [[ $extent == whole ]] || { times=3 && sed -i '4s/^5/1/' input; }
    [[ $extent != brief ]] || sed -i '2s/^6/2/; 3s/^[0-9 ]*/1 9 /' input
    ;;
  gentst)
    served=("${he}gv" "${he}gvd" "${he}gvx") times=3
    cp "$testers/lapack/${x}sg.in" input
    [[ $extent == whole ]] || { times=1 && sed -i '4s/^3/1/' input; }
    [[ $extent != brief ]] || sed -i '2s/^7/1/; 3s/^[0-9 ]*/5 /' input
    ;;
  svdtst)
    served=(gesvd gesdd) times=2 passed='passed the threshold' tile=8
    sed '5s/^5/1/' "$testers/lapack/svd.in" >input # the other block sizes are not ours
    [[ $extent != brief ]] || { tile=4 && sed -i '2s/^19/2/; 3s/^[0-9 ]*/7 3 /; 4s/^[0-9 ]*/5 6 /' input; }
    ;;
  pb3tst)
    program=$parallel/PBLAS/${x}pb3tst served=("${products[@]}")
    cp "$parallel/PBLAS/P${x^}BLAS3TST.dat" .
    passed='^ +\| +P\w+ +16 +16 +0 +0' times=$(grep -c 'put F for no test' ./*.dat)
    ;;
  llt) served=(potrf potrs) ;;&
  lu) served=(getrf getrs) ;;&
  inv) served=(getrf getri potrf potri trtri) ;;&
  qr) served=(geqrf) ;;&
  ls) served=(gels) ;;&
  sep) served=("${he}evd" "${he}evx") ;;&
  gsep) served=("${he}gvx") ;;&
  sepr) served=("${he}evr") ;;&
  svd) served=(gesvd) passed=Passed times=18 ;;&
  llt | lu | inv | qr | ls | sep | gsep | sepr | svd)
    program=$parallel/x$x${suite/sepr/${he}evr}
    cp "$parallel"/*.dat .
    sed -i 's/^500\b/50/' SEPR.dat # too large for tiles of 4
    # Condition estimates and refinement solve thousands of systems of one column.
    [[ $extent != once ]] || sed -i '6,12s/^[34]\t/1\t/; 14s/^4/2/' LLT.dat
    [[ $extent != brief ]] || sed -i '/Cond\. Est\./s/^T/F/' LLT.dat LU.dat
    ;;
  *) fail "there is no suite $suite" ;;
esac
[[ $extent != coarse || $suite == *3* ]] || tile=$((3 * tile))

# run NAME VARIABLES...: leaves the report in NAME, and stderr in NAME.log.
run() {
  local launcher=()
  [[ $library == lapack ]] || launcher=("$MPIRUN" --stdin none -np 4)
  "${launcher[@]}" env "${@:2}" "$program" <input >"$1" 2>"$1.log" ||
    fail "$program ended with $?: $(tail -n 20 "$1" "$1.log")"
  [[ ! -f summary ]] || cat summary >>"$1"
}

run ours LD_PRELOAD="$libraries/libanole_$library.so" ANOLE_DROPIN_MIN=0 ANOLE_VERBOSE=1 \
  CHAMELEON_TILE_SIZE="${CHAMELEON_TILE_SIZE-$tile}"
grep -E 'CALLS\)|tests run|tests completed|^ +\| +P' ours || true
grep -E '^\w+ served' ours.log | sort -k 1,1 -k 3,3nr | sort -u -k 1,1
grep -E 'is forwarded|are forwarded|failed, and' ours.log && fail "a call went wrong"
for routine in "${served[@]}"; do
  grep -Eq "^p?$x$routine served [1-9]" ours.log || fail "$x$routine was not served"
done

failures() {
  grep -E 'FAIL|not detected|failed the tests|\*\*\*.*(ERROR|SUSPECT)|test\( *[0-9]+\) *=| [1-9][0-9]* .*failed' "$1" |
    grep -v 'TOTAL TESTS' || true
}
if [[ -n $(failures ours) ]] || (($(grep -Ec "$passed" ours) != times)); then
  # The stock libraries are not spotless either. The cases count, not their figures.
  run stock
  cases() { failures "$1" | sed -E 's/[0-9]*\.[0-9]+(E[-+][0-9]+)?//g' | tr -s ' ' | sort; }
  [[ -n $(failures ours) ]] || fail "the run is incomplete: $(tail -n 20 ours)"
  ours_alone=$(comm -23 <(cases ours) <(cases stock))
  [[ -z $ours_alone ]] || fail "the stock libraries pass these: $ours_alone"
fi
