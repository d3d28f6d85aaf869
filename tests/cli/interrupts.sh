#!/usr/bin/env bash
# A run that is cut off keeps its rows, is marked unfinished, and can be completed.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

set -m # so that a background job has a process group of its own, and does not ignore SIGINT
job=(run binary/add/12 "${three[@]}" --backend "builtin,$moody" --threads 1 "${briefly[@]}" -o r.csv)

has_ended() {
    ! grep -qsE '^State:\s+[^Z]' "/proc/$1/status"
}

# cut_off SIGNAL TARGET STATUS: TARGET is - for the whole process group, as Ctrl-C does.
cut_off() {
    rm -f r.csv err
    MOOD=hang "$ridgebench" "${job[@]}" >out 2>err &
    local command=$! status=0 worker
    await grep -qs hanging err
    worker=$(grep -ls "^PPid:.$command\$" /proc/[0-9]*/status | cut -d/ -f3) || true
    [[ $worker ]] || die "no worker"
    kill -s "$1" -- "$2$command"
    wait "$command" || status=$?
    same "$status" "$3"
    await has_ended "$worker"
    same "$(cells r.csv status)" "pass pass pass pass"
    has r.meta.yaml "finished: false"
}

completes() {
    head -n 5 r.csv >before
    exits 0 "$ridgebench" "${job[@]}" --resume
    head -n 5 r.csv | cmp - before
    same "$(cells r.csv shape backend | tr -d 'a-z:')" "$1"
    has out "8 pass"
    has r.meta.yaml "finished: true"
}
whole=$("$ridgebench" "${job[@]}" --quiet && cells r.csv shape backend | tr -d 'a-z:')

cut_off INT - 130
has err "--resume"
completes "$whole"

cut_off TERM "" 130
exits 2 "$ridgebench" "${job[@]}" --resume --seed 5
has err "its seed was '0'"
completes "$whole"

cut_off KILL "" 137
printf '1,0.1.0,half a ro' >>r.csv
completes "$whole"

# Nothing is left to do, and an earlier failure still counts.
completes "$whole"
exits 1 env MOOD=abort "$ridgebench" "${job[@]}"
exits 1 "$ridgebench" "${job[@]}" --resume
