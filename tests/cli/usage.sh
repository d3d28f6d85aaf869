#!/usr/bin/env bash
# Help, bad usage, configs, --filter and --shard.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

for command in run check list machine; do
    exits 0 "$ridgebench" "$command" --help
    has out "  ridgebench $command"
done
exits 0 "$ridgebench" --help
same "$(grep -c '^  sample' out)" 0
same "$(grep -Ec '^  [a-z-]+ +[A-Z].*\.$' out)" 10
exits 0 "$ridgebench" --version
exits 2 "$ridgebench"

# refuses MESSAGE ARGUMENT...
refuses() {
    exits 2 "$ridgebench" "${@:2}"
    has err "$1"
    [[ ! -s out && ! -e results ]] || die "a refused run left output"
}
refuses "did you mean 'check'" chekc quick
refuses "name a suite" run
refuses "did you mean 'threads'" run quick --thraeds 2
refuses "an option of \`run\`" check quick --time 1s
refuses "--threads needs a value" run quick --threads
refuses "did you mean 'spread'" run quick --pin spred
refuses "listed twice" run quick --pin 0,0
refuses "empty item" run quick --threads 1,,2
refuses "--threads: '0'" run quick --threads 0
refuses "a unit" run quick --time 200
refuses "not I/N" list quick --shard 3/2
refuses "not a regular expression" list quick --filter '('
refuses "matches the id or name of none" run quick --filter nowhere
refuses "--numa names node 999" run quick --numa 999
refuses "--resume needs -o" run quick --resume
refuses "--config" run quick --config nowhere
refuses "ONEDNN_ROOT" run quick --backend nowhere

mkdir -p lone/bin
cp "$ridgebench" lone/bin
ridgebench=lone/bin/ridgebench refuses "there is none in share/ridgebench/suites" list quick

printf 'threads: 1\nthraeds: 2\n' >typo.yaml
refuses "typo.yaml:2:1: unknown option 'thraeds'; did you mean 'threads'" run quick --config typo.yaml
printf 'cache: [warm, hot]\n' >value.yaml
refuses "value.yaml:1:8: cache: 'hot'" run quick --config value.yaml

# The command line wins, a list is a comma list, and another command's key does no harm.
printf '\xEF\xBB\xBFthreads: [1, 3]\r\nisa: PORTABLE\r\nstrict: Yes\r\nhuge_pages: off\r\ntime: 1s\r\n' \
    >mine.yaml
exits 0 "$ridgebench" check prelu/2x3 --config mine.yaml -o a.csv
same "$(cells a.csv threads isa)" "1:portable 3:portable"
has a.meta.yaml "strict: true"
exits 0 "$ridgebench" check --threads 2 prelu/2x3 --strict=no --config mine.yaml -o a.csv
same "$(cells a.csv threads isa)" "2:portable"
has a.meta.yaml "strict: false"
for config in "$source_root"/configs/*.yaml; do
    exits 0 "$ridgebench" run prelu/2x3 --config "$(basename "$config" .yaml)" "${briefly[@]}" -o -
done

cat >sweep.yaml <<'END'
problems:
  - {name: small/a, op: prelu, shape: 1x1x4, channels: {from: 1, to: 40}}
  - {name: large/b, op: prelu, shape: 1x1x9, channels: {from: 1, to: 40}}
END
same "$("$ridgebench" list sweep.yaml --filter '^large/' | wc -l)" 40
same "$("$ridgebench" list sweep.yaml --filter 'x7x[49]' | wc -l)" 2

# Shards cover a suite once, counted from 0 or from 1, and follow the id rather than the order.
for first in 0 1; do
    for shard in $(seq "$first" $((first + 2))); do
        "$ridgebench" list sweep.yaml --shard "$shard/3"
    done | sort >joined
    "$ridgebench" list sweep.yaml | sort | cmp - joined
done
same "$("$ridgebench" list sweep.yaml --shard 1/3 --filter large)" \
    "$("$ridgebench" list sweep.yaml --shard 1/3 | grep x9)"
