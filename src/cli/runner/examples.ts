import { join, resolve } from 'node:path'
import { type Fields, type HookEvent, isAfterTool, isBeforeTool, isFields, isStop } from '../../base/event.ts'
import { withRegexes } from '../../base/regex.ts'
import type { Environment, Place } from '../../base/world.ts'
import { hasSelectors, matchesTools } from '../../engine/candidates.ts'
import type { Context } from '../../engine/context.ts'
import type { GroupedRule, RunResult } from '../../engine/decision.ts'
import { diskContext, effectsWithoutCall } from '../../hook/context.ts'
import { withClaudeToolShape } from '../../hosts/tools.ts'
import { namesReadBy } from '../../rules/language/references.ts'
import type { Example, Rule } from '../../rules/language/rule.ts'
import { pathFrom } from '../../rules/load/groups.ts'
import type { Ask } from '../../systemone/protocol.ts'
import { type Finding, reasonOf, tryRule } from './run-case.ts'

/** Examples happen in folders that no machine has, so that no machine's files change their result. */
const EXAMPLE_HOME = resolve('/home/example')
const EXAMPLE_ROOT = join(EXAMPLE_HOME, 'project')

/** The argument that a bare string stands for, by tool. */
const MAIN_ARGUMENTS = {
  Bash: 'command',
  PowerShell: 'command',
  Write: 'file_path',
  Edit: 'file_path',
  Read: 'file_path',
  WebFetch: 'url',
  WebSearch: 'query',
  Agent: 'prompt',
  Grep: 'pattern',
  Glob: 'pattern',
  Skill: 'skill',
}

const isToolEvent = (name: string): boolean => isBeforeTool(name) || isAfterTool(name)

/** The event that a bare string stands for: a shell command, or the event's main text. */
export function eventFromText(name: string, text: string): HookEvent {
  if (isToolEvent(name)) return { hook_event_name: name, tool_name: 'Bash', tool_input: { command: text } }
  if (isStop(name)) return { hook_event_name: name, last_assistant_message: text }
  return { hook_event_name: name, [name === 'Review' ? 'text' : 'prompt']: text }
}

/** The first common tool that the rule is about, and its main argument. */
async function toolFor({ tools }: Rule): Promise<[name: string, argument?: string]> {
  const fits = ([tool_name]: [string, string]) => !tools || matchesTools(tools, { hook_event_name: '', tool_name })
  const common = await withRegexes(() => Object.entries(MAIN_ARGUMENTS).find(fits))
  // `mcp__db__.*` is its own best example.
  return common ?? [tools?.split('|')[0]?.replace(/\.[*+]/g, 'example') ?? '']
}

async function fieldsFromText(rule: Rule, name: string, text: string): Promise<Fields> {
  const reads = (field: string) => namesReadBy(rule, name).some((path) => path.join('.').startsWith(field))
  const [, argument] = await toolFor(rule)
  if (isAfterTool(name) && !hasSelectors(rule) && (reads('call.output') || reads('tool_response'))) {
    return { tool_input: argument === 'command' ? { command: 'cat example.txt' } : {}, tool_response: text }
  }
  const isAboutCalls = isStop(name) && hasSelectors(rule) && !reads('last_assistant_message')
  return isToolEvent(name) || isAboutCalls ? { tool_input: { [argument ?? 'input']: text } } : eventFromText(name, text)
}

/** The result of `run` that an example states. Either of `code` and `failed` implies the other. */
const statedResult = ({ code, failed, output }: Fields): RunResult => ({
  code: Number(code ?? (failed ? 1 : 0)),
  failed: Boolean(failed ?? code),
  output: String(output ?? ''),
})

export interface ExampleOptions {
  /** Where skills are read, and where programs run. */
  real: Place
  ask?: Ask
  run?: Context['run']
  /** The example happens in the real project, and not in an imaginary one. */
  isReal?: boolean
}

/** Tries a rule on one example. Beside event fields, an example may state `call` facts, `env` and the result of `run`. */
export async function tryExample(example: Example, grouped: GroupedRule, options: ExampleOptions): Promise<Finding> {
  const { group } = grouped
  let { rule } = grouped
  const name = String((isFields(example) && example.hook_event_name) || rule.event[0])
  const text = isFields(example) ? example.text : example
  const given: Fields = {
    ...(typeof text === 'string' && (await fieldsFromText(rule, name, text))),
    ...(isFields(example) && example),
  }
  const { call, env, run: check, user_request, command, tool, input, ...fields } = given
  const realRoot = group.confinedTo ?? options.real.root
  const isReal = options.isReal || (options.run && rule.run)
  const { root, home } = isReal ? { ...options.real, root: realRoot } : { root: EXAMPLE_ROOT, home: EXAMPLE_HOME }
  const place = { root, home, cwd: pathFrom(root, String(fields.cwd ?? '.'), home) }

  const tool_input = fields.tool_input ?? input ?? (command === undefined ? undefined : { command })
  const hasCall = tool_input !== undefined || isToolEvent(name)
  const theCall = hasCall && { tool_name: fields.tool_name ?? tool ?? (await toolFor(rule))[0], tool_input }
  // A last message alone says nothing of the turn's calls, so it is the condition that is on trial.
  if (isStop(name) && !hasCall && !fields.changed_paths) {
    const { runs, unless, reads, writes, deletes, reaches, ...unselective } = rule
    rule = unselective
  }
  const { effects, fact } = diskContext(place, isFields(env) ? (env as Environment) : {})
  const context: Partial<Context> & { place: Place } = {
    place,
    facts: isFields(call) ? call : undefined,
    effects,
    fact,
    userRequest: typeof user_request === 'string' ? user_request : undefined,
    run: isFields(check) ? async () => statedResult(check) : options.run,
    exists: () => true,
    readScript: () => undefined,
    skills: (dirs) => diskContext({ ...options.real, root: realRoot }, process.env).skills(dirs, group.confinedTo),
  }
  if (!hasCall && name !== 'Review') {
    const writes = [fields.changed_paths ?? []].flat().map((path) => pathFrom(place.cwd, String(path), home))
    context.effects = (event) => effectsWithoutCall({ ...event, changed_paths: writes })
  }
  try {
    const event = withClaudeToolShape({ ...fields, ...theCall, hook_event_name: name, cwd: place.cwd } as HookEvent)
    const placed = { rule, group: { ...group, confinedTo: undefined } }
    return await tryRule({ event, context: () => context }, placed, options.ask)
  } catch (error) {
    return { why: reasonOf(error) }
  }
}

/** A rule's examples as one list. */
export const examplesOf = ({ examples }: Rule) =>
  (['hit', 'miss'] as const).flatMap((expect) => (examples?.[expect] ?? []).map((example) => ({ expect, example })))
