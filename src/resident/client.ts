// The shell's half of a call. The resident writes this script itself, so the two halves are always of one release.
//
// The shell sends its id, its exported variables and the event, each ended by NUL. The resident answers in one line:
// with the shell's id and the reply, with a request for the environment, or with nothing, which leaves the call to the
// one-shot hook. So does end-of-file. One more NUL says that the shell has read the answer.
import { singleQuoted } from '../base/quote.ts'
import { REST_DESCRIPTOR, REST_VARIABLE } from '../install/hook-arguments.ts'
import { CAT } from './address.ts'

export const WANTS_ENVIRONMENT = 'environment'

export interface Lane {
  /** The hook's command. A line with any other, or with flags, is not ours to answer. */
  words: string[]
  pids: number[]
  /** The file that a shell creates to have the lane to itself. */
  lock: string
  /** Paths under /proc, to this script and to the two pipes. */
  script: string
  requests: string
  replies: string
}

/**
 * Only bash and zsh read in blocks. The others take a byte at a time, which beats starting `cat` up to a few kilobytes.
 * They cannot tell the size beforehand, so the resident marks its script as executable while large events are coming.
 */
const READ_EVENT = `if [ "$BASH_VERSION" ]; then
      LC_ALL=C IFS= read -r -N 16384 xx_event && xx_event=$xx_event$(${CAT})
    elif [ "$ZSH_VERSION" ]; then
      LC_ALL=C read -u 0 -k 16384 xx_event && xx_event=$xx_event$(${CAT})
    elif [ -x /proc/self/fd/3 ]; then xx_event=$(${CAT})
    else
      while LC_ALL=C IFS= read -r xx_line; do xx_event="$xx_event$xx_line\n"; done
      xx_event=$xx_event$xx_line
    fi`

/** It runs with the hook's command in "$@" and itself on descriptor 3. If it returns, it has read nothing. */
export function clientScript({ words, pids, lock, script, requests, replies }: Lane): string {
  const [program = '', host = ''] = words.slice(-2).map(singleQuoted)
  const count = words.length
  return `[ ${script} -ef /proc/self/fd/3 ] || return
[ $# = ${count} ] && [ "$${count - 1}" = ${program} ] && [ "$${count}" = ${host} ] || return
set -C +aeu
{ true >${singleQuoted(lock)}; } 2>/dev/null || return
trap '' PIPE
xx_event= xx_reply=
{
  kill -CONT ${pids.join(' ')}
  printf '%s\\0' $$ && export -p && {
    ${READ_EVENT}
    printf '\\0%s\\0' "$xx_event"
  } && while IFS= read -r xx_reply <&5 || xx_reply=; [ "$xx_reply" = ${WANTS_ENVIRONMENT} ]; do
    ${CAT} /proc/self/environ; printf '\\0'
  done
  printf '\\0'
} 2>/dev/null >>${requests} 5<${replies}
trap - PIPE
case $xx_reply in
  "$$ ") ;;
  "$$ "*) printf '%s\\n' "\${xx_reply#* }" ;;
  *) { printf %s "$xx_event" | ${REST_VARIABLE}=$$ "$@"; } ${REST_DESCRIPTOR}<&0 ;;
esac || exit 2
exit 0
`
}
