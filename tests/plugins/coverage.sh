#!/usr/bin/env bash
# usage: coverage.sh RIDGEBENCH BACKEND SUITE
# In every way that it has, the backend must get each problem named does/... right, and must skip
# each one named skips/... with a reason.
set -euo pipefail
ridgebench=$1 backend=$2 suite=$3

# rows FAMILY: the CSV without its header.
rows() {
    "$ridgebench" check "$suite" --backend "$backend" --impl all --threads 1,all -o - --quiet |
        grep ",$1/"
}

done_rows=$(rows 'does') || {
    grep -E ',(fail|crash),' <<<"$done_rows"
    exit 1
}
if grep -vE ',(pass|relaxed),' <<<"$done_rows"; then
    echo "those should have run"
    exit 1
fi
skipped_rows=$(rows skips)
if grep -vE ',skip,[^,]' <<<"$skipped_rows"; then
    echo "those should have been skipped, with a reason"
    exit 1
fi
