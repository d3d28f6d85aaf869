# shellcheck shell=bash disable=SC2154 # root and jobs come from build.sh
# The static checks of `scripts/test --all`. Each runs in the top folder of the source tree.

check_format() {
    say "clang-format"
    find include plugins src tests -name '*.[ch]' -print0 | xargs -0 clang-format-22 --dry-run --Werror
}

check_scripts() {
    say "shellcheck"
    grep -rlZ -E '^#!.*[/ ](ba)?sh$|^# shellcheck shell=' .ci cmake scripts src tests |
        xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
}

# run_tidy BUILD_FOLDER [OPTION...] < FILES
# The largest files start first, so that no core is left idle at the end.
run_tidy() {
    xargs -d '\n' ls -S | xargs -d '\n' -n 1 -P "$jobs" clang-tidy-22 --quiet -p "$@" 2>&1 |
        sed '/^[0-9]* warnings\{0,1\} generated\.$/d; /) Processing file /d'
}

# check_tidy BUILD_FOLDER: every source file of that build, once for each way that it is compiled.
check_tidy() {
    say "clang-tidy"
    local files
    files=$(sed -n 's/^ *"file": "\(.*\.c\)",\{0,1\}$/\1/p' "$1/compile_commands.json" | sort -u |
        grep -v -F "$root/build/")
    grep -v '_loop\.c$' <<<"$files" | run_tidy "$1"
    # The path analyzer would take minutes over the loops' many instances, on each instruction set.
    # Tests run them under the sanitizers, and against unmapped pages.
    grep '_loop\.c$' <<<"$files" | run_tidy "$1" '--checks=-clang-analyzer-*'
}
