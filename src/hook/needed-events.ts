// Has a host that reloads its settings send the events that rules need, before the first of them is due.

import { fileVersion } from '../base/background.ts'
import { EVENTS } from '../base/event.ts'
import { attempt, readStored, storePath, writeStored } from '../base/files.ts'
import { say } from '../base/language.ts'
import { listensTo } from '../engine/candidates.ts'
import { REGISTRY } from '../hosts/registry.ts'
import type { Rule } from '../rules/language/rule.ts'
import { type Layers, someRule } from '../rules/load/layers.ts'
import type { Delivery } from './delivery.ts'
import { tellOnce } from './notices.ts'
import { watchesCalls } from './stop.ts'

/** Claude Code takes about a second to notice a change, and applies it once our hook on that has ended. */
const MAX_RELOAD_MS = 4000
const APPLY_MS = 250
const POLL_MS = 25

const needs = (rule: Rule, event: string): boolean =>
  listensTo(rule, event) || (event === 'PostToolUse' && watchesCalls(rule))

/** The events that some rule needs. */
export const neededEvents = (...all: Layers[]): string[] =>
  EVENTS.filter((event) => all.some((layers) => someRule(layers, (rule) => needs(rule, event))))

/** When a hook last added events, in any conversation. */
const addedPath = ({ conversation }: Delivery): string => storePath(conversation.home, 'cache', 'events-added')

/** Waits for the host to take in events that were just added, and gives whether it said that it has. */
async function waitForReload(delivery: Delivery): Promise<boolean> {
  const added = readStored<{ at: number }>(addedPath(delivery))?.at ?? 0
  while (Math.abs(Date.now() - added) < MAX_RELOAD_MS) {
    const reloaded = delivery.conversation.read('reloaded')?.at ?? 0
    if (reloaded >= added && Date.now() > reloaded + APPLY_MS) return true
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
  return false
}

/** `host` is the one whose settings started us, and `all` are the rules that may apply to the coming events. */
export async function hookNeededEvents(delivery: Delivery, host: string, all: [Layers, ...Layers[]]): Promise<void> {
  const { event, conversation, env, notices, language } = delivery
  const basics = REGISTRY[host]?.basics
  const needsMore = (rule: Rule) => rule.event.some((name) => !basics?.includes(name)) || watchesCalls(rule)
  if (event.hook_event_name === 'ConfigChange') return attempt(() => conversation.write('reloaded', { at: Date.now() }))
  if (!basics || !all.some((layers) => someRule(layers, needsMore))) return

  const needed = neededEvents(...all)
  const checked = conversation.read('hooked')
  const isSame = Object.entries(checked?.versions ?? {}).every(([file, was]) => (fileVersion(file) ?? '') === was)
  if (isSame && needed.every((name) => checked?.needed.includes(name))) return

  const unhooked = await (await import('../hosts/on-demand.ts')).unhookedEvents(
    host,
    needed,
    all[0].place,
    env,
    language,
  )
  if (!unhooked) return
  const { addable, add, versions, warning } = unhooked
  const failure = addable.length > 0 ? add() : undefined
  const hasAdded = addable.length > 0 && !failure
  if (hasAdded) attempt(() => writeStored(addedPath(delivery), { at: Date.now() }))
  const hasReloaded = await waitForReload(delivery)
  const added = say(
    language,
    `a rule needs ${addable.join(', ')}, so that was added to the hooks of ${host}.`,
    `有规则需要 ${addable.join('、')}，已把它加入 ${host} 的钩子。`,
  )
  const advice = say(
    language,
    ' It has not reloaded them yet: restart it to be sure that those rules run.',
    '它还没有重新加载，重启后这些规则才一定会运行。',
  )
  if (hasAdded) notices.push(hasReloaded ? added : added + advice)
  for (const text of [warning, failure]) if (text) tellOnce(delivery, text)
  attempt(() => conversation.write('hooked', { needed, versions }))
}
