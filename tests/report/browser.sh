#!/usr/bin/env bash
# usage: browser.sh RIDGEBENCH
# Opens reports in headless Chromium, where probe.js uses them as a reader would.
ridgebench=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=made_up.sh
source "$here/made_up.sh"

browser=("$(command -v chromium || command -v chromium-browser)" --headless --dump-dom
    --disable-gpu --disable-quic --disable-sync --no-first-run --disable-background-networking
    --disable-component-update --user-data-dir="$work/profile" "--window-size=1200,900")
((EUID != 0)) || browser+=(--no-sandbox)

# probe SCENARIO REPORT_ARGUMENT...
probe() {
    {
        "$ridgebench" report "${@:2}" -o -
        echo "<script>$(<"$here/probe.js")</script>"
    } >page.html
    local outcome
    outcome=$("${browser[@]}" "file://$work/page.html#$1" 2>/dev/null | grep -o '^outcome: .*')
    echo "$1 $outcome"
    [[ $outcome == 'outcome: ok' ]]
}

# Beta is twice as slow in cache and eight times in DRAM, and skips or fails two more problems.
made_up alpha alpha Alpha 10 1 1
made_up beta beta Beta 8 2 8
printf '%s\n' 'p8,small/n8,beta,Beta,builtin,2,skip,no such kernel,,,,,,,,' \
    'p9,large/n9,beta,Beta,builtin,2,fail,wrong tail,,,,,,,,' >>beta.csv
sed -i 's/finished: true/finished: false\nwarnings: [The load was 7.]/; s/performance/powersave/' beta.meta.yaml
probe vendors alpha.csv beta.csv

# The best mix is the add, and the cold rows' stream loops ran at 50 GB/s, above the recorded 31.
made_up cold cold Alpha 4 1 1
awk -F, -v OFS=, 'NR == 1 { print $0, "cache,stream_us"; next } { print $0, "cold", $11 / 50000 }' \
    cold.csv >marked.csv
mv marked.csv cold.csv
sed -i 's/copy: 110/copy: 110, add: 140/' cold.meta.yaml
probe cold cold.csv

made_up hostile "$markup" Alpha 4 1 1
sed -i "s|,small/|,<b>small/|; s|^p1,|p1\x01\xff,|" hostile.csv
rm hostile.meta.yaml
probe markup hostile.csv beta.csv --title "$markup"

fleet nodes
probe fleet nodes

head -n 9 alpha.csv >first.csv
sed '2,9d; s/,alpha,/,other,/' alpha.csv >second.csv
probe shards first.csv second.csv

made_up large large Alpha 50000 1 1
probe large large.csv

"$ridgebench" run binary/add/1x8x9x9 prelu/1x8x9x9 --threads 1 --time 1ms --ceilings full --quiet \
    -o real.csv
probe real real.csv

"$ridgebench" check binary/add/1x8x9x9 --quiet -o checked.csv
probe untimed checked.csv

"$ridgebench" report alpha.csv beta.csv --svg 'my charts' >/dev/null
[[ $(cd 'my charts' && echo *) == 'bandwidth.svg roofline.svg scaling.svg speedup-by-problem.svg speedup.svg' ]]
grep -q '^<svg xmlns="http://www.w3.org/2000/svg".*>L2 125 GB/s<.*</svg>$' 'my charts/roofline.svg'
