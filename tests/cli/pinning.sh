#!/usr/bin/env bash
# Where threads really run, under the settings that a cluster may have made.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# team [COMMAND...] -- [OPTION...]: prints THREADS:CPUS of a timed run under the command.
team() {
    local wrapper=()
    while [[ $1 != -- ]]; do
        wrapper+=("$1")
        shift
    done
    exits 0 "${wrapper[@]}" "$ridgebench" run binary/add/12 "${briefly[@]}" -o r.csv "${@:2}"
    cells r.csv threads cpus
}

exits 0 "$ridgebench" machine --ceilings off --backend builtin
has out "usable_cores"
cpus=$(sed -n 's/.*on CPUs //p' out | tail -n 1)
read -r -a list <<<"$cpus"
count=${#list[@]} first=${list[0]} last=${list[-1]}

same "$(team --)" "$count:$cpus"
for setting in OMP_PROC_BIND=true OMP_PROC_BIND=spread OMP_PLACES=cores OMP_DYNAMIC=true \
    OMP_WAIT_POLICY=active; do
    same "$(team env "$setting" --)" "$count:$cpus"
done
same "$(team env "OMP_PLACES={$last}" --)" "1:$last"
same "$(team env OMP_THREAD_LIMIT=1 --)" "1:$first"
same "$(team env OMP_NUM_THREADS=1 --)" "1:$first"
same "$(team env OMP_NUM_THREADS=1 -- --threads all)" "$count:$cpus"
same "$(team taskset -c "$last" --)" "1:$last"
same "$(team env OMP_PROC_BIND=true taskset -c "$last" --)" "1:$last"
same "$(team -- --pin "$last" --numa interleave --huge-pages off)" "1:$last"

# The sides of a gate have all the CPUs too. The budget ends it before any timing.
exits 2 env OMP_PROC_BIND=true "$ridgebench" gate --base "$ridgebench" --new "$ridgebench" \
    binary/add/12 --budget 1us
has out " $count thread"

exits 2 taskset -c "$last" "$ridgebench" run binary/add/12 --threads 2
has err "may use only 1 CPU"
exits 2 env OMP_THREAD_LIMIT=1 "$ridgebench" check binary/add/12 --threads 2
has err "OMP_THREAD_LIMIT"

if ((count > 1)); then
    same "$(team -- --pin "$last,$first" --threads 1,2)" "1:$last 2:$last $first"
    # The team's threads end whenever another pool has its turn, and are pinned anew.
    same "$(team -- --backend "$plugins/pooled.so")" "$count:$cpus"
    exits 2 taskset -c "$last" "$ridgebench" run binary/add/12 --pin "$first"
    has err "may use only $last"
fi

# A made-up machine can be described, but binding to it does nothing, so it cannot be timed.
export HWLOC_SYNTHETIC="pack:2 core:4 pu:2"
exits 0 "$ridgebench" machine --threads 4 --pin spread --backend builtin
has out "4 threads, on CPUs 0 8 2 10"
exits 2 "$ridgebench" run binary/add/12
has err "HWLOC_SYNTHETIC"
