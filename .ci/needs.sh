# shellcheck shell=bash
# Installs the programs that the checks need, unless they are there already.

needs_debian() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# For a program that Debian lacks: NAME VERSION, from conda-forge.
needs_conda() {
  local prefix="$PWD/.cache/conda/$1-$2"
  PATH="$PATH:$prefix/bin"
  command -v "$1" >/dev/null && return 0
  command -v micromamba >/dev/null || {
    echo "Put $1 on PATH, or micromamba so that it can be installed." >&2
    return 1
  }
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$1=$2"
}
