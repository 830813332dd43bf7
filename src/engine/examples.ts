// What a rule's examples stand for.
import { type Fields, type HookEvent, isAfterTool, isBeforeTool, isFields, isStop } from '../base/event.ts'
import { withRegexes } from '../base/regex.ts'
import { namesReadBy } from '../rules/language/references.ts'
import type { Example, Rule } from '../rules/language/rule.ts'
import { hasSelectors, matchesTools } from './candidates.ts'
import type { RunResult } from './decision.ts'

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

/** Beside event fields, an example may state `call` facts, `env`, the user's requests and the result of `run`. */
export async function readExample(example: Example, rule: Rule) {
  const name = String((isFields(example) && example.hook_event_name) || rule.event[0])
  const text = isFields(example) ? example.text : example
  const given: Fields = {
    ...(typeof text === 'string' && (await fieldsFromText(rule, name, text))),
    ...(isFields(example) && example),
  }
  const { call, env, run, user_request, user_requests, command, tool, input, ...fields } = given
  const tool_input = fields.tool_input ?? input ?? (command === undefined ? undefined : { command })
  const hasCall = tool_input !== undefined || isToolEvent(name)
  const theCall = hasCall && { tool_name: fields.tool_name ?? tool ?? (await toolFor(rule))[0], tool_input }
  return {
    event: { ...fields, ...theCall, hook_event_name: name } as HookEvent,
    facts: isFields(call) ? call : undefined,
    env: isFields(env) ? env : {},
    run: isFields(run) ? statedResult(run) : undefined,
    userRequests: [user_requests ?? user_request].flat().filter((it) => typeof it === 'string'),
  }
}

/** A rule's examples as one list. */
export const examplesOf = ({ examples }: Rule) =>
  (['hit', 'miss'] as const).flatMap((expect) => (examples?.[expect] ?? []).map((example) => ({ expect, example })))
