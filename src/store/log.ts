import { fchmodSync, fstatSync, readSync, renameSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { namesIn } from '../base/disk.ts'
import { type HookEvent, isFields } from '../base/event.ts'
import { messageOf } from '../base/failure.ts'
import { append, attempt } from '../base/files.ts'
import type { Decision, RuleTrace } from '../engine/decision.ts'
import type { Outcome } from '../engine/outcome.ts'
import type { ActiveProfile, CallExemption } from '../rules/language/rule.ts'
import { maskCommands } from '../secrets/commands.ts'
import { mask } from '../secrets/mask.ts'

/** One judged event, as the pipeline hands it over. */
export interface Judged {
  /** Given for a stop. Other events get a random one. */
  id?: string
  event: HookEvent
  decision: Decision
  /** What the host was told, after fallbacks, approvals and Stop counts. */
  outcome: Outcome
  profiles: ActiveProfile[]
  userRequest?: string
  /** Why the outcome is milder than the rules would have it. */
  lifted?: 'approved' | 'paused' | 'max_blocks'
  /** The approval code that a refusal came with. */
  code?: string
  /** For a stop: its project, and what an exemption would cover. */
  project?: string
  exactCalls?: CallExemption[]
  /** The hook's `--config`. */
  config?: string
}

/** One line of the log. */
export interface LogEntry extends Judged {
  v: typeof LOG_VERSION
  id: string
  /** ISO 8601, in UTC. */
  time: string
  /** The dotted paths of the values that were cut to keep the line small. */
  shortened?: string[]
}

export const LOG_VERSION = 1

/** `doctor`'s test call, a program that does not exist, and the id of the rule that denies it. */
export const PROBE = 'xiangxin-doctor-probe'

const MAX_FILE_BYTES = 16 << 20
const MAX_KEPT_BYTES = 1 << 30
const MAX_LINE_CHARS = 1 << 18

/** Tried in turn until the line fits: the longest string, and the most items in a list or object. */
const CUTS = [
  [32_000, 1000],
  [8000, 1000],
  [1000, 100],
  [200, 24],
] as const
const MAX_DEPTH = 24
const MAX_REQUEST_CHARS = 1000

/** A copy within the limits. Adds the path of each value that it cuts to `cut`. */
function shorten(value: unknown, chars: number, items: number, cut: Set<string>, path: string[] = []): unknown {
  if (typeof value === 'string' && value.length > chars) {
    cut.add(path.slice(0, 3).join('.').slice(0, 100))
    return `${value.slice(0, chars).toWellFormed()}…`
  }
  if (typeof value !== 'object' || value === null) return value
  const keys = Object.keys(value)
  const kept = path.length < MAX_DEPTH ? keys.slice(0, items).filter((key) => key.length <= chars) : []
  if (kept.length < keys.length) cut.add(path.slice(0, 3).join('.').slice(0, 100))
  const inner = (key: string) => shorten(value[key as keyof object], chars, items, cut, [...path, key])
  return isFields(value) ? Object.fromEntries(kept.map((key) => [key, inner(key)])) : kept.map(inner)
}

/** What is left of an event that no cut makes small enough. */
function outline({ event, decision, outcome, lifted }: Judged): Judged {
  const { hook_event_name, host, session_id, cwd, tool_name } = event
  const trace = { place: decision.trace.place, ms: decision.trace.ms, rules: [], requests: [] }
  return {
    event: { hook_event_name, host, session_id, cwd, tool_name },
    decision: { action: decision.action, context: [], fired: decision.fired, trace },
    outcome,
    profiles: [],
    lifted,
  }
}

/** Whether a trace is worth telling. A pack rule that looks at every call and finds nothing is not. */
export const isNotable = ({ origin, outcome, answers, run, selection }: RuleTrace): boolean =>
  origin !== 'pack' || outcome !== 'passed' || Boolean(answers ?? run ?? selection)

const randomId = (): string => Math.random().toString(36).slice(2, 11).padEnd(9, '0')

/** Masked, and cut to size. */
export function lineFor({ id = randomId(), decision, ...rest }: Judged): string {
  const trace = { ...decision.trace, rules: decision.trace.rules.filter(isNotable) }
  const judged = {
    ...rest,
    decision: maskCommands({ ...decision, trace }, rest.event.tool_input?.command, trace.effects?.commands),
  }
  const head = { v: LOG_VERSION, id, time: new Date().toISOString() }
  const cut = new Set<string>()
  // What the model judged is worth more room, since it can be labelled and tuned on.
  const cuts = CUTS.slice(trace.requests.length > 0 ? 0 : 1)
  // Every event of a turn repeats its prompt.
  if (trace.requests.length === 0 && judged.userRequest && judged.userRequest.length > MAX_REQUEST_CHARS) {
    const masked = mask(judged.userRequest.slice(0, 8000))
    judged.userRequest = shorten(masked, MAX_REQUEST_CHARS, 0, cut, ['userRequest']) as string
  }
  const size = attempt(() => JSON.stringify(judged).length) ?? Infinity
  const line = (body: unknown) =>
    JSON.stringify({ ...head, ...(body as Judged), shortened: cut.size > 0 ? [...cut] : undefined })
  if (size <= CUTS[1][0]) return line(mask(judged))
  // Masking comes before the last cut, which could leave half a secret that no longer looks like one.
  let body = mask(shorten(judged, CUTS[0][0] * 2, CUTS[0][1], cut))
  for (const [chars, items] of cuts) {
    body = shorten(body, chars, items, cut)
    if (line(body).length <= MAX_LINE_CHARS) return line(body)
  }
  const least = shorten(mask(outline(judged)), 200, 24, cut)
  return JSON.stringify({ ...head, ...(least as Judged), shortened: ['event', 'decision'] })
}

/** Appends a line in one write, starting afresh if a killed writer left half of one. Gives the size before it. */
export function appendLine(path: string, line: string): number {
  let size = 0
  append(path, (file) => {
    const stats = fstatSync(file)
    const last = new Uint8Array([10])
    size = stats.isFile() ? stats.size : 0
    if (size > 0) readSync(file, last, 0, 1, size - 1)
    if (stats.isFile() && stats.mode & 0o077) attempt(() => fchmodSync(file, 0o600))
    return last[0] === 10 ? `${line}\n` : `\n${line}\n`
  })
  return size
}

/** The files that a log has been rotated into, oldest first: `log.jsonl` becomes `log.TIME-PID.jsonl`. */
export function rotatedFiles(path: string): string[] {
  const extension = extname(path)
  const stem = basename(path, extension)
  const isRotated = (name: string) => name.replace(/\.\d{13}-\d+(?=\.[^.]*$|$)/, '') === stem + extension
  return namesIn(dirname(path))
    .filter((name) => name !== stem + extension && isRotated(name))
    .sort()
    .map((name) => join(dirname(path), name))
}

/** Several hooks may rotate at once. Each uses a new name, and old files go by total size, so none loses a line. */
function rotate(path: string): void {
  if (statSync(path).size < MAX_FILE_BYTES) return
  const extension = extname(path)
  renameSync(path, join(dirname(path), `${basename(path, extension)}.${Date.now()}-${process.pid}${extension}`))
  let newer = 0
  for (const file of rotatedFiles(path).reverse()) {
    if (newer >= MAX_KEPT_BYTES) rmSync(file, { force: true })
    else newer += statSync(file).size
  }
}

export const isProbe = ({ event, decision, outcome }: Judged): boolean =>
  event.tool_input?.command === PROBE && outcome.action === 'deny' && decision.fired.some(({ rule }) => rule === PROBE)

/** Appends one masked line to each log, rotating it when full. Never throws: it gives what went wrong with each. */
export function writeLog(paths: string[], judged: Judged): string[] {
  const line = paths.length > 0 && !isProbe(judged) && attempt(() => lineFor(judged))
  if (!line) return []
  return [...new Set(paths)].flatMap((path) => {
    try {
      if (appendLine(path, line) >= MAX_FILE_BYTES) attempt(() => rotate(path))
      return []
    } catch (error) {
      return `events are missing from the log ${path}: ${messageOf(error)}`
    }
  })
}
