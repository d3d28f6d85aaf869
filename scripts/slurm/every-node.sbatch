#!/usr/bin/env bash
#SBATCH --job-name=ridgebench
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#
# Runs the whole of a suite on every node, to find those that are slower than their fellows:
#     sbatch --nodes=16 scripts/slurm/every-node.sbatch SUITE... [OPTION]...
#
# RIDGEBENCH  the program (default: the one on the PATH, or else build/ridgebench)
# RESULTS     the folder for HOST.csv (default: results/JOB_ID)
set -euo pipefail

results=${RESULTS:-results/${SLURM_JOB_ID:?submit this with sbatch --nodes=N}}
mkdir -p "$results"

# ridgebench pins its own threads, so each copy gets its whole node. One node's failure must not end
# the others, nor may Slurm give up on the slow ones.
unset OMP_NUM_THREADS
exec srun --cpu-bind=none --kill-on-bad-exit=0 --wait=0 --label \
    "${RIDGEBENCH:-$(command -v ridgebench || echo build/ridgebench)}" run --resume --quiet \
    -o "$results/%h.csv" "$@"
