# shellcheck shell=bash
# Made-up results whose ratios are known, in a scratch folder that becomes the current one.
set -Eeuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# made_up NAME HOST CPU PROBLEMS CACHE_FACTOR DRAM_FACTOR: writes NAME.csv and NAME.meta.yaml.
# Even problems are the family "small", in L2 at 100 GB/s; odd ones are "large", in DRAM at 25.
# That is on 2 threads, and 1 thread takes 1.6 times as long. The factors multiply the times.
made_up() {
    host=$2 awk -v cpu="$3" -v problems="$4" -v cache="$5" -v dram="$6" 'BEGIN {
        print "problem,name,host,cpu,backend,threads,status,note,dtype,level,bytes,median_us," \
              "gbps,gops,intensity,roof_pct"
        for (i = 0; i < problems; i++) for (threads = 1; threads <= 2; threads++) {
            bytes = (i % 2 ? 1e8 : 1e5) * (1 + i % 97 / 20)
            factor = i % 2 ? dram : cache
            gbps = (i % 2 ? 25 : 100) / factor / (threads == 1 ? 1.6 : 1)
            intensity = 0.1 + i % 13 / 4
            printf "p%d,%s/n%d,%s,%s,builtin,%d,pass,,f32,%s,%d,%g,%g,%g,%g,%g\n", i,
                   i % 2 ? "large" : "small", i, ENVIRON["host"], cpu, threads,
                   i % 2 ? "DRAM" : "L2", bytes, bytes / gbps / 1000, gbps, gbps * intensity,
                   intensity, 80 / factor
        }
    }' >"$1.csv"
    cat >"$1.meta.yaml" <<END
finished: true
machine: {cpu: $3, governor: performance}
ceilings:
  - threads: 2
    bandwidth:
      - {level: L2, bytes: 500000, read: 125, write: 90, copy: 110}
      - {level: DRAM, bytes: 900000000, read: 31, write: 20, copy: 30}
    peaks: [{isa: avx2, f32: 400}]
END
}

# fleet FOLDER: twenty like nodes. node07 is slow at everything, and node13 only out of DRAM.
fleet() {
    local node
    mkdir "$1"
    for node in node{01..20}; do
        made_up "$1/$node" "$node" Alpha 6 1 1.02
    done
    made_up "$1/node07" node07 Alpha 6 1.25 1.275
    made_up "$1/node13" node13 Alpha 6 0.97 1.1
}

markup='</script><script>alert(1)</script><img src=x onerror=alert(2)>&amp;'
export markup
