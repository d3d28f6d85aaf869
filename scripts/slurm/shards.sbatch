#!/usr/bin/env bash
#SBATCH --job-name=ridgebench
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --requeue
#
# Splits a suite over a job array, a whole node to each shard:
#     sbatch --array=1-8 scripts/slurm/shards.sbatch SUITE... [OPTION]...
#
# RIDGEBENCH  the program (default: the one on the PATH, or else build/ridgebench)
# RESULTS     the folder for shard-N.csv (default: results/JOB_ID)
# SHARDS      how many there are in all, when only some are submitted again
set -euo pipefail

shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
if [[ -z ${SHARDS:-} ]] &&
    ((SLURM_ARRAY_TASK_MIN > 1 || SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN >= SLURM_ARRAY_TASK_COUNT)); then
    echo "The array is not 1-N. To run only some shards, set SHARDS to their total." >&2
    exit 2
fi
results=${RESULTS:-results/$SLURM_ARRAY_JOB_ID}
mkdir -p "$results"

# A site's default of one thread is meant for other programs. --resume lets a requeued job go on.
unset OMP_NUM_THREADS
exec "${RIDGEBENCH:-$(command -v ridgebench || echo build/ridgebench)}" run --resume \
    --shard "$shard/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" -o "$results/shard-%r.csv" "$@"
