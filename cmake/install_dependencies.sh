# shellcheck shell=bash
# What the build needs from the machine, and how to get it. Sourced by ./run and .ci/run.

required_packages=(
    g++ cmake ninja-build ccache mold python3 python3-pip ca-certificates
    libfmt-dev nlohmann-json3-dev libcli11-dev libpng-dev zlib1g-dev
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
    qt6-base-dev qt6-svg-dev qt6-tools-dev qt6-tools-dev-tools qt6-l10n-tools qt6-qpa-plugins libgl-dev
    libqscintilla2-qt6-dev fonts-jetbrains-mono fonts-inter
)

# Each entry lists alternatives, best first. Without any of them, one feature is left out.
optional_packages=(
    "libkf6syntaxhighlighting-dev libkf5syntaxhighlighting-dev"
    "libclang-19-dev"
    "libclang-cpp19-dev"
    "llvm-19-dev"
    "fonts-noto-cjk"
    "qt6-translations-l10n"
)

# PTX from NVRTC 13.0 loads on every CUDA 13 driver; PTX from a later NVRTC needs a driver as late.
declare -A nvrtc_wheels=([13]="nvidia-cuda-nvrtc==13.0.88" [12]="nvidia-cuda-nvrtc-cu12==12.9.86")
first_cuda_13_driver=580
nvdisasm_wheel="nvidia-cuda-nvdisasm==13.2.86"
data_folder=${XDG_DATA_HOME:-$HOME/.local/share}/warpglass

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
    if ! apt_get install --yes --no-install-recommends "${missing[@]}"; then
        say "That failed. As root, run: apt-get install ${missing[*]}"
        exit 3
    fi
}

install_optional_packages() {
    local entry alternatives package missing=()
    for entry in "${optional_packages[@]}"; do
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

# Whether a file matching the pattern is in a CUDA toolkit, or was unpacked by an earlier run.
toolkit_has() {
    local toolkit
    for toolkit in ${CUDA_HOME:+"$CUDA_HOME"} /usr/local/cuda "$data_folder"/nvidia/*; do
        compgen -G "$toolkit/$1" >/dev/null && return 0
    done
    return 1
}

# unpack_wheel WHEEL PURPOSE. The files are moved into place only once the download is whole.
unpack_wheel() {
    local staging
    say "Installing NVIDIA's $1 into $data_folder/nvidia, under NVIDIA's licence"
    if mkdir -p "$data_folder" && staging=$(mktemp -d "$data_folder/download.XXXXXX"); then
        python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --retries 1 \
            --no-deps --only-binary :all: --target "$staging" "$1" >&2 &&
            cp -alf "$staging/nvidia" "$data_folder/" && rm -rf "$staging" && return 0
        rm -rf "$staging"
    fi
    warn "$1 could not be installed. Going on without $2; the next ./run tries again."
}

# Code from NVRTC 13 does not load on an older driver.
cuda_major() {
    local driver
    driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null) || true
    if [[ $driver =~ ^([0-9]+)\. ]] && ((BASH_REMATCH[1] < first_cuda_13_driver)); then
        echo 12
    else
        echo 13
    fi
}

install_dependencies() {
    local cuda
    cuda=$(cuda_major)
    if command -v apt-get >/dev/null; then
        install_packages "${required_packages[@]}"
        install_optional_packages
    else
        warn "This system has no apt-get. Install the libraries in docs/building.md with its own tools."
    fi
    toolkit_has "lib*/libnvrtc.so.$cuda" || unpack_wheel "${nvrtc_wheels[$cuda]}" "GPU runs and SASS"
    toolkit_has bin/nvdisasm || command -v nvdisasm >/dev/null || unpack_wheel "$nvdisasm_wheel" "SASS"
}
