# shellcheck shell=bash
# Sourced by the scripts in tests/: where the checkout is, and where tests/setup puts its tools.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${JLAUNCH_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/jlaunch-tests}
export root cache JLAUNCH_TEST_CACHE=$cache

# Formatting and findings change between LLVM releases, so one is pinned.
export llvm=22
