#!/usr/bin/env bash
# usage: packages.sh CHECKOUT
# Builds the last commit from a git URL as a new user would, installs it in each of the three ways,
# deletes the sources, and runs what was installed.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
if [[ ! -e $1/.git ]]; then
    echo "skipped: $1 is not a git checkout"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset ONEDNN_ROOT XNNPACK_ROOT

git clone --quiet "file://$1" clone
# Specialising and optimising the loops would take minutes, and has no bearing on what is installed.
cat >unoptimised <<'END'
#!/bin/sh
exec "$@" -DSIMD_OUT_OF_LINE -O0
END
chmod +x unoptimised
CMAKE_C_COMPILER_LAUNCHER=$work/unoptimised clone/scripts/bench --version
cmake --install clone/build --prefix "$work/from-git" >/dev/null
cpack --config clone/build/CPackConfig.cmake -B packages >/dev/null
rm -rf clone

depends=$(dpkg-deb --field packages/*.deb Depends)
for library in libc6 libgomp1 libhwloc libyaml; do
    [[ $depends == *"$library"* ]]
done

# dpkg installs into a root of its own, and checks the dependencies against a copy of the
# system's list of packages.
mkdir -p from-deb dpkg/{info,updates} from-tarball
cp /var/lib/dpkg/status dpkg/
cp /var/lib/dpkg/info/format dpkg/info/
PATH=$PATH:/usr/sbin:/sbin dpkg --force-not-root --instdir="$work/from-deb" --admindir="$work/dpkg" \
    --log=/dev/null --no-triggers --install packages/*.deb 2>dpkg.log || {
    tail dpkg.log
    exit 1
}
tar -xzf packages/*.tar.gz --strip-components=1 -C from-tarball

# Those loops are slow, so a few problems must do.
few=(quick --filter '^global_pool/')
for prefix in from-git from-deb/usr; do
    "$prefix/bin/ridgebench" run "${few[@]}" --time 1ms --ceilings off -o quick.csv >/dev/null
    (($(grep -c ,pass, quick.csv) == $("$prefix/bin/ridgebench" list "${few[@]}" | wc -l)))
done
from-tarball/bin/ridgebench check "${few[@]}" >/dev/null
