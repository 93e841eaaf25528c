# shellcheck shell=bash
# What the build needs from the machine, and how to get it. Sourced by ./run and .ci/run.

required_packages=(
    g++ cmake ninja-build ccache mold python3 python3-pip ca-certificates
    libfmt-dev nlohmann-json3-dev libcli11-dev libpng-dev zlib1g-dev
    libgtest-dev libgmock-dev libbenchmark-dev
)
# Boost.PFR came with Boost 1.75, and Debian 12's default is 1.74.
if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    required_packages+=(libboost1.81-dev)
else
    required_packages+=(libboost-dev)
fi
required_ide_packages=(
    qt6-base-dev qt6-svg-dev qt6-tools-dev qt6-tools-dev-tools qt6-l10n-tools qt6-qpa-plugins libgl-dev
    libqscintilla2-qt6-dev fonts-jetbrains-mono fonts-inter
)

# Each entry lists alternatives, best first. Without any of them, one feature is left out.
optional_packages=("libclang-19-dev" "libclang-cpp19-dev" "llvm-19-dev")
optional_ide_packages=(
    "libkf6syntaxhighlighting-dev libkf5syntaxhighlighting-dev"
    "fonts-noto-cjk"
    "qt6-translations-l10n"
)

say() { printf '==> %s\n' "$*" >&2; }
warn() { printf 'warning: %s\n' "$*" >&2; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }
is_available() { [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]; }

# first_that TEST PACKAGE...: prints the first package that passes the test.
first_that() {
    local package
    for package in "${@:2}"; do
        if "$1" "$package"; then
            echo "$package"
            return 0
        fi
    done
    return 1
}

apt_get() {
    local as_root=()
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

# Installs those of the packages that are missing, or exits.
install_packages() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "Installing with apt-get: ${missing[*]}"
    apt_get update || warn "The package lists could not be refreshed."
    # One version of Boost displaces another, which is for the user to allow.
    if ! apt_get install --yes --no-remove --no-install-recommends "${missing[@]}"; then
        say "That failed. As root, run: apt-get install ${missing[*]}"
        exit 3
    fi
}

install_optional_packages() {
    local entry alternatives package missing=()
    for entry in "$@"; do
        read -ra alternatives <<<"$entry"
        if first_that is_installed "${alternatives[@]}" >/dev/null; then
            continue
        elif package=$(first_that is_available "${alternatives[@]}"); then
            missing+=("$package")
        else
            warn "This system offers none of: $entry. Going on without."
        fi
    done
    (install_packages "${missing[@]}") || warn "Going on without: ${missing[*]}"
}

# install_dependencies [ON|OFF]: with the IDE's libraries, or without.
install_dependencies() {
    local required=("${required_packages[@]}") optional=("${optional_packages[@]}")
    if [[ ${1:-ON} == ON ]]; then
        required+=("${required_ide_packages[@]}")
        optional+=("${optional_ide_packages[@]}")
    fi
    if command -v apt-get >/dev/null; then
        install_packages "${required[@]}"
        install_optional_packages "${optional[@]}"
    else
        warn "This system has no apt-get. Install the libraries in docs/building.md with its own tools."
    fi
    "$(dirname "${BASH_SOURCE[0]}")/../resources/package/warpglass-get-nvrtc" ||
        warn "Going on without; the next ./run tries again."
}
