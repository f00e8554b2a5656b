# shellcheck shell=bash disable=SC2154  # packaging/release sets $root, $cache and $arch
# Fetches what a release is built from, and checks it against the pins in sources.txt and toolchains.txt.

pinned_sources() { grep -v '^#' "$root/packaging/lib/sources.txt"; }
pinned_toolchain() { grep "^$arch " "$root/packaging/lib/toolchains.txt"; }

fetch_sources() {
  local package hash archive missing=()
  mkdir -p "$cache/sources"
  while read -r _ package _ _ archive; do
    [ -f "$cache/sources/$archive" ] || missing+=("$package")
  done < <(pinned_sources)
  if [ ${#missing[@]} -gt 0 ]; then
    say "fetching ${missing[*]}"
    # By way of another folder, so that an interrupted download is not taken for a whole one.
    mkdir -p "$work/downloads"
    (cd "$work/downloads" && "$root/packaging/lib/debian-get" source "${missing[@]}")
    mv "$work"/downloads/*.orig.tar.* "$cache/sources"
  fi
  while read -r _ package _ hash archive; do
    [ -f "$cache/sources/$archive" ] ||
      die "Debian's $package no longer holds $archive. Put a copy in $cache/sources, or pin a newer one in sources.txt"
    sha256sum --check --status <<<"$hash  $cache/sources/$archive" ||
      die "$cache/sources/$archive does not have its pinned hash, $hash. Delete it to fetch it again"
  done < <(pinned_sources)
}

# Sets $toolchain to its folder, and $tools to the start of its programs' names.
fetch_toolchain() {
  local spec hash specs
  toolchain=$cache/toolchain-$arch-$(pinned_toolchain | short_hash)
  tools=$toolchain/bin/$arch-conda-linux-gnu-
  [ ! -f "$toolchain/plain.specs" ] || return 0
  command -v micromamba >/dev/null || die "micromamba is missing; it installs the compiler for glibc 2.17"
  say "fetching the $arch compiler"
  mapfile -t specs < <(pinned_toolchain | awk '{print $2}')
  rm -rf "$toolchain"
  micromamba create -q -y -p "$toolchain" --override-channels -c conda-forge "${specs[@]}"
  # micromamba holds each download to the hash that it records here.
  while read -r _ spec hash; do
    grep -q "\"$hash\"" "$toolchain/conda-meta/${spec//=/-}.json" || die "$spec does not have its pinned hash, $hash"
  done < <(pinned_toolchain)
  # The compiler's own settings would write its folder into every binary, as a place to find libraries.
  "${tools}gcc" -dumpspecs >"$work/plain.specs"
  mv "$work/plain.specs" "$toolchain"
}
