import { existsSync } from 'node:fs'
import { extname } from 'node:path'
import { isFields } from '../base/event.ts'
import { Failure } from '../base/failure.ts'
import { attempt, writeAtomically } from '../base/files.ts'
import { readRuleFile } from '../rules/validate/read.ts'
import type { Answer, Question } from '../systemone/protocol.ts'

const RECORDING_VERSION = 1

/** What the model answered about one rule's examples. */
export interface Recording {
  model: string
  questions: Record<string, Question>
  cases: { state: unknown; answers: Record<string, Answer> }[]
}

/** By rule id. */
export type Recordings = Map<string, Recording>

/** `hooks.yaml` keeps its answers in `hooks.answers.json`. */
export const recordingPath = (ruleFile: string): string =>
  `${ruleFile.slice(0, ruleFile.length - extname(ruleFile).length)}.answers.json`

const isRecording = (value: unknown): boolean =>
  isFields(value) &&
  isFields(value.questions) &&
  Array.isArray(value.cases) &&
  value.cases.every((it) => isFields(it?.answers))

/** The recordings beside a rule file, if it has any. With `replacing`, a damaged file counts as none. */
export function readRecordings(ruleFile: string, replacing: boolean): Recordings | undefined {
  const path = recordingPath(ruleFile)
  if (!existsSync(path)) return undefined
  const text = readRuleFile(path)
  const { v, rules } = attempt(() => JSON.parse(text.trim())) ?? {}
  if (v > RECORDING_VERSION) throw new Failure(`${path} is in format ${v}, from a newer release`)
  if (v === RECORDING_VERSION && isFields(rules) && Object.values(rules).every(isRecording)) {
    return new Map(Object.entries(rules as Record<string, Recording>))
  }
  if (replacing) return undefined
  throw new Failure(`${path} is damaged. Restore it, or make it anew with \`xiangxin-hook test --record\``)
}

/** Writes the same bytes for the same answers, so that a diff shows only what changed. */
export function writeRecordings(ruleFile: string, recordings: Recordings): void {
  const byText = (a: unknown, b: unknown) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)
  const rules = [...recordings].sort(byText).map(([id, it]) => [id, { ...it, cases: it.cases.toSorted(byText) }])
  writeAtomically(
    recordingPath(ruleFile),
    `${JSON.stringify({ v: RECORDING_VERSION, rules: Object.fromEntries(rules) }, null, 2)}\n`,
  )
}
