import { type Fields, type HookEvent, isFields } from '../base/event.ts'
import { Failure, messageOf } from '../base/failure.ts'
import { attempt, homeOf } from '../base/files.ts'
import type { Host } from '../hosts/host.ts'
import { adapterFor, HOOK_NAMES } from '../hosts/registry.ts'
import { parseHookFlags, REST_DESCRIPTOR, REST_VARIABLE, splitHookArguments } from '../install/hook-arguments.ts'
import { assertOwnHome } from './home.ts'
import { handle, unjudged } from './pipeline.ts'
import { readInput, writeOutput } from './stdio.ts'

const MAX_EVENT_MB = 64

/** What can still be told from broken input: who sent it, and for which event. */
function salvage(text: string): Fields {
  const labels =
    /"(hook_event_name|hookName|cursor_version|timestamp|turn_id|prompt_id|stop_hook_active|stopReason)"\s*:\s*"?([\w.]{0,64})/g
  return Object.fromEntries(
    [...text.slice(0, 1 << 16).matchAll(labels)].reverse().map(([, key, value]) => [key, value]),
  )
}

interface Input {
  payload: Fields
  problem?: Failure
}

function readPayload(): Input {
  const reader = process.env[REST_VARIABLE]
  if (reader) delete process.env[REST_VARIABLE]
  const rest = reader && Number(reader) === process.ppid ? REST_DESCRIPTOR : undefined
  let text = ''
  try {
    const input = readInput(MAX_EVENT_MB << 20, rest)
    text = input.text
    if (!input.whole) throw new Error(`it is over the limit of ${MAX_EVENT_MB} MB`)
    if (!text) throw new Error('it is empty')
    const payload: unknown = attempt(() => JSON.parse(text))
    if (!isFields(payload)) throw new Error('it is not a JSON object')
    return { payload }
  } catch (error) {
    return { payload: salvage(text), problem: new Failure(`the event on stdin cannot be read: ${messageOf(error)}`) }
  }
}

/** The event to answer when a payload cannot be read. Unless it shows otherwise, a tool is about to run. */
function presumedEvent(host: Host, payload: Fields): HookEvent | undefined {
  const stopping = 'stop_hook_active' in payload || 'stopReason' in payload
  try {
    const { hook_event_name, hookName } = payload
    if (hook_event_name ?? hookName) return host.read({ hook_event_name, hookName }, process.env)
  } catch {}
  return { hook_event_name: stopping ? 'Stop' : 'PreToolUse', host: host.name }
}

async function answer(
  args: string[],
  { payload, problem }: Input,
  crashed?: Promise<never>,
): Promise<Fields | undefined> {
  const { env } = process
  const { name, flags } = splitHookArguments(args, HOOK_NAMES)
  const host = await adapterFor(name, payload, env)
  let event: HookEvent | undefined
  try {
    if (problem) throw problem
    event = host.read(payload, env)
    if (!event) return undefined
    await assertOwnHome(homeOf(env), event)
    const judged = handle(event, host, { env, named: name, isOwnProcess: true, ...parseHookFlags(flags) })
    return host.reply(await (crashed ? Promise.race([judged, crashed]) : judged), event, payload)
  } catch (error) {
    event ??= presumedEvent(host, payload)
    return event && host.reply(unjudged(event, host, error), event, payload)
  }
}

/** Half a surrogate pair makes strict parsers reject the whole reply. */
const wellFormed = (_key: string, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value)

const print = (message: Fields) => attempt(() => writeOutput(`${JSON.stringify(message, wellFormed)}\n`))

/** The hidden `resident` command. What cannot be read as an event is left to the one-shot hook, which says why. */
export async function runResident(name = ''): Promise<void> {
  const { reside } = await import('../resident/reside.ts')
  // Its steps count as the one-shot hook's, which `once` knows by its arguments.
  process.argv.splice(2, 1)
  await reside(name, async (text) => {
    const payload: unknown = text.length > MAX_EVENT_MB << 18 ? undefined : attempt(() => JSON.parse(text))
    if (!isFields(payload)) return undefined
    const reply = await answer([name], { payload })
    return reply ? JSON.stringify(reply, wellFormed) : ''
  })
}

/** The hook itself: `args` are an optional host name and flags. Prints one reply or nothing, and exits 0. */
export async function runHook(args: string[]): Promise<void> {
  if (args.at(-1) === '--serve') {
    await (await import('./serve.ts')).serve((payload) => answer(args.slice(0, -1), { payload }), print)
  } else {
    // An error thrown in some callback would end the process with no reply, which lets the tool run.
    const crashed = new Promise<never>((_, fail) => void process.on('uncaughtException', fail))
    const reply = await answer(args, readPayload(), crashed)
    if (reply) print(reply)
  }
  // The host waits for our exit, which an abandoned request would delay.
  process.exit(0)
}
