import type { Fields } from '../../base/event.ts'
import { commandWords } from '../../install/command-line.ts'
import { jsonHooks } from '../../install/json-hooks.ts'
import { inForm } from '../../install/line-form.ts'
import { claudeStyleHandler, type Wired, type Wiring } from '../../install/setup.ts'
import { isOlder } from '../../install/version.ts'

// Each version here is the oldest in which we found the thing; it may have come a few releases earlier.
export const MIN_VERSION = '2.1.91'
const EXEC_FORM_SINCE = '2.1.143'
const ON_FAILURE_SINCE = '2.1.306'
const EVENT_SINCE: Record<string, string> = {
  PostToolBatch: '2.1.143',
  UserPromptExpansion: '2.1.143',
  PreModelSwitch: '2.1.263',
  PostModelSwitch: '2.1.263',
  DirectoryAdded: '2.1.263',
  Interrupt: '2.1.337',
  PreSkillShellCommand: '2.1.337',
}

function execHandler(hook: Wired): Fields {
  const [command, ...args] = commandWords(hook.command)
  return { ...claudeStyleHandler(hook), command, args }
}

const FORM = { host: 'claude-code', gated: ['PostToolUse', 'PostToolUseFailure', 'PostToolBatch'] }
const HANDLERS = jsonHooks({ handler: (hook) => (hook.exec ? execHandler(hook) : claudeStyleHandler(hook)) })

/** A release that does not know `args` runs the program alone, which then takes its host for Claude Code. */
export const FORMAT = inForm({ ...FORM, shell: 'optional' }, HANDLERS)

/**
 * The part of `wanted` that a release accepts, and how to write it. One event that it does not know makes an old
 * release discard the whole settings file, so an unknown release gets only what the oldest accepts.
 */
export function wiringFor(wanted: string[], version?: string, windows = process.platform === 'win32'): Partial<Wiring> {
  const events = wanted.filter((event) => !isOlder(version ?? MIN_VERSION, EVENT_SINCE[event] ?? MIN_VERSION))
  const rejected = version ? wanted.filter((event) => !events.includes(event)) : []
  const lacks = (since: string) => version !== undefined && isOlder(version, since)
  // On Windows the shell is Git Bash or PowerShell, and no quoting suits both.
  if (windows && !lacks(EXEC_FORM_SINCE))
    return { events, rejected, exec: true, format: jsonHooks({ handler: execHandler }) }
  if (windows || !lacks(ON_FAILURE_SINCE)) return { events, rejected }
  return { events, rejected, format: inForm({ ...FORM, failsClosedOn: 'PreToolUse' }, HANDLERS) }
}
