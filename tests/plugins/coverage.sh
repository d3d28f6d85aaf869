#!/usr/bin/env bash
# usage: coverage.sh RIDGEBENCH BACKEND SUITE
# In every way that it has, the backend must get each problem named does/... right, and must skip
# each one named skips/... with a reason.
set -euo pipefail
ridgebench=$1 backend=$2 suite=$3

# rows FAMILY OPTION...: that family's rows of the CSV.
rows() {
    "$ridgebench" check "$suite" --filter "^$1/" --backend "$backend" -o - --quiet "${@:2}" |
        tail -n +2
}

done_rows=$(rows 'does' --impl all --threads 1 && rows 'does' --shard 1/4 --threads all)
if grep -vE ',(pass|relaxed),' <<<"$done_rows"; then
    echo "those should have run"
    exit 1
fi
# When all is skipped, the status says that nothing ran.
skipped_rows=$(rows skips --threads 1 2>/dev/null) || (($? == 2))
if grep -vE ',skip,[^,]' <<<"$skipped_rows"; then
    echo "those should have been skipped, with a reason"
    exit 1
fi
