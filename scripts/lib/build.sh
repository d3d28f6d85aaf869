# shellcheck shell=bash
# What scripts/bench and scripts/test share. It prints on stderr alone, so that a command's own
# output can be piped.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)}

say() {
    printf '== %s\n' "$*" >&2
}

# die LINE...
die() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
    shift
    (($# == 0)) || printf '%s\n' "$@" >&2
    exit 2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || die "$output" "That failed: $*"
}

# build FOLDER [CMAKE_OPTION...]
build() {
    local folder=$1 peer
    shift
    for peer in ONEDNN_ROOT XNNPACK_ROOT; do
        [[ -z ${!peer:-} ]] || set -- "-D$peer=$(realpath -m "${!peer}")" "$@"
    done
    quietly cmake -S "$root" -B "$folder" "$@"
    if [[ -x $folder/ridgebench ]]; then
        quietly cmake --build "$folder" --parallel "$jobs"
    else
        say "Building in $folder (the first time can take ten minutes on two cores)"
        # GCC remarks on the pass that the loops turn off, once for each file.
        cmake --build "$folder" --parallel "$jobs" 2>&1 </dev/null |
            sed --unbuffered '/note: disable pass/d' >&2 || die "The build failed."
    fi
}
