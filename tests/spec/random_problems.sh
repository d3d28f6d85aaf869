#!/bin/sh
# Usage: random_problems.sh RIDGEBENCH OPTION... Checks the problems that `random OPTION...` draws.
set -eu
ridgebench=$1
shift
threads=1,2
if [ "$(nproc)" -lt 2 ]; then
    threads=1
fi
"$ridgebench" random "$@" | "$ridgebench" check - --isa all --threads "$threads" --quiet
