#!/usr/bin/env bash
# npm run release:smoke: runs each archive in dist/release/ that a Debian x64 machine can run, with no network.
# Needs root, for chroot and the network namespace.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} != isolated ]]; then
  # shellcheck source=.ci/needs.sh
  source .ci/needs.sh
  needs_debian iproute2 gcc musl qemu-user libc6-arm64-cross
  exec unshare --net --mount bash build/smoke.sh isolated
fi

ip link set lo up
release=$PWD/dist/release
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
export HOME=$work/home
(cd "$release" && sha256sum --check --quiet SHA256SUMS)

unpack() {
  mkdir "$work/$1"
  tar -xzf "$release/xiangxin-hook-$1.tar.gz" -C "$work/$1"
}

# A home whose rule file takes YAML, the schema, the shell parser and a path glob to enforce.
furnish() {
  mkdir -p "$1/.xiangxin" "$1/project/.git"
  echo 'rules: [{id: frozen, event: PreToolUse, writes: migrations/**, then: deny, message: No.}]' >"$1/.xiangxin/hooks.yaml"
}

# judges LABEL PROJECT COMMAND…: the hook that COMMAND starts gives three known verdicts. The shell lines are only data.
judges() {
  local label=$1 project=$2 line expected reply
  shift 2
  while IFS='|' read -r line expected; do
    reply=$(printf '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
      "$project" "$line" | "$@" claude-code | cat)
    [[ ${reply:-nothing} =~ $expected ]] || {
      echo "$label: \"$line\" should match $expected, but got: $reply" >&2
      exit 1
    }
  done <<'CASES'
git status|^nothing$
rm -rf ~|"permissionDecision":"deny"
echo x > migrations/1.sql|"deny".*frozen
CASES
  echo "ok  $label"
}

furnish "$HOME"

unpack linux-x64
root=$work/linux-x64
ldd "$root/xiangxin-hook" | grep -o '/[^ ]*' | xargs cp --parents --dereference --target-directory "$root"
mkdir "$root/proc" "$root/dev"
touch "$root/dev/urandom"
furnish "$root/home"
# shellcheck disable=SC2016
judges 'linux-x64, in a root that holds only the C library' /home/project \
  unshare --mount sh -c 'mount -t proc proc "$0/proc" && mount --bind /dev/urandom "$0/dev/urandom" && HOME=/home exec chroot "$0" /xiangxin-hook "$1"' "$root"

# Debian has no libstdc++ for musl. This lets musl's loader take the glibc one, by defining what that imports and musl lacks.
unpack linux-x64-musl
gcc -shared -fPIC -nostdlib -x c -o "$work/linux-x64-musl/ld-linux-x86-64.so.2" - <<'C'
char __libc_single_threaded;
int __cpu_model[4];
void __cpu_indicator_init(void) {}
int __cxa_thread_atexit_impl(void) { return 0; }
#define NEVER_CALLED(name) void name(void) { __builtin_trap(); }
NEVER_CALLED(arc4random) NEVER_CALLED(__strftime_l) NEVER_CALLED(_dl_find_object)
C
judges 'linux-x64-musl, on musl' "$HOME/project" \
  env LD_LIBRARY_PATH="$work/linux-x64-musl:/usr/lib/x86_64-linux-gnu" "$work/linux-x64-musl/xiangxin-hook"

unpack linux-arm64
judges 'linux-arm64, under qemu-user' "$HOME/project" qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/linux-arm64/xiangxin-hook"

echo 'Not run: linux-arm64-musl, darwin-x64, darwin-arm64. For windows-x64, see npm run test:windows.'
