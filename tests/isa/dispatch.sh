#!/usr/bin/env bash
# usage: dispatch.sh RIDGEBENCH EMULATED_SPAWN
# One binary picks the best instruction set that each CPU can run, and refuses those that it cannot.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh" "$1" ""
emulated_spawn=$2
# Whole vectors only: unlike a real CPU, qemu 7 faults on the lanes that an AVX2 load masks off.
problem=binary/add/256

# on MODEL ARGUMENT...
on() {
    EMULATOR=qemu-x86_64 QEMU_CPU=$1 QEMU_SET_ENV=LD_PRELOAD=$emulated_spawn \
        qemu-x86_64 "$ridgebench" "${@:2}"
}

# picks MODEL BEST NEXT: the CPU gets BEST, and asking for NEXT is an error that names both.
picks() {
    exits 0 on "$1" check "$problem" -o result.csv
    same "$(cells result.csv isa status)" "$2:pass"
    rm result.*
    exits 2 on "$1" check "$problem" --isa "$3"
    has err "$3"
    has err "$2"
}

picks Nehalem portable avx2
picks Haswell avx2 avx512
# Each of these lacks one thing that the AVX2 loops need. Without XSAVE, no system can save their
# registers.
for feature in fma f16c bmi2 xsave; do
    picks "Haswell,-$feature" portable avx2
done
