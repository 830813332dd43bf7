// Lets a host skip us after a tool. A shell test in front of that hook looks for a marker named after the host's process.
// A marker with text says that no call of that process has needed the hook. Any call that does empties it for good, so
// conversations that share a process cannot undo each other, and without a marker the hook runs.
import { accessSync, constants, existsSync, linkSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { isGate } from '../base/event.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt, claim, storePath, succeeds } from '../base/files.ts'
import { REGISTRY } from '../hosts/registry.ts'
import { HOST_PID_VARIABLE, SKIP_FOLDER } from '../install/hook-arguments.ts'
import type { Rule } from '../rules/language/rule.ts'
import { type Layers, someRule } from '../rules/load/layers.ts'
import type { Delivery } from './delivery.ts'
import { can } from './fit.ts'
import { watchesCalls } from './stop.ts'

const AFTER_TOOL = ['PostToolUse', 'PostToolUseFailure', 'PostToolBatch']

/** Whether a rule is for an event whose hook this host can skip. */
const isSkippable = ({ event }: Rule, host: string): boolean =>
  event.some((name) => AFTER_TOOL.includes(name) || (name === 'PermissionRequest' && REGISTRY[host]?.alwaysRequests))

export function hostPid({ env }: Delivery): string {
  const named = env[HOST_PID_VARIABLE]
  return named && Number(named) > 0 ? String(Number(named)) : String(process.ppid)
}

/** A file that says that our parent also started the prompt's hook: it is the host, and not a shell for one event. */
export const parentPath = (delivery: Delivery): string => delivery.conversation.path(`parent-${hostPid(delivery)}`)

/** By a link, so that it appears whole, and never over one that was emptied. */
function createMarker(path: string): void {
  const draft = `${path}.${process.pid}.tmp`
  try {
    if (claim(draft, 'no rule needs the hook after a tool\n')) linkSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}

const allowsSkipping = (path: string): boolean =>
  succeeds(() => accessSync(path, constants.W_OK)) && Boolean(attempt(() => statSync(path).size))

/** Emptying needs no room on the disk. */
function emptyMarker(path: string): void {
  try {
    if (!claim(path)) writeFileSync(path, '')
  } catch (error) {
    if (allowsSkipping(path))
      throw new Failure(`the rules after this call would be skipped. Delete ${dirname(path)}: ${messageOf(error)}`)
  }
}

const markerPath = (delivery: Delivery): string =>
  storePath(delivery.conversation.home, SKIP_FOLDER, `${delivery.host.name}-${hostPid(delivery)}`)

/** After a call that could not be judged, any rule may need the hook. */
export function stopSkipping(delivery: Delivery): void {
  if (existsSync(markerPath(delivery))) attempt(() => emptyMarker(markerPath(delivery)))
}

const hasHeldText = ({ host, conversation }: Delivery): boolean =>
  (can(host, 'PostToolUse', 'context') || can(host, 'PostToolUse', 'notice')) && existsSync(conversation.path('held'))

/** Records whether the call that is about to run needs the hook afterwards: for a rule, or to carry what is held. */
export function markCall(delivery: Delivery, ahead: Layers[], hasOwnRules: boolean): void {
  const { event, host } = delivery
  if (process.platform === 'win32') return
  const seen = parentPath(delivery)
  if (event.hook_event_name === 'UserPromptSubmit' && !existsSync(seen)) attempt(() => claim(seen))
  if (!isGate(event.hook_event_name)) return
  const path = markerPath(delivery)
  const exists = existsSync(path)
  if (!exists && !existsSync(seen)) return
  const needsHook = (rule: Rule) => isSkippable(rule, host.name) || watchesCalls(rule)
  // With `--config`, the hook after the call may have been given other rules.
  if (hasOwnRules || hasHeldText(delivery) || ahead.some((layers) => someRule(layers, needsHook))) emptyMarker(path)
  else if (!exists) attempt(() => createMarker(path))
}
