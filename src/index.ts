import type { Decision } from './engine/decision.ts'
import { evaluateRules } from './engine/evaluate.ts'
import type { HookEvent } from './event.ts'
import { withClaudeToolShape } from './hosts/tools.ts'
import { diskContext } from './pipeline/context.ts'
import { loadConfigFile } from './rules/config.ts'
import { groupsOf } from './rules/groups.ts'
import { projectsAbove, real } from './rules/project.ts'
import type { Config, RuleGroup } from './rules/rule.ts'
import { homeOf } from './store/files.ts'
import { askThrough } from './systemone/ask.ts'
import type { SystemOneClient } from './systemone/protocol.ts'

export type { Command, Effects, Place } from './effects/effects.ts'
export type { Decision, Fired, RequestTrace, RuleTrace, Trace, Verdict } from './engine/decision.ts'
export type { EventName, HookEvent } from './event.ts'
export { loadConfigFile, parseConfig } from './rules/config.ts'
export type { Action, Config, Rule } from './rules/rule.ts'
export { type ClientOptions, XiangxinClient } from './systemone/client.ts'
export { SystemOneError } from './systemone/problem.ts'
export type { Answer, Question, SystemOneClient, SystemOneRequest } from './systemone/protocol.ts'

export interface EvaluateOptions {
  /** The profiles to activate. */
  profiles?: string[]
  /** What rules see as `user_request`. */
  userRequest?: string
}

const resolved = new WeakMap<Config, Map<string, RuleGroup[]>>()

async function groupsFor(config: Config, home: string, profiles: string[]): Promise<RuleGroup[]> {
  const byProfiles = resolved.get(config) ?? new Map<string, RuleGroup[]>()
  const loadPack = async (path: string) => ({ config: loadConfigFile(path) })
  const groups = byProfiles.get(profiles.join()) ?? (await groupsOf([{ config }], { home, loadPack }, profiles))
  resolved.set(config, byProfiles.set(profiles.join(), groups))
  return groups
}

/**
 * Judges one event by one rule file and its packs. The file is trusted, so its `run` checks are run.
 * Without a client, model rules follow `on_error`. Rejects if the call cannot be read, as a shell call with no command.
 */
export async function evaluate(
  event: HookEvent,
  config: Config,
  client?: SystemOneClient,
  { profiles = [], userRequest }: EvaluateOptions = {},
): Promise<Decision> {
  const shaped = withClaudeToolShape({ ...event, tool_response: event.tool_response ?? event.error })
  const home = homeOf(process.env)
  const cwd = shaped.cwd || process.cwd()
  const start = real(shaped.project_dir ?? cwd)
  const place = { cwd, root: projectsAbove(start, home)[0]?.root ?? start, home }
  return evaluateRules(shaped, await groupsFor(config, home, profiles), {
    ...diskContext(place, process.env, client && askThrough(client)),
    profiles: profiles.map((name) => ({ name, trusted: true })),
    userRequest,
  })
}
