#!/bin/sh
# `gate` and `compare` from the command line.
# Usage: gate.sh RIDGEBENCH FAULTY_PLUGIN
set -u
ridgebench=$1 faulty=$2
side=$(cd "$(dirname "$0")" && pwd)/scripted_side
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1
status=0

# holds FILE PATTERN
holds() {
    grep -Eq -- "$2" "$1" || { echo "FAIL: no /$2/ in $1:" && cat "$1" && status=1; }
}

# expect EXIT_STATUS PATTERN ARGUMENT...
expect() {
    wanted=$1 pattern=$2
    shift 2
    "$ridgebench" "$@" >output 2>&1
    got=$?
    [ "$got" = "$wanted" ] || { echo "FAIL: $*: exit status $got, not $wanted" && status=1; }
    holds output "$pattern"
}

# scripted EXIT_STATUS PATTERN NEW_ARGUMENTS [OPTION...]
scripted() {
    wanted=$1 pattern=$2 arguments=$3
    shift 3
    expect "$wanted" "$pattern" gate --base "$side" --new "$side" --new-args "$arguments" any "$@"
}

scripted 0 'no regression found: 2 same' --time=1.005
scripted 0 '^faster +-20.0%' --time=0.8
scripted 3 '^slower +\+5.0%.* second  b' --time=1.05 --junit r.xml --markdown r.md -o r.csv
holds r.xml 'tests="2" failures="1"'
holds r.md '^\| \*\*slower\*\* \| \+5.0%'
holds r.csv '^b,second,.*,slower,5,'
scripted 0 '2 same' --time=1.05 --threshold 10%
echo 'thresholds: {second: 10%}' >config.yaml
scripted 0 '2 same' --time=1.05 --config config.yaml
scripted 3 '1 slower' --time=1.05 --config config.yaml --thresholds '^b$=3%'
scripted 3 'now skipped' --status=skip
scripted 3 '1 vanished' --status=missing
scripted 1 'fail in the new side' --status=fail
scripted 1 'could not be timed: Killed' --time=crash
scripted 2 'did not finish' --status=unfinished --junit r.xml
holds r.xml 'errors="1"'
scripted 2 'time budget ran out' --time=1 --budget 1us
scripted 2 'write 0.05% or 5%' --time=1 --threshold 0.05
expect 2 'gave no results' gate --base true --new true any
expect 2 'cannot run ./absent' gate --base ./absent --new "$side" any
expect 2 'needs --new' gate --base "$side" any

# Real processes, with a threshold that no load on the machine could reach.
echo 'problems: [{op: prelu, shape: 2x8x8, inplace: [false, true]}]' >suite.yaml
expect 0 '^no regression found' gate --base "$faulty" --new "$ridgebench" --threads 1 \
    --threshold 1000% - <suite.yaml
holds output 'impl faulty: ->'

# A sampler lays its tensors on the file that the gate gives to both sides.
if [ ! -e /sys/devices/system/node/node1 ]; then
    printf 'open\tprelu/1x64x56x56\tbuiltin\t1\twarm\t0\tbest\n' >requests
    "$ridgebench" sample 3<>requests 4<>tensors
    holds requests '^ok'
    [ "$(tr -d '\000' <tensors | wc -c)" -gt 100000 ] || { echo "FAIL: no shared data" && status=1; }
fi

export FAULT=skip_tail
expect 1 'elements are wrong' gate --base "$ridgebench" --new "$faulty" suite.yaml --threads 1

mkdir old new
printf 'problem,status,median_us\na,pass,10\n' | tee old/1.csv old/2.csv >same.csv
printf 'problem,status,median_us\na,pass,20\n' | tee new/1.csv >new/2.csv
expect 3 '^slower +\+100.0%' compare old new
expect 0 '1 same' compare old/1.csv same.csv
expect 2 'already an input' compare old new -o new/1.csv
holds new/1.csv 'a,pass,20'
printf 'problem,status,median_us\na,pass,11\n' >new/1.csv
expect 0 '1 inconclusive' compare same.csv new/1.csv
expect 3 '1 inconclusive' compare same.csv new/1.csv --fail-inconclusive
expect 3 '1 slower' compare same.csv new/1.csv --noise 1%
printf 'finished: true\nmachine: {other_load_pct: 1}\nmethod: {pin: compact}\n' >same.meta.yaml
printf 'finished: false\nmachine: {other_load_pct: 2}\nmethod: {pin: none}\n' >new/1.meta.yaml
expect 2 'did not finish' compare same.csv new/1.csv
holds output 'method.pin differs: compact -> none'
! grep other_load output || status=1
exit $status
