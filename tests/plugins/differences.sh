#!/usr/bin/env bash
# usage: differences.sh RIDGEBENCH
# The checker must find the differences that oneDNN's x86 kernels are known to have.
set -euo pipefail
ridgebench=$1
if ! grep -qw avx2 /proc/cpuinfo; then
    echo "skipped: those kernels need AVX2"
    exit 77
fi

# has STATUS ID OPTION...
has() {
    local rows
    rows=$("$ridgebench" check "${@:2}" --backend onednn --threads 1 -o - --quiet 2>/dev/null) || true
    [[ $rows == *",$1,"* ]] || {
        echo "expected $1 of ${*:2}, and got: $rows"
        exit 1
    }
}

for id in binary/ge/2x19x9x10 prelu/2x19x9x10/shape1=same; do
    has pass "$id" --strict
    has fail "$id" --data edge --strict
    has relaxed "$id" --data edge
done

# No relaxation covers a sum that wraps.
has fail pool/avg/2x19x9x10/kernel=3/dtype=s32/layout=nhwc --data edge
