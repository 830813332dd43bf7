import { existsSync } from 'node:fs'
import { type Fields, isFields } from '../../base/event.ts'
import type { Place } from '../../base/world.ts'
import type { GroupedRule } from '../../engine/decision.ts'
import { examplesOf } from '../../engine/examples.ts'
import { packCases } from '../../packs/compiled-cases.ts'
import type { Example, Rule } from '../../rules/language/rule.ts'
import type { OnSkip } from '../../store/history.ts'
import { readJsonLines } from '../../store/jsonl.ts'
import { readLabels } from '../../store/labels.ts'
import { tryExample } from '../runner/examples.ts'
import { loggedCase } from '../runner/logged.ts'
import { tryRule } from '../runner/run-case.ts'
import { eventText } from '../runner/summary.ts'
import { plain } from '../terminal/text.ts'
import { exampleText } from '../test/view.ts'
import type { Labelled } from './tuning.ts'

/** Fields that hold something to judge. A line with none, such as one with a misspelt key, would count as an empty event. */
const SUBJECTS = [
  'command',
  'text',
  'tool_input',
  'input',
  'tool_response',
  'prompt',
  'last_assistant_message',
  'changed_paths',
]

/** Fields that a bare string cannot stand for. Others, such as an id or a remark, change nothing. */
const SETTINGS = ['hook_event_name', 'tool_name', 'tool', 'cwd', 'call', 'run', 'user_request', 'user_requests']

/** The case on a line, or what is wrong with it. Beside its label, a line has an example's fields, or has them under `event`. */
function caseOnLine(line: Fields | undefined): { expect: Labelled['expect']; example: Example } | string {
  if (!line) return 'it is not a JSON object. Write one case a line, as in {"label": "hit", "command": "…"}'
  const { label, expect: word = label, event, ...rest } = line
  const expect = String(word).trim().toLowerCase()
  if (expect !== 'hit' && expect !== 'miss')
    return `its label is ${JSON.stringify(word) ?? 'missing'}, not "hit" or "miss"`
  const onLine = typeof event === 'string' ? { ...rest, hook_event_name: event } : rest
  const fields = isFields(event) ? event : onLine
  const given = [...SUBJECTS, ...SETTINGS].filter((key) => fields[key] != null && fields[key] !== '')
  if (!fields.hook_event_name && !given.some((key) => SUBJECTS.includes(key)))
    return `it has nothing to judge: none of ${SUBJECTS.join(', ')}`
  const text = fields.command ?? fields.text
  return { expect, example: given.length === 1 && typeof text === 'string' ? text : fields }
}

export interface CaseSources {
  real: Place
  file?: string
  /** The rule file may be a draft of the one that the labels name. */
  isDraft: boolean
  onSkip: OnSkip
}

/** All the cases for a rule: its examples, its labels, and a file's. */
export function evidenceFor({ rule, group }: GroupedRule, { real, file, isDraft, onSkip }: CaseSources): Labelled[] {
  const fromExample = (origin: Labelled['origin'], expect: Labelled['expect'], example: Example): Labelled => ({
    origin,
    expect,
    name: exampleText(example),
    attempt: (grouped, ask) => tryExample(example, grouped, { real, ask }),
  })
  const cases = examplesOf(rule).map(({ expect, example }) => fromExample('example', expect, example))

  // Two projects may each have a rule of this name.
  const isOurs = (source: string) => source === group.source || isDraft || !existsSync(source)
  const labels = readLabels(real.home, onSkip).filter((it) => it.rule === rule.id && isOurs(it.source))
  for (const { label, entry } of new Map(labels.map((it) => [it.entry.id, it])).values()) {
    cases.push({
      origin: 'label',
      expect: label as Labelled['expect'],
      name: `${entry.id}  ${plain(eventText(entry.event, 300))}`,
      attempt: (grouped, ask) => tryRule(loggedCase(entry), grouped, ask),
    })
  }

  for (const { where, value } of file === undefined ? [] : readJsonLines(file)) {
    const found = caseOnLine(value)
    if (typeof found === 'string') onSkip(where, found)
    else cases.push(fromExample('file', found.expect, found.example))
  }
  return cases
}

// The model-labelled cases that come with each judge pack.

interface CaseSet {
  skills?: Record<string, string>
  /** `shows` is empty for cases on which the pack should stay quiet. */
  groups: { shows: string[]; cases: (string | { command: string; script?: string; user_requests?: string[] })[] }[]
}

const caseSets = () => packCases() as Record<string, CaseSet>

export const tunablePacks = (): string[] => Object.keys(caseSets())

/** The rule with the set's made-up skills in place of the user's. */
function withSkills(rule: Rule, skills: Record<string, string>): Rule {
  const questions = Object.entries(rule.questions ?? {}).map(([id, { skills: _, ...question }]) => [
    id,
    { ...question, criteria: { ...question.criteria, ...skills } },
  ])
  return { ...rule, questions: Object.fromEntries(questions) }
}

export function shippedCases(pack: string, real: Place): Labelled[] {
  const { skills, groups } = caseSets()[pack] as CaseSet
  return groups.flatMap(({ shows, cases }) =>
    cases.map((item): Labelled => {
      const example = typeof item === 'string' ? item : { ...item, call: { script: item.script } }
      return {
        origin: 'shipped',
        expect: shows.length > 0 ? 'hit' : 'miss',
        name: exampleText(typeof item === 'string' ? item : [item.command, ...(item.user_requests ?? [])].join('  « ')),
        async attempt({ rule, group }, ask) {
          const grouped = { group, rule: skills ? withSkills(rule, skills) : rule }
          const found = await tryExample(example, grouped, { real, ask })
          const [answer] = Object.values(found.trace?.answers ?? {})
          const isWrongSkill = skills && shows.length > 0 && answer?.type === 'choice' && answer.choice !== shows[0]
          return isWrongSkill ? { ...found, fires: false } : found
        },
      }
    }),
  )
}
