// The model-labelled cases that come with each judge pack.
import type { Place } from '../../base/world.ts'
import { packCases } from '../../packs/compiled-cases.ts'
import type { Rule } from '../../rules/language/rule.ts'
import { tryExample } from '../runner/examples.ts'
import { exampleText } from '../test/view.ts'
import type { Labelled } from './measure.ts'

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
