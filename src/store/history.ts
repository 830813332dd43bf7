import { existsSync } from 'node:fs'
import { type Fields, isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import type { Decision } from '../engine/decision.ts'
import { readJsonLines } from './jsonl.ts'
import { LOG_VERSION, type LogEntry, rotatedFiles } from './log.ts'

const MAX_NAMESAKES = 5

/** Told of each line that is skipped. */
export type OnSkip = (where: string, why: string) => void

const isText = (value: unknown): boolean => typeof value === 'string'
const isListOfFields = (value: unknown): boolean => Array.isArray(value) && value.every(isFields)

/** Whether a value has the parts of an entry that every view relies on. */
export function isLogEntry(value: unknown): value is LogEntry {
  const { id, time, event, outcome, decision } = (value ?? {}) as Partial<LogEntry>
  return (
    [id, time, event?.hook_event_name, decision?.trace?.place?.cwd].every(isText) &&
    isFields(outcome) &&
    isText(outcome.action ?? '') &&
    [decision?.fired, decision?.trace.rules, decision?.trace.requests].every(isListOfFields) &&
    (decision as Decision).trace.rules.every(
      ({ rule, source, action = '' }) => isText(rule) && isText(source) && isText(action),
    )
  )
}

/** Why a line could not be read as the given version of a format. */
export function lineProblem(value: Fields | undefined, version: number): string {
  if (typeof value?.v !== 'number') return 'the line is damaged, or was not written by this program'
  return value.v > version ? `the line is in format ${value.v}, from a newer release` : 'the line is damaged'
}

/** The files of a log that exist, oldest first. */
export const filesOfLog = (path: string): string[] => [...rotatedFiles(path), path].filter((file) => existsSync(file))

/** Streams the entries of one file. */
export function* entriesOfFile(file: string, onSkip: OnSkip, wanted?: (line: string) => boolean): Generator<LogEntry> {
  for (const { where, value } of readJsonLines(file, wanted)) {
    if (value?.v === LOG_VERSION && isLogEntry(value)) yield value
    else onSkip(where, lineProblem(value, LOG_VERSION))
  }
}

/** A call that is stopped again has the same id. */
const eventKey = ({ id, time }: LogEntry): string => id + time

/** Streams the entries of all the logs. An event that went to several of them comes once. */
export function* entriesOf(logs: string[], onSkip: OnSkip, wanted?: (line: string) => boolean): Generator<LogEntry> {
  const seen = new Set<string>()
  for (const [index, log] of logs.entries()) {
    for (const file of filesOfLog(log)) {
      for (const entry of entriesOfFile(file, onSkip, wanted)) {
        if (seen.has(eventKey(entry))) continue
        if (index < logs.length - 1) seen.add(eventKey(entry))
        yield entry
      }
    }
  }
}

/** The newest entries that pass, oldest first. Older files are opened only if they are needed. */
export function latestEntries(
  logs: string[],
  onSkip: OnSkip,
  passes: (entry: LogEntry) => boolean,
  limit: number,
): LogEntry[] {
  const found = logs.flatMap((log) => {
    let newer: LogEntry[] = []
    for (const file of filesOfLog(log).reverse()) {
      if (newer.length >= limit) break
      let kept: LogEntry[] = []
      for (const entry of entriesOfFile(file, onSkip)) {
        if (passes(entry) && kept.push(entry) >= 2 * limit) kept = kept.slice(-limit)
      }
      newer = [...kept, ...newer]
    }
    return newer
  })
  const distinct = [...new Map(found.map((entry) => [eventKey(entry), entry])).values()]
  return distinct.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)).slice(-limit)
}

/** The one entry whose id starts with `start`, or the newest for `last`. */
export function findEntry(logs: string[], onSkip: OnSkip, start: string): LogEntry {
  if (start === 'last') {
    const [last] = latestEntries(logs, onSkip, () => true, 1)
    if (!last) throw new Failure(`there is no event in ${logs.join(' or ')} yet`)
    return last
  }
  const starts = [start.toLowerCase(), start.toUpperCase()]
  const found = new Map<string, LogEntry>()
  for (const entry of entriesOf(logs, onSkip, (line) => starts.some((it) => line.includes(`"${it}`)))) {
    const isWanted = found.size < MAX_NAMESAKES || starts.includes(entry.id)
    if (isWanted && starts.some((it) => entry.id.startsWith(it))) found.set(entry.id, entry)
  }
  const exact = starts.map((id) => found.get(id)).find(Boolean)
  const [first, second] = exact ? [exact] : found.values()
  if (!first)
    throw new Failure(`no event in ${logs.join(' or ')} has the id "${start}". \`xiangxin-hook log\` lists ids.`)
  if (second) throw new Failure(`"${start}" is the start of several ids: ${[...found.keys()].join(', ')}`)
  return first
}
