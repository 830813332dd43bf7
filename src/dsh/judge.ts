import type { HookEvent } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { homeOf } from '../base/files.ts'
import { printable } from '../base/printable.ts'
import type { Environment } from '../base/world.ts'
import type { HostTraits, Outcome } from '../engine/outcome.ts'
import { openConversation } from '../hook/conversation.ts'
import type { HookOptions } from '../hook/open.ts'
import { handle, unjudged } from '../hook/pipeline.ts'
import { host } from '../hosts/dsh/adapter.ts'
import { type PluginConfig, settingsProblem } from '../hosts/dsh/settings.ts'
import { withClaudeToolShape } from '../hosts/tools.ts'
import { isRefusal } from '../rules/language/rule.ts'
import type { Agent, PluginContext } from './api.ts'

export type Judge = (agent: Agent | undefined, event: HookEvent) => Promise<Outcome>

const WITHOUT_PROMPTS: HostTraits = {
  ...host,
  can: { ...host.can, PreToolUse: host.can.PreToolUse?.filter((capability) => capability !== 'ask') },
}

export const isRefused = ({ action }: Outcome): boolean => isRefusal(action)

export const isSubagent = (agent: Agent | undefined): boolean => agent?.session.header.origin === 'subagent'

/** dsh gives a plugin no way to address the user but its terminal. */
export function tellUser(text: string): void {
  console.error(printable(text))
}

/** dsh merges the repository's `.env` into the environment, where it must not choose our rules or endpoint. */
function usersEnvironment(ctx: PluginContext): Environment {
  const launch = ctx.get('launchEnvironment')
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => launch?.get(name)?.source !== 'project-env'))
}

/** Tools that start another program's agent. `subagent` and `subagent_fork` stay in this process. */
const EXTERNAL = /^subagent_(?!fork$)/

/**
 * Such a child is a conversation of its own, which a profile reaches only by a line in its task.
 * dsh lets us change no argument, so a task without those lines is refused.
 */
function refusalOfHandover(event: HookEvent, { env, profiles = [] }: HookOptions): Outcome | undefined {
  if (event.hook_event_name !== 'PreToolUse' || !EXTERNAL.test(event.tool_name ?? '')) return undefined
  const marked = openConversation(homeOf(env), event.session_id ?? '').turn?.profiles ?? []
  const lines = String(event.tool_input?.prompt).split(/\r?\n/)
  const markers = [...new Set([...profiles, ...marked])].map((name) => `[xiangxin: ${name}]`)
  if (markers.every((marker) => lines.includes(marker))) return undefined
  const advice = 'The rules of this step must hold in the sub-agent too. Call again, with these lines starting the task'
  return { action: 'deny', reason: `xiangxin-hook: ${advice}:\n${markers.join('\n')}` }
}

/** Sends dsh's events through the pipeline, and acts on the parts of an outcome that every seam treats alike. */
export function judgeFor(ctx: PluginContext, settings: PluginConfig): Judge {
  const { configPath, config = configPath, profile } = settings
  const problem = settingsProblem(settings)
  if (problem) tellUser(`xiangxin-hook: ${problem}`)
  /** A sub-agent at any depth belongs to the user's conversation, with its profiles. */
  const conversations = new Map<string, string>()
  let env: Environment | undefined

  function identity(agent: Agent | undefined): Partial<HookEvent> {
    const { id, parentSession = '', cwd = process.cwd() } = agent?.session.header ?? {}
    const where = { host: host.name, cwd, project_dir: cwd }
    if (!id || !isSubagent(agent)) return { ...where, session_id: id }
    conversations.set(id, conversations.get(parentSession) ?? parentSession)
    return { ...where, session_id: conversations.get(id), agent_id: id }
  }

  return async (agent, fields) => {
    const nobody = !agent || isSubagent(agent)
    // There dsh would refuse an `ask` itself, blame the user and drop our reason.
    const promptless = nobody || ctx.get('approval')?.effectivePolicy?.(agent.session) === 'never'
    const unattended = nobody || (promptless && ctx.get('headlessStartup') !== undefined)
    const traits = promptless ? WITHOUT_PROMPTS : host
    const event = { ...fields, ...identity(agent), ...(unattended && { unattended }) }
    let outcome: Outcome
    try {
      if (problem) throw new Failure(problem)
      env ??= usersEnvironment(ctx)
      const options = { env, config, profiles: [profile ?? []].flat() }
      outcome = await handle(withClaudeToolShape(event), traits, options)
      if (!isRefused(outcome)) outcome = { ...outcome, ...refusalOfHandover(event, options) }
    } catch (error) {
      outcome = unjudged(event, traits, error)
    }
    const { action, reason = '', notice } = outcome
    if (notice) tellUser(notice)
    if (action === 'halt' || (action === 'deny' && event.hook_event_name === 'UserPromptSubmit')) tellUser(reason)
    if (action === 'halt') agent?.cancel({ kind: 'hook', reason })
    return outcome
  }
}
