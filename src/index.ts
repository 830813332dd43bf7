import { homedir } from 'node:os'
import { realpath } from './base/disk.ts'
import { EVENTS, type EventName, type HookEvent, isBeforeTool } from './base/event.ts'
import { Failure } from './base/failure.ts'
import { didYouMean } from './base/suggest.ts'
import type { Decision } from './engine/decision.ts'
import { evaluateRules } from './engine/evaluate.ts'
import { diskContext } from './hook/context.ts'
import { withClaudeToolShape } from './hosts/tools.ts'
import type { Config, RuleGroup } from './rules/language/rule.ts'
import { loadConfigFile } from './rules/load/config.ts'
import { fittedToDisk } from './rules/load/folders.ts'
import { groupsOf, hasProfile } from './rules/load/groups.ts'
import { rootAbove } from './rules/load/project.ts'
import { askThrough } from './systemone/ask.ts'
import type { SystemOneClient } from './systemone/protocol.ts'

export { EVENTS, type EventName, type HookEvent } from './base/event.ts'
export type { Place } from './base/world.ts'
export type { Effects } from './calls/effects.ts'
export type { Decision, Fired, RequestTrace, RuleTrace, Trace, Verdict } from './engine/decision.ts'
export type { Command } from './match/command.ts'
export { ACTIONS, type Action, type Config, type Rule } from './rules/language/rule.ts'
export { loadConfigFile, parseConfig } from './rules/load/config.ts'
export { findConfig } from './rules/load/discover.ts'
export { ConfigError } from './rules/validate/read.ts'
export { type ClientOptions, XiangxinClient } from './systemone/client.ts'
export { SystemOneError } from './systemone/problem.ts'
export type { Answer, Question, SystemOneClient, SystemOneRequest } from './systemone/protocol.ts'

export interface EvaluateOptions {
  /** The profiles to activate. */
  profiles?: string[]
  /** What rules see as `user_request`. */
  userRequest?: string
  /** What they see as `user_requests`, oldest first. The last one is `user_request`. */
  userRequests?: string[]
}

const resolved = new WeakMap<Config, Map<string, RuleGroup[]>>()

async function groupsFor(config: Config, home: string, profiles: string[]): Promise<RuleGroup[]> {
  const byProfiles = resolved.get(config) ?? new Map<string, RuleGroup[]>()
  const loadPack = async (path: string) => ({ config: loadConfigFile(path) })
  const groups = byProfiles.get(profiles.join()) ?? (await groupsOf([{ config }], { home, loadPack }, profiles))
  const idle = profiles.find((name) => !hasProfile(groups, name))
  if (idle) throw new Failure(`no rule has the profile "${idle}"`)
  resolved.set(config, byProfiles.set(profiles.join(), groups))
  return groups
}

/**
 * Judges one event by one rule file and its packs. The file is trusted, so its `run` checks are run.
 * Without a client, model rules follow `on_error`. Rejects an event that cannot be read, such as a shell call with no command.
 */
export async function evaluate(
  event: HookEvent,
  config: Config,
  client?: SystemOneClient,
  { profiles = [], userRequest, userRequests = userRequest === undefined ? [] : [userRequest] }: EvaluateOptions = {},
): Promise<Decision> {
  const { hook_event_name: name, tool_name: tool } = event
  if (!EVENTS.includes(name as EventName))
    throw new Failure(`unknown hook_event_name "${name}".${didYouMean(String(name), EVENTS)}`)
  if (isBeforeTool(name) && !tool) throw new Failure(`a ${name} event needs a tool_name`)
  if (typeof config?.source !== 'string') throw new Failure('the config must come from parseConfig or loadConfigFile')
  const shaped = withClaudeToolShape({ ...event, tool_response: event.tool_response ?? event.error })
  const home = homedir()
  const cwd = shaped.cwd || process.cwd()
  const start = realpath(shaped.project_dir ?? cwd)
  const place = { cwd, root: rootAbove(start, home), home }
  const groups = fittedToDisk(await groupsFor(config, home, profiles), place)
  return evaluateRules(shaped, groups, {
    ...diskContext(place, process.env, client && askThrough(client)),
    profiles: profiles.map((name) => ({ name, trusted: true })),
    userRequests,
  })
}
