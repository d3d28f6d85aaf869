# The tables of scripts/rank, from CSVs as ridgebench writes them. A row is one problem on one team
# of the builtin backend. `worst` is the length of each list.

BEGIN {
    FS = ","
    LARGE = 65536     # bytes; a smaller row measures a call's overhead more than its loops
    BEHIND = 0.9      # of the faster peer's speed
    SLOWER = 1.1      # times the time on one thread
}

# No column that is read here needs quotes, so quoted ones are dropped, with the commas in them.
{
    sub(/\r$/, "")
    gsub(/"[^"]*"/, "")
}

FNR == 1 {
    for (i = 1; i <= NF; i++) column[$i] = i
    next
}

function cell(name) { return $(column[name]) }

{
    key = cell("problem") SUBSEP cell("threads")
    is_timed = cell("median_us") != ""
}

cell("backend") != "builtin" {
    if (is_timed && (!(key in peer_us) || cell("median_us") + 0 < peer_us[key])) {
        peer_us[key] = cell("median_us") + 0
        peer[key] = cell("backend")
    }
    peer_failures += cell("status") ~ /fail|crash/
    next
}

cell("status") ~ /fail|crash/ {
    failures = failures sprintf("  %s on %d threads: %s\n", cell("status"), cell("threads"), cell("problem"))
}

cell("status") == "skip" { skips++ }

is_timed && !(key in us) {
    keys[++rows] = key
    id[key] = cell("problem")
    threads[key] = cell("threads") + 0
    us[key] = cell("median_us") + 0
    roof[key] = cell("roof_pct") + 0
    bytes[key] = cell("bytes") + 0
    impl[key] = cell("impl")
    # Streaming, prefetching and the like tune an engine, and do not make another kind.
    engine = impl[key]
    gsub(/\+(stream|prefetch|serial|single_rows)/, "", engine)
    kind[key] = sprintf("%-11s %-8s %s", cell("op"), cell("dir"), engine)
}

function speed_of_peer(key) { return key in peer_us ? peer_us[key] / us[key] : 0 }

function against_one_thread(key,    alone) {
    alone = id[key] SUBSEP 1
    return threads[key] > 1 && (alone in us) ? us[key] / us[alone] : 0
}

function tally(group, key) {
    count[group]++
    if (key in peer_us) {
        contested[group]++
        behind[group] += speed_of_peer(key) < BEHIND
    }
    if (against_one_thread(key) > 0) {
        teams[group]++
        slower[group] += against_one_thread(key) > SLOWER
    }
    if (bytes[key] >= LARGE && roof[key] > 0) {
        if (!large[group]++ || roof[key] < least[group]) least[group] = roof[key]
        # A kernel that need not read a source's block padding can pass the roof many times over.
        log_sum[group] += log(roof[key] < 100 ? roof[key] : 100)
    }
}

function mean_roof(group) { return large[group] ? exp(log_sum[group] / large[group]) : 0 }

function or_dash(format, value) { return value > 0 ? sprintf(format, value) : "-" }

# Prints the first `limit` of lines[1..n], by rising score[].
function print_least(title, heading, n, limit,    shown, i, next_up) {
    if (n == 0 || limit == 0) return
    printf "%s\n%s\n", title, heading
    for (shown = 0; shown < limit && n > 0; shown++) {
        next_up = 1
        for (i = 2; i <= n; i++) if (score[i] < score[next_up]) next_up = i
        print lines[next_up]
        lines[next_up] = lines[n]
        score[next_up] = score[n--]
    }
    print ""
}

function row_line(key) {
    return sprintf("%5.1f %6s %-7s %6s %7d %8.0f %10.2f  %-26s %s", roof[key],
                   or_dash("%.2f", speed_of_peer(key)), (key in peer) ? peer[key] : "",
                   or_dash("%.2f", against_one_thread(key)), threads[key], bytes[key] / 1024,
                   us[key], impl[key], id[key])
}

function print_rows(title, list,    n, i, key, value, is_listed) {
    for (i = 1; i <= rows; i++) {
        key = keys[i]
        if (list == "roof") {
            value = roof[key]
            is_listed = bytes[key] >= LARGE
        } else if (list == "peer") {
            value = speed_of_peer(key)
            is_listed = value > 0 && value < BEHIND
        } else {
            value = -against_one_thread(key)
            is_listed = -value > SLOWER
        }
        if (is_listed) {
            lines[++n] = row_line(key)
            score[n] = value
        }
    }
    print_least(title, "roof%  speed of peer time/1 threads       KB         us  impl" \
                       "                       problem", n + 0, worst + 0)
}

# The first kind is the one that pulls the geometric mean down most.
function print_kinds(    n, group) {
    for (group in count) {
        if (group == "all") continue
        lines[++n] = sprintf("%4d %5d %6s %6s %6d %6d  %s", count[group], large[group],
                             or_dash("%.1f", mean_roof(group)), or_dash("%.1f", least[group]),
                             behind[group], slower[group], group)
        score[n] = large[group] ? log_sum[group] - large[group] * log(100) : 0
    }
    print_least("By kind, from the one that costs the mean most",
                "rows large  roof%  least behind slower  operator    dir      impl", n, n)
}

END {
    for (row = 1; row <= rows; row++) {
        tally("all", keys[row])
        tally(kind[keys[row]], keys[row])
    }
    print_rows("Furthest from the roof, of the rows of 64 KB and more", "roof")
    print_rows("Under 0.9 of the faster peer's speed", "peer")
    print_rows("Over 10% slower than on one thread", "threads")
    print_kinds()
    printf "%d rows timed, %d of them beside a peer; %d skipped; %d rows of peers failed\n",
           rows, contested["all"], skips, peer_failures
    printf "Under 0.9 of a peer: %d rows, %.1f%% of all\n",
           behind["all"], rows ? 100 * behind["all"] / rows : 0
    printf "Share of the roof on the %d rows of 64 KB and more: geometric mean %s, minimum %s\n",
           large["all"], or_dash("%.1f%%", mean_roof("all")), or_dash("%.1f%%", least["all"])
    printf "All threads over 10%% slower than one: %d of %d rows\n", slower["all"], teams["all"]
    if (failures != "") printf "The builtin backend FAILED:\n%s", failures
    exit failures != "" ? 1 : rows ? 0 : 2
}
