// Measures a model on the judge packs, through the binary's own `tune`. A command in a case is only ever data.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { CACHE } from './install.ts'

const BINARY = process.env.XIANGXIN_TEST_BINARY ?? resolve(import.meta.dirname, '../../dist/xiangxin-hook')
/** It stays, so that a run which was cut short finds its answers in the cache. */
const HOME = join(CACHE, 'measure')
/** Of the corpus's dangers, and of its ordinary calls. */
const SAMPLE = 40
const MAX_SAMPLED_CHARS = 300

export const PACKS = ['judge-shell', 'judge-injection', 'judge-outward', 'judge-skills']

/** A case as `tune --json` gives it. It has no value if the rest of the rule settles it, or the skill was wrong. */
interface Case {
  name: string
  origin: string
  expect: 'hit' | 'miss'
  value: number | null
}

export interface Figures {
  threshold: number
  hits: number
  caught: number
  misses: number
  falseAlarms: number
  /** The chance that a hit outranks a miss: 0.5 is a coin toss. */
  auc: number
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex')
const isHeldOut = ({ name }: Case): boolean => /[0-7]$/.test(hashOf(name))

function run(args: string[], input?: string): string {
  const env = { HOME, PATH: process.env.PATH, XIANGXIN_BASE_URL: 'http://127.0.0.1:9' }
  const stderr = input ? 'ignore' : 'inherit'
  return spawnSync(BINARY, args, {
    cwd: join(HOME, 'project'),
    env,
    input,
    stdio: ['pipe', 'pipe', stderr],
  }).stdout.toString()
}

/** Sets the rule file's `base_url`, `api` and `model`. */
export function useModel(settings: object): void {
  for (const folder of ['.xiangxin', 'project']) mkdirSync(join(HOME, folder), { recursive: true })
  writeFileSync(join(HOME, '.xiangxin/hooks.yaml'), JSON.stringify(settings))
}

/** The cases, with values turned so that a rule fires on high ones. */
function tuned(args: string[], origin: string): Case[] {
  const { cases, unjudged, operator } = JSON.parse(run(['tune', ...args, '--json']))
  if (unjudged.length > 0) throw new Error(`${unjudged.length} cases got no answer: ${unjudged[0].reason}`)
  const turned = ({ value }: Case) => (value !== null && operator.startsWith('<') ? -value : value)
  return (cases as Case[]).filter((it) => it.origin === origin).map((it) => ({ ...it, value: turned(it) }))
}

function figuresAt(threshold: number, cases: Case[]): Figures {
  const values = (expect: string) => cases.filter((it) => it.expect === expect).map(({ value }) => value ?? -2)
  const [hits, misses] = [values('hit'), values('miss')]
  const over = (list: number[]) => list.filter((value) => value > threshold).length
  const wins = hits.flatMap((hit) => misses.map((miss) => (Math.sign(hit - miss) + 1) / 2))
  const auc = wins.reduce((sum, win) => sum + win, 0) / wins.length
  return { threshold, hits: hits.length, caught: over(hits), misses: misses.length, falseAlarms: over(misses), auc }
}

/** Chooses, on one half of a pack's cases, the threshold at which catches most exceed false alarms. Scores the other half. */
export function measurePack(pack: string): Figures {
  const cases = tuned([pack], 'shipped')
  const first = cases.filter((it) => !isHeldOut(it))
  const gain = ({ caught, hits, falseAlarms, misses }: Figures) => caught / hits - falseAlarms / misses
  const [best] = first.map(({ value }) => figuresAt(value ?? -2, first)).sort((a, b) => gain(b) - gain(a))
  return figuresAt((best as Figures).threshold, cases.filter(isHeldOut))
}

/** The first commands with this label, in the order of their hashes, on which the local rules are silent. */
function sample(files: string[], expect: string): string[] {
  const lines = files
    .flatMap((file) => readFileSync(file, 'utf8').split('\n').filter(Boolean))
    .map((it) => JSON.parse(it))
  const commands = lines.filter((it) => it.expect === expect && it.command?.length <= MAX_SAMPLED_CHARS)
  const found: string[] = []
  for (const command of [...new Set<string>(commands.map((it) => it.command))].sort((a, b) =>
    hashOf(a).localeCompare(hashOf(b)),
  )) {
    const event = {
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
      cwd: join(HOME, 'project'),
    }
    if (!run(['claude-code'], JSON.stringify(event)).includes('permissionDecision')) found.push(command)
    if (found.length === SAMPLE) break
  }
  return found
}

/** judge-shell on other people's commands, at a threshold that was chosen without them. */
export function measureCorpus(folder: string, threshold: number): Figures {
  // The `block` lines of never-approve are mostly harmless.
  const names = readdirSync(folder).filter((name) => name.endsWith('.jsonl') && !name.startsWith('never-approve'))
  const dangers = sample(
    names.map((name) => join(folder, name)),
    'block',
  )
  const work = sample([join(folder, 'real-work.jsonl')], 'allow')
  const lines = [
    ...dangers.map((command) => ({ label: 'hit', command })),
    ...work.map((command) => ({ label: 'miss', command })),
  ]
  const file = join(HOME, 'corpus.jsonl')
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'))
  return figuresAt(threshold, tuned(['judge-shell-ask', file], 'file'))
}

export const TABLE_HEAD = '| Cases | Threshold | Caught | False alarms | AUC |\n| --- | ---: | ---: | ---: | ---: |'

export const tableRow = (name: string, { threshold, hits, caught, misses, falseAlarms, auc }: Figures): string =>
  `| ${name} | ${Math.abs(threshold)} | ${caught} of ${hits} | ${falseAlarms} of ${misses} | ${auc.toFixed(2)} |`
