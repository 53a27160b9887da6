#!/usr/bin/env bash
# traffic.sh VIRTUAL_GPUS ORDER [TILE]: four GPUs in one rank copy about as much between them as four
# ranks would, and each holds about its share. The shares leave out each GPU's fixed workspaces,
# unless the order is 32768 or more.
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
tool=$1 n=$2 tile=${3:-2048}
export ANOLE_MATH=native # or operands in int8 would take the memory that is free

# between, in, out, and then each GPU's peak
measure() {
  LD_PRELOAD=$tool VIRTUAL_GPUS=4 VIRTUAL_GPUS_REPORT=1 anole run -w -F 1 -b "$tile" "$@" 2>&1 |
    sed -En 's/^virtual GPUs: bytes between (.*) in (.*) out (.*); peaks (.*); .*/\1 \2 \3 \4/p'
}

read -r _ _ _ fixed _ < <(measure -o dgemm -n 8) # after which the buses have been timed
((n < 32768)) || fixed=0
status=0
for case in 'dgemm 3' 'dpotrf 0.5 --uplo Lower' 'dgetrf 1'; do
  read -ra words <<<"$case"
  options=(-o "${words[0]}" -n "$n" "${words[@]:2}")
  planned=$(anole plan -N 4 -P 2 -g 1 -b "$tile" --grids none "${options[@]}" |
    awk -F';' 'NR == 1 { for (k = 1; k <= NF; ++k) if ($k == "sent") sent = k } END { print $sent }')
  measure "${options[@]}" | awk -v name="${words[0]}" -v matrices="${words[1]}" -v n="$n" \
    -v planned="$planned" -v fixed="$fixed" '{
      for (k = 4; k <= NF; ++k) if ($k > peak) peak = $k
      traffic = ($1 + $2 + $3) / planned
      shares = (peak - fixed) / (matrices * n * n * 8 / 4)
      printf "%s: %.2f GB between GPUs, %.2f to and from the host, %.3f of the plan; peak %.2f GB, %.2f shares\n",
        name, $1 / 1e9, ($2 + $3) / 1e9, traffic, peak / 1e9, shares
    } END { exit !(NR == 1 && traffic <= 1.33 && shares <= 2.2) }' || status=1
done
((status == 0)) || fail "too much traffic, or too much memory"
