#!/usr/bin/env bash
# usage: benchdnn.sh RIDGEBENCH BENCHDNN_INPUTS
# oneDNN must pass its own CI inputs here, or skip them by name.
set -euo pipefail
if [[ ! -d $2 ]]; then
    echo "skipped: benchdnn's inputs are not in $2"
    exit 77
fi
for driver in pool binary prelu; do
    "$1" "--$driver" --backend=onednn --threads=1 --batch="$2/$driver/test_${driver}_ci" |
        grep -E ':FAILED|^tests:[0-9]+ passed:[1-9]'
done
