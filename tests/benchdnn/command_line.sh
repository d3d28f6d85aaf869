#!/bin/sh
# Usage: command_line.sh RIDGEBENCH. Runs benchdnn command lines from end to end.
set -eux
ridgebench=$1
batches=$(dirname "$0")/batches
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# refused MESSAGE ARGUMENT...
refused() {
    message=$1
    shift
    status=0
    "$ridgebench" "$@" >out 2>err || status=$?
    test "$status" -eq 2
    grep -q -e "$message" err
}

"$ridgebench" --mode=L --pool --batch="$batches/pool" >out
sed -n 's/^[0-9]*:LISTED ([0-9]* ms) __REPRO: //p' out | diff - "$batches/pool.expected"

"$ridgebench" --pool --batch="$batches/pool" >out
grep -qx 'tests:10 passed:9 skipped:1 mistrusted:0 unimplemented:0 invalid_arguments:0 failed:0 listed:0' out
grep -q '^8:SKIPPED (Invalid case: [^)]*) ([0-9]* ms) __REPRO: --pool ' out

# Reproducers in a file, and the same problems as a suite, both run as the batch file did.
sed -n 's/.*__REPRO: //p' out >reproducers
"$ridgebench" --batch=reproducers --to-yaml >again.yaml
"$ridgebench" --pool --batch="$batches/pool" --to-yaml | diff - again.yaml
"$ridgebench" to-benchdnn again.yaml >lines
"$ridgebench" --batch=lines --to-yaml | "$ridgebench" list - >ids
"$ridgebench" list again.yaml | diff - ids
test "$(wc -l <ids)" -eq 9

"$ridgebench" --binary --start=1 --repeats-per-prb=2 --mode=R 2:2 3:3 >out
test "$(grep -c '^1:EXECUTED' out)" -eq 2

"$ridgebench" --mode=CP --threads 1 --prelu --max-ms-per-prb=2 4x16x8:1x16 -o rows.csv --ceilings=off >out
grep -qx 'perf,engine,impl,name,prb,Gops,max_ctime,min_time,min_Gflops,avg_time,avg_Gflops' out
grep '^perf,cpu,' out | awk -F, '$(NF - 5) > 0 && $(NF - 2) > 0 && $NF > 0' | grep -q .
grep -q '^total perf: min(ms):' out
grep -q ',prelu/4x16x8/dir=train,.*,pass,' rows.csv
"$ridgebench" --binary 2:2 -o - 2>/dev/null >rows.csv
test "$(wc -l <rows.csv)" -eq 2

# The mode and the timing options hold for the descriptors after them, and through --reset.
"$ridgebench" --threads 1 --ceilings off -o rows.csv --binary 2:2 --mode=L 3:3 --mode=P \
    --fix-times-per-prb=1 --reset 4:4 --fix-times-per-prb=2 5:5 --mode=R 6:6 \
    --cold-cache=all 7:7 >out
test "$(sed -n 's/^[0-9]:\([A-Z]*\).*/\1/p' out | xargs)" = \
    'PASSED LISTED PASSED PASSED EXECUTED EXECUTED'
test "$(grep -c '^perf,cpu,' out)" -eq 2
grep -q '^3:.*__REPRO: --mode=P --fix-times-per-prb=2 .*5:5$' out
test "$(grep -c ',cold,' rows.csv)" -eq 1
grep -q 'time: .*varies by problem' rows.meta.yaml

# A kernel that is left out by name does not run, and another variant takes its place.
impl_of() {
    "$ridgebench" -v1 --threads 1 "$@" --pool --dir=FWD_I --tag=axb mb1ic16ih8kh3 | sed -n 's/^impl: //p'
}
pick=$(impl_of)
other=$(impl_of --skip-impl="$pick")
test -n "$other"
test "$other" != "$pick"
test "$(impl_of --impl="$other")" = "$other"
"$ridgebench" --binary 2:2 --mode=P --impl=no_such_impl 3:3 -o rows.csv >out
grep -q '^1:SKIPPED (Skip-impl option hit).* --binary --impl=no_such_impl 3:3$' out
grep -q ',binary/add/3,.*,skip,Skip-impl option hit,' rows.csv

echo '--batch=loop' >loop
refused '^loop:1:1: .*includes itself' --pool --batch=loop
for level in $(seq 30); do
    echo "--batch=level$((level + 1)) --batch=level$((level + 1))" >"level$level"
done
: >level31
refused 'too many batch files' --pool --batch=level1
refused 'nothing ran' --binary --sdt=f64 2:2
refused 'nothing ran' --binary --impl=no_such_impl 2:2
refused 'needs a value' --binary 2:2 --threads
refused 'not a driver' --conv mb1ic1ih1oc1kh1
status=0
"$ridgebench" --binary 2:2 >/dev/full || status=$?
test "$status" -eq 2
