# shellcheck shell=bash disable=SC2034
# For tests that are run as: TEST.sh RIDGEBENCH PLUGIN_FOLDER. Each works in a folder of its own.
set -euo pipefail

ridgebench=$1
plugins=$2
moody=$plugins/moody.so
source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset OMP_NUM_THREADS OMP_THREAD_LIMIT OMP_PROC_BIND OMP_PLACES
# On a loaded machine, a thread that spins at a barrier keeps the others from reaching it.
export OMP_WAIT_POLICY=passive

# The test backend is moody on the second of these problems only.
three=(binary/add/12 binary/add/13 binary/add/14)
briefly=(--time 1ms --ceilings off)

die() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    tail -n 20 out err >&2
    exit 1
}

# exits STATUS COMMAND...: leaves what the command printed in the files out and err.
exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    [[ $status == "$1" ]] || die "status $status, not $1, from: ${*:2}"
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || die "no '$2' in $1: $(head -c 2000 "$1")"
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || die "'$1' is not '$2'"
}

# cells CSV COLUMN...: those columns, with colons between them and spaces between the rows.
cells() {
    sed -E 's/"([^"]|"")*"/quoted/g' "$1" | awk -F, -v wanted="${*:2}" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; count = split(wanted, names, " "); next }
        { for (i = 1; i <= count; i++)
              printf "%s%s", (i > 1 ? ":" : NR > 2 ? " " : ""), $column[names[i]] }'
}

# await COMMAND...: until it succeeds, or for a minute.
await() {
    for _ in $(seq 600); do
        ! "$@" || return 0
        sleep 0.1
    done
    die "waited in vain for: $*"
}
