#!/usr/bin/env bash
# Where results go, and what happens when they cannot.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# Runs that start together get a file each.
for _ in 1 2 3 4; do
    "$ridgebench" run binary/add/12 --threads 1 "${briefly[@]}" --quiet &
done
wait
files=(results/*.csv)
records=(results/*.meta.yaml)
same "${#files[@]} ${#records[@]}" "4 4"
for file in "${files[@]}"; do
    same "$(cells "$file" status)" pass
done
rm -r results

exits 0 "$ridgebench" check binary/add/12
[[ ! -e results ]] || die "check wrote results unasked"

exits 0 "$ridgebench" check "${three[@]}" --shard 1/1 -o 'é %h-%r-100%%.csv'
has "é $(uname -n)-1-100%.meta.yaml" "finished: true"

# Standard output is nothing but the CSV, even if a backend prints.
exits 0 env MOOD=chatter "$ridgebench" run "${three[@]}" --backend "$moody" "${briefly[@]}" -o -
same "$(cells out status)" "pass pass pass"
has err chatter

# A refused run leaves the file alone.
echo precious >keep.csv
exits 2 "$ridgebench" run binary/add/12 no-such-suite.yaml -o keep.csv
exits 2 "$ridgebench" run binary/add/12 --backend "$plugins/future.so" -o keep.csv
exits 2 "$ridgebench" run binary/add/12 --threads 2000 -o keep.csv
exits 2 "$ridgebench" run binary/add/12 --resume -o keep.csv
exits 2 flock keep.csv "$ridgebench" run binary/add/12 -o keep.csv
has err "another run is writing"
same "$(cat keep.*)" precious
echo precious >suite.yaml
exits 2 "$ridgebench" run -o suite.yaml binary/add/12
same "$(cat suite.yaml)" precious

exits 2 "$ridgebench" check binary/add/12 -o missing/r.csv
exits 2 "$ridgebench" check binary/add/12 -o /dev/full
has err "No space left"
onto_full_disk() {
    "$ridgebench" "$@" >/dev/full
}
exits 2 onto_full_disk list quick
exits 2 onto_full_disk check binary/add/12
exits 2 onto_full_disk check binary/add/12 -o -

echo 'problems: [{op: binary, alg: add, shape: 1x1, channels: {from: 1, to: 9000}}]' >many.yaml
into_closed_pipe() {
    "$ridgebench" "$@" | true
}
exits 2 into_closed_pipe list many.yaml
exits 2 into_closed_pipe check many.yaml --threads 1 -o -
has err "Broken pipe"

# A disk that fills part-way leaves whole rows, and a run that can be completed.
some=(check many.yaml --filter 'x[0-9]?[0-9]$' --threads 1 -o r.csv)
with_8_kb() {
    (ulimit -f 8 && exec "$ridgebench" "$@")
}
exits 2 with_8_kb "${some[@]}" --quiet
has err "cannot write the results"
has r.meta.yaml "finished: false"
same "$(awk -F, '{print NF}' r.csv | sort -u | wc -l) $(tail -c 1 r.csv | wc -l)" "1 1"
exits 0 "$ridgebench" "${some[@]}" --resume
same "$(cells r.csv status | wc -w)" 99

# Numbers do not follow the locale.
if localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 2>/dev/null; then
    exits 0 env LOCPATH=. LC_ALL=de_DE.UTF-8 "$ridgebench" run binary/add/12 --time 1.5ms -o -
    same "$(cells out intensity)" 0.08333333
fi
