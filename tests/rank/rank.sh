#!/bin/sh
# Usage: rank.sh RANK RIDGEBENCH. Its figures on made-up rows, and that a real draw loses no problem.
set -eu
rank=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

has() {
    grep -qF -- "$1" "$scratch/out" || { cat "$scratch/out" && echo "lacks: $1" && exit 1; }
}

cat >"$scratch/rows.csv" <<'END'
problem,op,dir,backend,impl,threads,status,note,median_us,bytes,roof_pct
a,pool,forward,builtin,x+stream,1,pass,"one, ""two""",100,65536,80
a,pool,forward,onednn,jit,1,relaxed,,95,65536,84
a,pool,forward,xnnpack,nd,1,pass,,80,65536,100
a,pool,forward,builtin,x,2,pass,,120,65536,5
a,pool,forward,onednn,jit,2,fail,,,65536,
b,binary,forward,builtin,y,1,pass,,10,65535,1
b,binary,forward,onednn,jit,1,pass,,9.5,65535,1
b,binary,forward,builtin,y,2,pass,,10.5,65535,1
END
"$rank" "$scratch/rows.csv" >"$scratch/out"
has '4 rows timed, 2 of them beside a peer; 0 skipped; 1 rows of peers failed'
has 'Under 0.9 of a peer: 1 rows, 25.0% of all'
has '2 rows of 64 KB and more: geometric mean 20.0%, minimum 5.0%'
has 'slower than one: 1 of 2 rows'
has '0.80 xnnpack'
sed -n 3p "$scratch/out" | grep -q '^  5.0 .* a$'

# A row counts for no more than its roof.
echo 'd,prelu,forward,builtin,z,1,pass,,10,65536,2000' >>"$scratch/rows.csv"
"$rank" "$scratch/rows.csv" >"$scratch/out"
has '3 rows of 64 KB and more: geometric mean 34.2%'

echo 'c,prelu,forward,builtin,z,1,fail,,,8,' >>"$scratch/rows.csv"
"$rank" "$scratch/rows.csv" >"$scratch/out" && exit 1
has 'fail on 1 threads: c'

"$rank" --program "$2" --backend builtin --count 12 --seed 1 --max-size 999 --time 1ms \
    --output "$scratch" >"$scratch/out"
test "$(grep -c ',builtin,' "$scratch/benchdnn.csv")" -gt 0
test "$(cut -d , -f 5 "$scratch/yaml.csv" "$scratch/benchdnn.csv" | sort -u | grep -c /)" -eq 12
