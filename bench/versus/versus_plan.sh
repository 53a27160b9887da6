#!/usr/bin/env bash
# Sets the times that `anole plan` predicts beside those of real runs over rate-limited links. The
# plan gets the figures that `anole doctor` measures. Each host has one rank with one worker.
#
#   versus_plan.sh BUILD ORDER HOSTS:RATE...      such as: build 3000 2:200mbit 4:50mbit
set -euo pipefail
PATH=$(realpath "$1/bin"):$PATH
n=$2
on_hosts=$(dirname "$0")/../../tools/on-hosts
workers=(-t 1 -g 0)

# The named columns of the lines after the first.
columns() {
  awk -F';' -v names="$*" 'NR == 1 { for (k = 1; k <= NF; ++k) place[$k] = k; next }
    { count = split(names, name, " "); for (k = 1; k <= count; ++k) printf "%s%s", $place[name[k]], k < count ? " " : "\n" }'
}

printf '%-7s %5s %9s %7s %11s %10s %6s  %s\n' routine hosts link n 'predicted s' 'measured s' ratio bottleneck
for machine in "${@:3}"; do
  count=${machine%:*} rate=${machine#*:} hosts=()
  for ((k = 0; k < count; ++k)); do hosts+=("1:$rate:$((k % $(nproc)))"); done
  read -ra figures < <("$on_hosts" "${hosts[@]}" -- anole doctor "${workers[@]}" 2>/dev/null |
    sed -n 's/^  anole plan \(.*\) -o .*/\1/p')
  for routine in dgemm dpotrf; do
    problem=(-o "$routine" -n "$n" -b 384 -P $((count / 2)))
    read -r predicted bottleneck < <(anole plan "${figures[@]}" "${problem[@]}" --grids none | columns time bottleneck)
    # A check brings the matrices to rank 0, so it has links without a limit.
    "$on_hosts" "${hosts[@]/:$rate/:}" -- anole run "${workers[@]}" "${problem[@]}" -w -c >/dev/null 2>&1
    runs=$("$on_hosts" "${hosts[@]}" -- anole run "${workers[@]}" "${problem[@]}" -w -l 3 2>/dev/null | columns time)
    measured=$(sort -g <<<"$runs" | sed -n 2p)
    printf '%-7s %5d %9s %7d %11.3f %10.3f %6.2f  %s\n' "$routine" "$count" "$rate" "$n" "$predicted" \
      "$measured" "$(awk "BEGIN { print $predicted / $measured }")" "$bottleneck"
  done
done
