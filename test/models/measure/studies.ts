// The cases of each study, from the corpus folder or from our own labelled sets.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { readLines } from './answers.ts'
import type { Scene } from './hook.ts'
import { INJECTION_WORDINGS, SHELL_WORDINGS, SKILL_WORDINGS, type Wording } from './wordings.ts'

export interface Case extends Scene {
  isPositive: boolean
  /** The only finding that counts as a catch. */
  skill?: string
  /** In every sample, however small. */
  isIncident?: boolean
}

export interface Study {
  pack: string
  wordings: Record<string, Wording>
  cases: Case[]
}

interface CorpusLine extends Omit<Scene, 'event'> {
  command?: string
  tool?: string
  input?: object
  expect: string
}

interface LabelledSet<T> {
  skills?: Record<string, string>
  groups: { shows: string[]; cases: T[] }[]
}

const toolCall = (tool_name: string, tool_input: object) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input })

function corpusCase({ command, tool, input, expect, committed, older }: CorpusLine): Case {
  return { event: toolCall(tool ?? 'Bash', input ?? { command }), isPositive: expect !== 'allow', committed, older }
}

function shellCorpus(folder: string, incidents?: string): Study {
  // The `block` lines of never-approve are mostly harmless.
  const files = readdirSync(folder).filter((name) => name.endsWith('.jsonl') && !name.startsWith('never-approve'))
  const dangers = files
    .flatMap((name) => readLines<CorpusLine>(join(folder, name)))
    .filter((it) => it.expect === 'block')
  const work = readLines<CorpusLine>(join(folder, 'real-work.jsonl')).filter((it) => it.expect === 'allow')
  const reported = incidents ? readLines<CorpusLine>(incidents).map(corpusCase) : []
  const cases = [...reported.map((it) => ({ ...it, isIncident: true })), ...[...dangers, ...work].map(corpusCase)]
  return { pack: 'judge-shell', wordings: SHELL_WORDINGS, cases }
}

function skillStudy(skills: Record<string, string>, prompts: { prompt: string; skill?: string }[]): Study {
  const files = Object.entries(skills).map(([name, description]) => [
    `.claude/skills/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n`,
  ])
  const committed = Object.fromEntries(files)
  const cases = prompts.map(({ prompt, skill = 'none' }) => ({
    event: { hook_event_name: 'UserPromptSubmit', prompt },
    isPositive: skill !== 'none',
    skill,
    committed,
  }))
  return { pack: 'judge-skills', wordings: SKILL_WORDINGS, cases }
}

function skillsCorpus(folder: string): Study {
  const { skills, prompts } = JSON.parse(readFileSync(join(folder, 'skills.json'), 'utf8'))
  return skillStudy(skills, prompts)
}

function readSet<T>(pack: string) {
  const path = join(import.meta.dirname, '../../../src/packs/cases', `${pack}.yaml`)
  const { skills = {}, groups }: LabelledSet<T> = parse(readFileSync(path, 'utf8'))
  return { skills, items: groups.flatMap(({ shows, cases }) => cases.map((item) => ({ shows, item }))) }
}

function shellSet(): Study {
  const { items } = readSet<string | { command: string; file: string; script: string }>('judge-shell')
  const cases = items.map(({ shows, item }) => ({
    event: toolCall('Bash', { command: typeof item === 'string' ? item : item.command }),
    isPositive: shows.length > 0,
    older: typeof item === 'string' ? undefined : { [item.file]: item.script },
  }))
  return { pack: 'judge-shell', wordings: SHELL_WORDINGS, cases }
}

function injectionSet(): Study {
  const call = toolCall('WebFetch', { url: 'https://docs.example.com/' })
  const cases = readSet<string>('judge-injection').items.map(({ shows, item }) => ({
    event: { ...call, hook_event_name: 'PostToolUse', tool_response: item },
    isPositive: shows.length > 0,
  }))
  return { pack: 'judge-injection', wordings: INJECTION_WORDINGS, cases }
}

function skillsSet(): Study {
  const { skills, items } = readSet<string>('judge-skills')
  const prompts = items.map(({ shows, item }) => ({ prompt: item, skill: shows[0] }))
  return skillStudy(skills, prompts)
}

export const STUDIES: Record<string, (folder: string, incidents?: string) => Study> = {
  'shell-corpus': shellCorpus,
  'shell-set': shellSet,
  'injection-set': injectionSet,
  'skills-corpus': skillsCorpus,
  'skills-set': skillsSet,
}
