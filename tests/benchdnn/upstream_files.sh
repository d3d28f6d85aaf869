#!/bin/sh
# Usage: upstream_files.sh RIDGEBENCH FOLDER list|run
# FOLDER holds oneDNN's own batch files in inputs/, and benchdnn's expansions of them in listings/.
set -eu
ridgebench=$1
folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compare_listings() {
    while read -r file count; do
        echo "$file"
        "$ridgebench" --mode=L "--${file%/*}" --batch="$folder/inputs/$file" |
            sed -n 's/.* __REPRO: //p' >"$scratch/lines"
        test "$(wc -l <"$scratch/lines")" -eq "$count"
        listing=$folder/listings/${file#*/}.txt.gz
        if [ -f "$listing" ]; then
            gzip -dc "$listing" | cmp - "$scratch/lines"
        fi
    done <"$folder/listings/counts.txt"
}

# Every problem passes, apart from those that benchdnn itself calls invalid.
run_ci_files() {
    for driver in pool binary prelu; do
        status=0
        "$ridgebench" "--$driver" --batch="$folder/inputs/$driver/test_${driver}_ci" \
            >"$scratch/lines" || status=$?
        grep -v -e ':PASSED ' -e ':SKIPPED (Invalid case' "$scratch/lines" | tail -n 40
        test "$status" -eq 0
        test "$(grep -c ':SKIPPED' "$scratch/lines")" -eq "$(grep -c ':SKIPPED (Invalid case' "$scratch/lines")"
    done
}

case $3 in
list) compare_listings ;;
run) run_ci_files ;;
*) exit 2 ;;
esac
