#!/usr/bin/env bash
# What a timed run yields, whatever the times are.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

exits 0 "$ridgebench" run binary/add/64x64 pool/max/1x8x9x9/kernel=3/dir=backward \
    --threads 1,2 --pin none --cache both --time 2ms -o r.csv
same "$(cells r.csv threads cache status | cut -d' ' -f1-4)" \
    "1:warm:pass 1:cold:pass 2:warm:pass 2:cold:pass"
cells r.csv min_us ci_low_us median_us ci_high_us max_us stream_us roof_us roof_pct samples \
    efficiency_pct | tr ' ' '\n' | awk -F: '
    !(0 < $1 && $1 <= $2 && $2 <= $3 && $3 <= $4 && $4 <= $5) { exit 1 }
    !(0 < $6 && $6 <= $7 && $9 >= 1 && $10 > 0) { exit 1 }
    ($8 * $3 / $7 - 100) ^ 2 > 1e-4 { exit 1 }' || die "inconsistent times: $(cat r.csv)"
same "$(cells r.csv cache level | tr ' ' '\n' | grep cold | sort -u)" "cold:DRAM"
for text in "finished: true" "level: DRAM" "isa: portable" "threads: 2" "family: all" "compiler:"; do
    has r.meta.yaml "$text"
done
has out "Scores of builtin"

# The ceilings of a warm run keep to the memory that its problems may take.
exits 0 "$ridgebench" run binary/add/12 --threads 1 --time 1ms -o small.csv
sed -n 's/.*level: .*bytes: \([0-9]*\).*/\1/p' small.meta.yaml |
    awk '$1 > 71e6 { large = 1 } END { exit large || NR == 0 }' || die "$(cat small.meta.yaml)"

exits 0 "$ridgebench" run binary/add/12 --roof off "${briefly[@]}" -o r.csv
same "$(cells r.csv status stream_us roof_pct)" "pass::"

# The test backend fails if the other one's pool has not been put to rest, and if a problem that
# feeds on its output drifts out of the normal numbers.
exits 0 "$ridgebench" run binary/add/12 binary/add/40/inplace=true --cache both \
    --backend "$plugins/pooled.so,$moody" --impl all "${briefly[@]}" -o r.csv
same "$(cells r.csv status | tr ' ' '\n' | sort | uniq -c | xargs)" "24 pass"
has out "Speed against the fastest other backend"
has out "The pick is within 10%"

# One stalled call must not leave the samples as single calls, of which a turn would hold hundreds.
exits 0 env MOOD=stall "$ridgebench" run binary/add/13 --backend "$moody" --time 40ms --roof off -o -
(($(cells out samples) < 500)) || die "$(cells out samples) samples"

exits 0 env MOOD=tell "$ridgebench" run binary/add/13 --backend "$moody" "${briefly[@]}" -o -
has err "range over 0 caches"
exits 0 env MOOD=tell "$ridgebench" run binary/add/13 --backend "$moody" "${briefly[@]}" -o - \
    --cache cold
grep -qE "range over ([2-9]|[0-9]{2,}) caches" err || die "cold buffers fit in the cache"

# Results are the same to the bit at any thread count, where no floating-point sum is split.
cat >exact.yaml <<'END'
defaults: {layout: [nchw, nhwc]}
problems:
  - {op: pool, alg: [max, avg], shape: 1x37x61x67, kernel: 3, pad: 1, dtype: s8}
  - {op: global_pool, alg: [max, avg], shape: 1x37x91x97, dtype: u8}
  - {op: binary, alg: div, shape: 3x17x33x31, shape1: channel}
  - {op: prelu, shape: 3x17x33x31, dtype: f16}
END
exits 0 "$ridgebench" check exact.yaml --threads 1,2,3,7 --data typical --dump tensors
compared=0
for file in tensors/*.t1.*; do
    for threads in 2 3 7; do
        cmp "$file" "${file/.t1./.t$threads.}"
        compared=$((compared + 1))
    done
done
((compared >= 3 * 12 * 2)) || die "only $compared files were compared"
