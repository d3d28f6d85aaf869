#!/usr/bin/env bash
# Loading plug-ins, and what a faulty one costs.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

exits 2 "$ridgebench" check prelu/2x3 --backend "$plugins/future.so"
has err "interface version 999"
echo "not a library" >text.so
exits 2 "$ridgebench" check prelu/2x3 --backend text.so
has err "cannot load"
exits 2 "$ridgebench" check prelu/2x3 --backend nowhere

# Two builds of one plug-in go by their paths, and one that ignores --isa gets one row.
cp "$moody" old.so
cp "$moody" new.so
exits 0 "$ridgebench" check binary/add/12 --backend old.so,new.so --isa all -o r.csv
same "$(cells r.csv backend status)" "./old.so:pass ./new.so:pass"

# A refusal is a skip with its reason, which stays text. A run of nothing but skips is no success.
exits 0 "$ridgebench" check binary/add/12 binary/mul/12 --backend "$moody" -o r.csv
same "$(cells r.csv status)" "pass skip"
has r.csv "\"'=only \"\"add\"\""
has out '=only "add", ?[31mplease'
exits 2 "$ridgebench" check binary/mul/12 --backend "$moody"
has err "nothing ran"

# Under ASan a segmentation fault would end in a report and a plain exit.
export ASAN_OPTIONS=handle_segv=0

# costs_one_row MOOD STATUS NOTE [OPTION...]
costs_one_row() {
    exits 1 env MOOD="$1" "$ridgebench" run "${three[@]}" --backend "$moody,builtin" --threads 1 \
        "${briefly[@]}" -o r.csv "${@:4}"
    same "$(cells r.csv status)" "pass pass $2 pass pass pass"
    same "$(cells r.csv median_us | tr ' ' '\n' | grep -n '^$')" "3:"
    has r.csv "$3"
    has out "binary/add/13"
    has r.meta.yaml "finished: true"
}
costs_one_row abort crash "SIGABRT"
costs_one_row abort_late crash "in the backend's run"
costs_one_row abort_in_destroy crash "in the backend's destroy"
costs_one_row exit crash "exit with status 0"
costs_one_row hang crash "time limit of 2 s" --timeout 2s
costs_one_row read_before crash "byte 4 before the start of src"
costs_one_row read_after crash "byte 13 past the end of src"
costs_one_row write_slack fail "past the end of dst"

exits 0 env MOOD=read_slack "$ridgebench" run binary/add/13 --backend "$moody" "${briefly[@]}" -o -

exits 1 env MOOD=abort_variant "$ridgebench" check binary/add/13 --backend "$moody" --impl all -o r.csv
same "$(cells r.csv variant impl status)" "0:way0:pass 1:way1:crash 2:way2:pass"

exits 1 env MOOD=change_input_once "$ridgebench" run binary/add/13 --backend "$moody" \
    "${briefly[@]}" -o r.csv
has r.csv "changed an input"

# A tensor of 400 TB is refused before anything is allocated.
exits 0 "$ridgebench" run binary/add/100000x100000x10000 binary/add/12 "${briefly[@]}" -o r.csv
same "$(cells r.csv status)" "skip pass"
has r.csv "not enough memory"
