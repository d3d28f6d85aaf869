#!/bin/sh
# Usage: arguments.sh RIDGEBENCH. Each kind of SUITE argument, and the shipped suites.
set -eux
ridgebench=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

mkdir 'süites'
echo 'problems: [prelu/2]' >süites/b.yml
echo '{"problems": [{"op": "prelu", "shape": [1]}]}' >süites/a.JSON
echo 'not a suite' >süites/notes.txt
echo 'problems: [prelu/3]' | "$ridgebench" list süites - prelu/4 süites/b.yml >ids
printf 'prelu/%s\n' 1 2 3 4 2 | diff - ids

# A folder that happens to bear a shipped suite's name, such as one of results, does not hide it.
mkdir quick
test "$("$ridgebench" list quick | wc -l)" -eq 60
test "$("$ridgebench" list headline | wc -l)" -eq 104
"$ridgebench" list networks >ids
xargs "$ridgebench" list <ids >again
diff ids again

if "$ridgebench" list quik 2>err; then exit 1; fi
grep -q "did you mean 'quick'" err

"$ridgebench" random --count 20 --seed 5 >first.yaml
"$ridgebench" random --count 20 --seed 5 | cmp - first.yaml
if "$ridgebench" random --count 20 --seed 6 | cmp -s - first.yaml; then exit 1; fi
