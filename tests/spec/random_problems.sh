#!/bin/sh
# Usage: random_problems.sh RIDGEBENCH OPTION... Checks the problems that `random OPTION...` draws.
set -eu
ridgebench=$1
shift

# A run for each team, since changing the team's size costs more than a small problem does.
for threads in 1 2; do
    if [ "$threads" -le "$(nproc)" ]; then
        "$ridgebench" random "$@" | "$ridgebench" check - --isa all --threads "$threads" --quiet
    fi
done
