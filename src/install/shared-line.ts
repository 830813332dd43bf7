// The lines of `install --project --shared`. They name no path, and let a teammate who lacks the program work on.
import { HOST_PID_VARIABLE, SKIP_FOLDER } from './hook-arguments.ts'
import type { Wiring } from './setup.ts'

const UNLESS_FOUND = 'PATH="$PATH:$HOME/.local/bin"; command -v xiangxin-hook >/dev/null || '
/** Some hosts report a hook that leaves its input unread. */
const SKIP = 'exec cat >/dev/null'
const AFTER_TOOL = ['PostToolUse', 'PostToolUseFailure', 'AfterTool']
const HOW_TO_GET =
  'This project guards agents with xiangxin-hook, which you do not have, so its rules are off for you. ' +
  'To get it, run npm start in a clone of xiangxin-hook, and then dist/xiangxin-hook install.'

export const isSharedLine = (line: string): boolean => line.startsWith(UNLESS_FOUND)

/** Our command, with any flags that were added, out of a shared line. */
export const commandInSharedLine = (line: string): string => /=\$PPID (.*?)( \|\| exit \d)?$/.exec(line)?.[1] ?? ''

/** A team may reword the message, for instance to name its own download. */
export const withUsualMessage = (line: string): string =>
  line.replace(/(?<="systemMessage":")[^']*(?="\}')/, HOW_TO_GET)

export function sharedLine(host: string, event: string, { events, shared }: Wiring): string {
  const isFirstTime = 'mkdir -p "$HOME/.cache" && mkdir "$HOME/.cache/xiangxin-hook-told" 2>/dev/null'
  const tell = `{ ${isFirstTime} && echo '${JSON.stringify({ systemMessage: HOW_TO_GET })}'; ${SKIP}; }`
  const marker = `"$HOME/.xiangxin/${SKIP_FOLDER}/${host}-$PPID"`
  return [
    UNLESS_FOUND + (shared?.tellsOn.includes(event) ? tell : SKIP),
    ...(AFTER_TOOL.includes(event) ? [`[ -s ${marker} ] && [ -w ${marker} ] && ${SKIP}`] : []),
    `${HOST_PID_VARIABLE}=$PPID xiangxin-hook ${host} || exit ${event === events[0] ? 2 : 1}`,
  ].join('; ')
}
