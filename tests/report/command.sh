#!/usr/bin/env bash
# usage: command.sh RIDGEBENCH
# What can be seen of `report` without a browser.
ridgebench=$1
# shellcheck source=made_up.sh
source "$(dirname "$0")/made_up.sh"

# refused MESSAGE ARGUMENT...
refused() {
    local status=0
    "$ridgebench" report "${@:2}" >/dev/null 2>message || status=$?
    ((status == 2)) && grep -q -- "$1" message
}

made_up a "$markup" Alpha 4 1 1
"$ridgebench" report a.csv --title "$markup" >/dev/null
"$ridgebench" report a.csv --title "$markup" -o - | cmp - report.html

# The page's only tags and addresses are its own.
[[ $(grep -o '<script' report.html | wc -l) == 2 && $(grep -c '<img' report.html) == 0 ]]
[[ $(grep -oE 'https?://[^"]*' report.html | sort -u) == http://www.w3.org/2000/svg ]]

fleet nodes
made_up nodes/other other Beta 6 3 3
"$ridgebench" report nodes >printed
diff - printed <<'END'
slow node: node07 runs at 80% of its fellows' speed, and 80% out of DRAM
slow node: node13 runs at 98% of its fellows' speed, and 93% out of DRAM
wrote report.html
END
[[ $("$ridgebench" report nodes/*.csv --slow 10 | grep -c 'slow node') == 1 ]]

# A refusal leaves what was there.
cp report.html before.html
cp a.csv before.csv
head -n 1 a.csv >empty.csv
refused 'nothing to report' empty.csv
refused missing.csv a.csv missing.csv
refused percentage a.csv --slow fast
refused ambiguous a.csv --slow 0.05
refused 'names a result' -o a.csv before.csv
refused 'No space' a.csv -o /dev/full
cmp report.html before.html
cmp a.csv before.csv
