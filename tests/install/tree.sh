#!/usr/bin/env bash
# usage: tree.sh BUILD_FOLDER
# Installs the build, moves the tree, and uses every part of it from there.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cmake --install "$1" --prefix "$work/first" >/dev/null
prefix=$work/moved
mv first "$prefix"
PATH=$prefix/bin:$PATH
addition=binary/add/2x8x5x5

# Shipped suites, configs and plug-ins are found beside the program.
echo 'problems: [{op: prelu, shape: 1x3x2}]' >"$prefix/share/ridgebench/suites/only-here.yaml"
[[ $(ridgebench list only-here) == prelu/1x3x2* ]]
[[ -n $(ridgebench list quick) ]]
ridgebench check "$addition" --config ci >/dev/null
for plugin in "$1"/lib/ridgebench/*.so; do
    [[ ! -e $plugin ]] || ridgebench check "$addition" --backend "$(basename "$plugin" .so)" >/dev/null
done

# The example builds against the installed headers, by CMake and by pkg-config.
cp -r "$prefix/share/doc/ridgebench/example" example
cmake -S example -B example/build -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build example/build >/dev/null
(cd example/build && ctest --no-tests=error >/dev/null)
read -ra flags < <(PKG_CONFIG_PATH=$prefix/share/pkgconfig pkg-config --cflags ridgebench)
cc -O3 -fopenmp -fPIC -shared "${flags[@]}" example/example.c -o example.so
for plugin in example/build/example.so ./example.so; do
    ridgebench check "$addition" --backend "$plugin" -o - | grep ',example,.*,pass,' >/dev/null
done

# completions WORD...: what bash would offer for the last word.
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/ridgebench"
completions() {
    COMP_WORDS=(ridgebench "$@")
    COMP_CWORD=$#
    _ridgebench
    printf '%s\n' "${COMPREPLY[@]}"
}
[[ $(completions rep) == report ]]
[[ $(completions run only-h) == only-here ]]
[[ $(completions run --backend buil) == builtin ]]

# Every option in a command's --help is completed, and is in the man page.
manual=$(sed 's/\\-/-/g' "$prefix/share/man/man1/ridgebench.1")
options=0
for command in $(completions ''); do
    for option in $(ridgebench "$command" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--.*'); do
        grep -qx -- "$option" <<<"$(completions "$command" --)"
        [[ $manual == *"$option"* ]]
        options=$((options + 1))
    done
done
((options > 40))
if command -v groff >/dev/null; then
    [[ -z $(groff -man -ww -z "$prefix/share/man/man1/ridgebench.1" 2>&1) ]]
fi
