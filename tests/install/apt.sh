#!/usr/bin/env bash
# How the scripts install what is missing, with a stand-in for apt-get.
# Usage: apt.sh SOURCE_FOLDER
# shellcheck disable=SC2016 # the inner shells expand what is quoted
set -euo pipefail
library=$1/scripts/lib
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
mkdir bin
ln -s "$(command -v env)" "$(command -v dirname)" "$(command -v nproc)" bin

# stand_in NAME SCRIPT
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# expect EXIT_STATUS PATTERN NAME...: a script needs these commands, each from a package of its name.
expect() {
    local status=0
    PATH=$folder/bin "$BASH" -euo pipefail -c '
        source "$0/build.sh"
        source "$0/packages.sh"
        for name; do need "$name" command -v "$name"; done
        install_missing
        echo ready' "$library" "${@:3}" </dev/null >output 2>&1 || status=$?
    [[ $status == "$1" && $(<output) =~ $2 ]] ||
        { echo "FAIL: wanted status $1 and /$2/, but got $status and:" && cat output && exit 1; }
}

expect 2 'lacks what Debian calls: one two' one env two

stand_in apt-get 'echo "apt-get $* (${DEBIAN_FRONTEND:-})"'
((EUID == 0)) || expect 2 'sudo apt-get install -y one' one

stand_in sudo '[ "$1" = -n ] || "$@"'
expect 0 '^ready$' env
expect 0 'apt-get update.*apt-get install -y .* one two \(noninteractive\).ready$' one env two

# One source of packages that is out of reach is no reason to give up on the others.
stand_in apt-get '[ "$1" = install ] || exit 100'
expect 0 'ready$' one

stand_in apt-get 'exit 100'
expect 2 'could not install one' one
