#!/usr/bin/env bash
# Every routine of the C interface, in every precision and variant, at its three levels. Precisions
# and levels take turns, two levels for a routine, unless the argument is `all`.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"

any_rows=(-n 11 -k 9 -r 3 -A 15 -B 16 -C 17 -c -w --side 0:1 --diag 0:1 --uplo 0:1
  --transA 0:2 --transB 0:2 --norm 0:6)
variants=(-m 13 -b 4 "${any_rows[@]}")
levels=("--api 1 -b 4" "-F 1 -b 4" "-s -b 4" "--api 1") # the last runs on the calling thread

check() { # routine, then more options
  local trans=0:2 rows=13
  [[ $1 != [cz]syr*k ]] || trans=NoTrans,Trans
  [[ $1 != [cz]her*k ]] || trans=NoTrans,ConjTrans
  [[ $1 != [cz]unm?? && $1 != [cz]gels ]] || trans=NoTrans,ConjTrans
  [[ $1 != ?gelqs && $1 != ???glq ]] || rows=10
  [[ $1 != ?gels ]] || rows=10,11,13
  echo "-o $1 -m $rows --trans $trans ${*:2}"
}

anole run -o help 2>"$scratch/routines" && fail "help is not a routine"
turn=0
while read -r name precisions; do
  for ((k = 0; k < ${#precisions}; ++k)); do
    for level in "${!levels[@]}"; do
      [[ ${1:-} == all ]] || (((level + turn / 2) % ${#precisions} == k && (level + turn) % 2)) || continue
      check "${precisions:k:1}$name" "${levels[level]}"
    done
  done
  ((++turn))
done < <(tail -n +2 "$scratch/routines") >"$scratch/runs"
(($(wc -l <"$scratch/runs") >= 120)) || fail "too few routines"

# Alone, each process takes a moment to start MPI.
in_parallel 12 timeout 100 anole run "${any_rows[@]}" <"$scratch/runs" >"$scratch/lines"
(($(grep -c 'SUCCESS$' "$scratch/lines") > $(wc -l <"$scratch/runs"))) || fail "too few runs"

for routine in zposv dgesvd dsytrf_aa; do
  expect 0 ';3;1\.0+e\+06.*SUCCESS$' anole run -o $routine -n 30 -b 8 -c -w --mode 3 --cond 1e6
done
expect 0 ';4;1\.0+e\+06;.*;[0-9.]+e-0[78];SUCCESS$' anole run -o dpocon -n 30 -c -w --cond 1e6 --mode 4

[[ -n ${MPIRUN:-} ]] || exit 0
expect 0 SUCCESS on 4 anole run -o zgemm -P 2 -S "${variants[@]}"
expect 0 SUCCESS on 3 anole run -o cposv -P 3 --api 1 "${variants[@]}"
expect 0 SUCCESS on 2 env CHAMELEON_TRANSLATION_MODE=out anole run -o dtrsm --api 1 "${variants[@]}"
expect 0 'copied to a 1 x 2 grid' on 2 env ANOLE_VERBOSE=1 anole run -o zgemm --api 1 -n 1200 -g 0 -c -w
expect 0 'gemm keeps A' on 2 env ANOLE_VERBOSE=1 anole run -o dgemm -m 90 -k 90 -n 4 -b 16 -c
expect 0 'gemm keeps B' on 2 env ANOLE_VERBOSE=1 anole run -o dgemm -m 4 -k 90 -n 90 -b 16 -c
expect 0 'gemm keeps C' on 2 env ANOLE_VERBOSE=1 anole run -o dgemm -m 90 -k 90 -n 90 -b 16 -c
expect 0 'hemm keeps A' on 2 env ANOLE_VERBOSE=1 anole run -o zhemm -m 90 -n 4 -b 16 -c
expect 0 'symm keeps A' on 2 env ANOLE_VERBOSE=1 anole run -o dsymm --side Right -m 4 -n 90 -b 16 -c
expect 0 'symm keeps C' on 2 env ANOLE_VERBOSE=1 anole run -o dsymm -m 90 -n 90 -b 16 -c
expect 0 'symm keeps A' on 2 env ANOLE_VERBOSE=1 CHAMELEON_GEMM_ALGO=summa_a anole run -o dsymm -n 90 -b 16 -c
for routine in zhemm ztrmm zpoinv zpocon zprint; do
  expect 0 SUCCESS on 2 env CHAMELEON_TRANSLATION_MODE=out anole run -o $routine --api 1 "${variants[@]}"
done
