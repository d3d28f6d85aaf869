# shellcheck shell=bash
# Finds what a job needs and this machine lacks, and installs it from Debian or Ubuntu.

missing=()

# need PACKAGE PROBE...: PACKAGE is missing unless the command PROBE succeeds. A probe, unlike a
# look at dpkg's list, also accepts a tool from conda or from a cluster's modules.
need() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

# need_debian PACKAGE...: for packages that are used by their Debian paths.
need_debian() {
    local package
    for package; do
        need "$package" is_installed "$package"
    done
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1") == installed ]]
}

# Debian's own compiler and CMake may be too old, so those two are left to the user. CMake checks
# their versions.
need_build_tools() {
    local tool
    for tool in "${CC:-cc}" cmake; do
        command -v "${tool%% *}" >/dev/null ||
            die "there is no $tool. docs/install.md says where to get GCC 16 and CMake 4.4."
    done
    need make command -v make
    need pkg-config command -v pkg-config
    need libhwloc-dev pkg-config --exists hwloc
    need libyaml-dev pkg-config --exists yaml-0.1
}

# sudo may ask for a password only when there is someone to type it.
can_sudo() {
    command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }
}

install_missing() {
    ((${#missing[@]} > 0)) || return 0
    local as_root=()
    if ! command -v apt-get >/dev/null; then
        die "this machine lacks what Debian calls: ${missing[*]}" \
            "Install them, or see docs/install.md for a build without root."
    elif ((EUID != 0)); then
        can_sudo || die "packages are missing, and installing them needs root. Run:" \
            "  sudo apt-get update && sudo apt-get install -y ${missing[*]}" \
            "or see docs/install.md for a build without root."
        as_root=(sudo)
    fi
    say "Installing ${missing[*]}"
    # It fails if any one source is out of reach, which need not be the one that has these.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2 ||
        die "apt-get could not install ${missing[*]}" \
            "Install them another way, or see docs/install.md for a build without root."
    missing=()
}
