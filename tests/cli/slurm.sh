#!/usr/bin/env bash
# The batch scripts against a real Slurm of one node. It runs in namespaces of its own, where the
# only network is loopback and every daemon ends with the test.
if [[ ${3:-} != inside ]]; then
    isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)
    if ! "${isolate[@]}" true; then
        echo "Skipped: this test must be root, with the right to make namespaces."
        exit 77
    fi
    exec "${isolate[@]}" bash "$0" "$1" "$2" inside
fi
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

PATH=$PATH:/usr/sbin
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo does not count 127.0.0.1 as having IPv4

chmod 755 .
mkdir state spool
(umask 077 && head -c 128 /dev/urandom >munge.key)
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1
PartitionName=all Nodes=localhost Default=YES
END

munged --foreground --force --key-file=munge.key --socket="$scratch/munge.socket" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/munged.seed" &>munged.log &
daemons=($!)
await test -S munge.socket
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D &>slurmd.log &
daemons+=($!)
trap '(($? == 0)) || tail ./*.log ./*.out; kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT

node_is_idle() {
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}
await node_is_idle

export RIDGEBENCH=$ridgebench OMP_NUM_THREADS=1
echo 'problems: [{op: prelu, shape: 1x1x8x8, channels: {from: 1, to: 12}}]' >suite.yaml
ids=$("$ridgebench" list suite.yaml | sort | xargs)

exits 0 sbatch --wait --parsable --array=1-2 "$source_root/scripts/slurm/shards.sbatch" suite.yaml \
    "${briefly[@]}"
folder=results/$(cat out)
same "$(for shard in 1 2; do
    cells "$folder/shard-$shard.csv" problem && echo
done | xargs -n 1 | sort | xargs)" "$ids"
has "$folder/shard-2.meta.yaml" "finished: true"

exits 0 env RESULTS=nodes sbatch --wait --nodes=1 "$source_root/scripts/slurm/every-node.sbatch" \
    suite.yaml "${briefly[@]}"
same "$(cells nodes/localhost.csv problem | xargs -n 1 | sort | xargs)" "$ids"

# Each copy had the whole node, not the one CPU of a task.
cores=$("$ridgebench" machine --ceilings off --backend builtin | sed -n 's/ *usable_cores *//p')
has nodes/localhost.meta.yaml "usable_cores: $cores"
same "$(cells nodes/localhost.csv threads | xargs -n 1 | sort -u)" \
    "$(cells "$folder/shard-1.csv" threads | xargs -n 1 | sort -u)"
