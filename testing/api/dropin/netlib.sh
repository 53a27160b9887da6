#!/usr/bin/env bash
# Runs one of netlib's testers, as Debian installs them, over a drop-in library.
#
#   netlib.sh TESTERS LIBRARIES blat3|lintst|eigtst|pb3tst|llt|lu|inv|sep PRECISION [brief|once]
#
# By default it has netlib's whole input for the routines that we define. `once` is for llt: one
# case on each of two grids, with refinement.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../../common.sh"
testers=$1 libraries=$2 suite=$3 x=$4 brief=${5:-}
parallel=$testers/scalapack/openmpi-tests
[[ $x == [cz] ]] && he=he || he=sy
cd "$scratch"
: >input
export OPENBLAS_NUM_THREADS=1 STARPU_NCPU=${STARPU_NCPU:-1}

# `passed` matches what each clean run prints so many times, and `served` are our routines in it.
library=scalapack tile=4 passed='^ +0 tests completed and failed' times=1
case $suite in
  blat3)
    library=lapack program=$testers/blas/xblat3$x served=(gemm symm "${he}mm" syrk "${he}rk" trmm trsm)
    sed "1s/^'[^']*'/'summary'/" "$testers/blas/${x}blat3.in" >input
    passed='PASSED THE' times=$((2 * $(grep -c 'PUT F FOR NO TEST' input)))
    ;;
  lintst)
    library=lapack program=$testers/lapack/xlintst$x served=(potrf potrs posv potri getrf getrs gesv)
    sed -E '17,${/^.(GE|PO) /!d}' "$testers/lapack/${x}test.in" >input
    tile=8 passed='passed the' times=8
    [[ -z $brief ]] || { tile=16 && sed -i '6s/^3/1/; 7s/^1 2 15/2/' input; }
    ;;
  eigtst)
    library=lapack program=$testers/lapack/xeigtst$x served=("${he}evd")
    cp "$testers/lapack/sep.in" input
    passed='passed the' times=11
    [[ -z $brief ]] || { times=3 && sed -i '2s/^6/2/; 3s/^[0-9 ]*/1 9 /; 4s/^5/1/' input; }
    ;;
  pb3tst)
    program=$parallel/PBLAS/${x}pb3tst served=(gemm symm "${he}mm" syrk "${he}rk" trmm trsm)
    cp "$parallel/PBLAS/P${x^}BLAS3TST.dat" .
    passed='^ +\| +P\w+ +16 +16 +0 +0' times=$(grep -c 'put F for no test' ./*.dat)
    ;;
  llt) served=(potrf potrs) ;;&
  lu) served=(getrf getrs) ;;&
  inv) served=(getrf potrf potri) ;;&
  sep) served=("${he}evd") ;;&
  llt | lu | inv | sep)
    program=$parallel/x$x$suite
    cp "$parallel/${suite^^}.dat" .
    # Condition estimates and refinement solve thousands of systems of one column.
    [[ $brief != once ]] || sed -i '6,12s/^[34]\t/1\t/; 14s/^4/2/' LLT.dat
    [[ $brief != brief ]] || sed -i '/Cond\. Est\./s/^T/F/' "${suite^^}.dat"
    ;;
  *) fail "there is no suite $suite" ;;
esac

# run NAME VARIABLES...: leaves the report in NAME, and stderr in NAME.log.
run() {
  local launcher=()
  [[ $library == lapack ]] || launcher=("$MPIRUN" --stdin none -np 4)
  "${launcher[@]}" env "${@:2}" "$program" <input >"$1" 2>"$1.log" ||
    fail "$program ended with $?: $(tail -n 20 "$1" "$1.log")"
  [[ ! -f summary ]] || cat summary >>"$1"
}

run ours LD_PRELOAD="$libraries/libanole_$library.so" ANOLE_DROPIN_MIN=0 ANOLE_VERBOSE=1 \
  CHAMELEON_TILE_SIZE=$tile
grep -E 'CALLS\)|tests run|tests completed|^ +\| +P' ours || true
grep -E '^\w+ served' ours.log | sort -k 1,1 -k 3,3nr | sort -u -k 1,1
grep -E 'is forwarded|are forwarded|failed, and' ours.log && fail "a call went wrong"
for routine in "${served[@]}"; do
  grep -Eq "^p?$x$routine served [1-9]" ours.log || fail "$x$routine was not served"
done

failures() {
  grep -E 'FAIL|\*\*\*.*(ERROR|SUSPECT)|test\( *[0-9]+\) *=| [1-9][0-9]* .*failed' "$1" |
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
