#!/bin/sh
# Installs what the demo, the tests and the benchmarks need on Debian 12, where it is missing.
set -e

# Not gcc-multilib, which conflicts with the cross compilers.
packages="gcc gcc-12-multilib g++ lib32stdc++-12-dev make cmake ninja-build pkg-config git libxml2-utils groff-base
    time hyperfine googletest libstb-dev
    clang-22 lld-22 llvm-22 llvm-22-dev libclang-rt-22-dev clang-format-22 clang-tidy-22
    clang-19 llvm-19 libclang-rt-19-dev clang-16 llvm-16 libclang-rt-16-dev
    clang-15 llvm-15 libclang-common-15-dev clang-14 llvm-14 libclang-rt-14-dev
    clang-13 llvm-13 libclang-common-13-dev
    gcc-12-aarch64-linux-gnu gcc-12-riscv64-linux-gnu
    gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm qemu-user gdb-multiarch patch"

missing=
for package in $packages; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    [ "$(id -u)" = 0 ] || as_root=sudo
    echo "Installing:$missing"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

# Debian 12 has no clang 23, and conda-forge has.
if [ ! -x build/llvm-23/bin/clang-23 ] && ! command -v clang-23 >/dev/null; then
    if command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$PWD/build/llvm-23" -c conda-forge clang-23 compiler-rt=23.1.3
    else
        echo "note: without micromamba there is no clang 23, and its tests will be skipped"
    fi
fi
