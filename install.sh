#!/bin/sh
# Installs the xiangxin-hook binary on Linux or macOS. All is in functions, so a cut-off download of this file runs nothing.
set -eu

usage() {
  cat <<'TEXT'
Usage: sh install.sh --from LOCATION [--to FOLDER]

  --from  the URL or folder that holds the archives and SHA256SUMS (or set XIANGXIN_DOWNLOAD_URL)
  --to    where to put xiangxin-hook (or set XIANGXIN_INSTALL_DIR; default ~/.local/bin)
TEXT
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit "${2:-1}"
}

has() { command -v "$1" >/dev/null 2>&1; }

platform() {
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "there is no build for $(uname -m) processors; the npm package runs wherever Node 20 does" ;;
  esac
  case $(uname -s) in
    Linux) if ldd --version 2>&1 | grep -qi musl; then echo "linux-$cpu-musl"; else echo "linux-$cpu"; fi ;;
    # A shell under Rosetta reports an Intel processor.
    Darwin) if [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then echo darwin-arm64; else echo "darwin-$cpu"; fi ;;
    *) fail "this script is for Linux and macOS; on Windows, unpack xiangxin-hook-windows-x64.zip into PATH" ;;
  esac
}

# The checksums come from the same place as the archive, so they prove nothing over a connection that can be altered.
check_location() {
  case $from in
    '') fail 'say where the release is, with --from or XIANGXIN_DOWNLOAD_URL' 64 ;;
    https://*) ;;
    *://*)
      printf '%s\n' "$from" | grep -Eq '^http://(127\.0\.0\.1|localhost|\[::1\])(:[0-9]+)?(/|$)' ||
        fail "$from must be https://, a folder, or http:// on this machine" 64
      ;;
  esac
}

fetch() {
  case $from in
    *://*)
      if has curl; then
        curl --fail --silent --show-error --location --proto-redir =https --globoff --output "$work/$1" "$from/$1"
      else
        has wget || fail 'curl or wget is needed'
        wget -q -O "$work/$1" "$from/$1"
      fi
      ;;
    *) cp -- "$from/$1" "$work/$1" ;;
  esac || fail "cannot get $from/$1"
}

verify() {
  expected=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$1" '$2 == name || $2 == "*" name { print tolower($1) }')
  [ -n "$expected" ] || fail "SHA256SUMS does not list $1"
  actual=$(if has sha256sum; then sha256sum; else shasum -a 256; fi <"$work/$1")
  [ "${actual%% *}" = "$expected" ] || fail "the checksum of $1 is wrong, so nothing was installed"
}

main() {
  from=${XIANGXIN_DOWNLOAD_URL:-}
  to=${XIANGXIN_INSTALL_DIR:-}
  while [ $# -gt 0 ]; do
    case $1 in
      --from=*) from=${1#*=} ;;
      --to=*) to=${1#*=} ;;
      --from | --to)
        [ -n "${2:-}" ] || fail "$1 needs a value" 64
        if [ "$1" = --from ]; then from=$2; else to=$2; fi
        shift
        ;;
      -h | --help) usage && exit ;;
      *) fail "unknown argument $1; see --help" 64 ;;
    esac
    shift
  done
  from=${from%/}
  check_location
  to=${to:-${HOME:?is not set, so give --to}/.local/bin}
  # The shell leaves the tilde in --to=~/bin as it is.
  case $to in
    \~ | \~/*) to=$HOME${to#?} ;;
    /*) ;;
    *) to=$PWD/$to ;;
  esac
  to=${to%/}
  name=xiangxin-hook-$(platform).tar.gz
  [ ! -d "$to/xiangxin-hook" ] || fail "$to/xiangxin-hook is a folder"

  # Unpacked beside its place and then renamed, so that an agent at work never meets half a binary.
  { mkdir -p "$to" && work=$(mktemp -d "$to/.xiangxin-install.XXXXXX"); } || fail "cannot write to $to; choose another folder with --to"
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM
  fetch SHA256SUMS
  fetch "$name"
  verify "$name"
  tar -xzof "$work/$name" -C "$work" xiangxin-hook || fail "cannot unpack $name"
  # Linux caches a file from one large write in large pages, which makes each start a fifth quicker.
  dd if="$work/xiangxin-hook" of="$work/new" bs=16384k 2>/dev/null || fail "cannot write to $to; is the disk full?"
  chmod 755 "$work/new"
  version=$("$work/new" --version </dev/null) ||
    fail "the binary does not start here, so nothing was installed (Alpine needs: apk add libstdc++)"
  # A shell runs an empty file as a script that succeeds.
  [ -n "$version" ] || fail "$name holds no working program, so nothing was installed"
  mv -f "$work/new" "$to/xiangxin-hook"

  printf 'Installed xiangxin-hook %s in %s\n' "$version" "$to"
  case :$PATH: in
    *:"$to":*) ;;
    *) printf 'That folder is not in your PATH; add it.\n' ;;
  esac
  printf 'To protect your agents, run: xiangxin-hook install\n'
}

main "$@"
