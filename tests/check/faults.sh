#!/bin/sh
# Each fault of the faulty backend must cost its row, with exit status 1 and no time.
# Usage: faults.sh RIDGEBENCH FAULTY_PLUGIN
set -u
ridgebench=$1 plugin=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
status=0

# expect FAULT EXIT_STATUS ROW_PATTERN COMMAND PROBLEM [OPTION...]
expect() {
    fault=$1 wanted=$2 pattern=$3
    shift 3
    FAULT=$fault "$ridgebench" "$@" --backend "$plugin" --threads 1 -o - >"$folder/csv" 2>"$folder/log"
    got=$?
    if [ "$got" != "$wanted" ] || ! grep -Eq "$pattern" "$folder/csv"; then
        echo "FAIL: fault '$fault' in $*: exit status $got, wanted $wanted and /$pattern/"
        cat "$folder/csv" "$folder/log"
        status=1
    fi
}

wrong=',fail,.*wrong'
expect '' 0 ',pass,' check binary/add/3x37 --data edge
expect skip_tail 1 ',fail,.*1 of 111 .*never written' check binary/add/3x37/dtype=u8
expect write_past_end 1 ',(fail|crash),' check binary/add/3x37
expect read_past_end 1 ',(fail|crash),' check binary/add/3x37
expect change_input 1 ',fail,.*changed this input' check prelu/3x37
expect write_nothing 1 ',fail,.*111 of 111' check binary/mul/3x37/dtype=s8
expect write_nothing 1 "$wrong" check binary/max/3x37/inplace=true
for alg in max avg; do
    for type in s8 f32; do
        expect drop_last_tap 1 "$wrong" check "global_pool/$alg/1x64x56x56/dtype=$type"
        expect drop_row 1 "$wrong" check "global_pool/$alg/1x64x56x56/dtype=$type"
    done
done
expect ties_away 1 "$wrong" check pool/avg/1x8x8x8/kernel=2/dtype=s8
expect drop_nan 1 "$wrong" check pool/max/1x8x8x8/kernel=2 --data edge
expect one_in_a_million 1 ',fail,.*1 of 1000000' check binary/add/1000x1000/dtype=u8
expect first_call_only 1 ',fail,[^,]*,[^,]*,,,' run binary/add/3x37 --time 5ms

export FAULT_RELAXATIONS=3
expect ties_away 0 ',relaxed,needed ties,' check pool/avg/1x8x8x8/kernel=2/dtype=s8
expect ties_away 1 "$wrong" check pool/avg/1x8x8x8/kernel=2/dtype=s8 --strict
exit $status
