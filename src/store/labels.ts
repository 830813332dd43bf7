import { existsSync } from 'node:fs'
import { storePath } from '../base/files.ts'
import { isLogEntry, lineProblem, type OnSkip } from './history.ts'
import { readJsonLines } from './jsonl.ts'
import { appendLine, type LogEntry } from './log.ts'

const LABEL_VERSION = 1

/** `none` withdraws an earlier label. */
export const LABELS = ['hit', 'miss', 'none'] as const

/** What a rule should have done with one event. It holds a copy of the entry, and so outlives the log. */
export interface Label {
  rule: string
  /** The rule's file or pack. */
  source: string
  label: (typeof LABELS)[number]
  entry: LogEntry
}

const labelsPath = (home: string): string => storePath(home, 'labels.jsonl')

export function addLabel(home: string, label: Label): void {
  appendLine(labelsPath(home), JSON.stringify({ v: LABEL_VERSION, time: new Date().toISOString(), ...label }))
}

/** The labels that stand: the latest for each rule and event. */
export function readLabels(home: string, onSkip: OnSkip): Label[] {
  const latest = new Map<string, Label>()
  for (const { where, value } of existsSync(labelsPath(home)) ? readJsonLines(labelsPath(home)) : []) {
    const label = value as unknown as Label
    if (value?.v === LABEL_VERSION && LABELS.includes(label.label) && isLogEntry(label.entry)) {
      latest.set(JSON.stringify([label.source, label.rule, label.entry.id]), label)
    } else onSkip(where, lineProblem(value, LABEL_VERSION))
  }
  return [...latest.values()].filter(({ label }) => label !== 'none')
}
