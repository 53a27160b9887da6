#!/usr/bin/env bash
# Runs the demo's calls and the doctor under srun, on a Slurm of one node that lives in a network
# namespace of its own. It needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
if [[ -z ${IN_NAMESPACE:-} ]]; then
  ((EUID == 0)) && type slurmctld slurmd srun munged >/dev/null && unshare --net true || exit 77
  IN_NAMESPACE=1 exec unshare --net --uts "$0"
fi
# shellcheck source=testing/common.sh
source "$(dirname "$0")/../common.sh"
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT
hostname localhost
ip link set lo up
ip address add 10.0.0.1/32 dev lo # or no name resolves
chmod 755 "$scratch"

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch
SlurmdSpoolDir=$scratch
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 >"$scratch/cgroup.conf"

mungekey --keyfile "$scratch/key"
start() {
  "$@" >>"$scratch/daemons" 2>&1 &
  daemons+=("$!")
}
start munged --foreground --force --key-file "$scratch/key" --socket "$scratch/munge" \
  --pid-file "$scratch/munged.pid" --seed-file "$scratch/seed"
sleep 1
start slurmctld -D
start slurmd -D
for _ in {1..30}; do
  [[ $(sinfo -h -o %T 2>/dev/null) != idle ]] || break
  sleep 1
done
[[ $(sinfo -h -o %T) == idle ]] || fail "Slurm does not start: $(cat "$scratch/daemons")"

launch=(timeout 120 srun --mpi=pmix --ntasks=2 --cpus-per-task=$(($(nproc) / 2)) anole)
expect 0 SUCCESS "${launch[@]}" run -o zgemm -n 2000 --check
expect 0 SUCCESS "${launch[@]}" run -o zpotrf -n 3000 --check
expect 0 'Nothing to change' "${launch[@]}" doctor -g 0
cat "$scratch/output"
