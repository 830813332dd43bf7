import { CHINESE, CHINESE_QUESTIONS } from '../../packs/compiled-chinese.ts'
import type { Rule, RuleGroup } from '../language/rule.ts'

/** The group with its built-in rules' messages and advice in Chinese. */
export const inChinese = (group: RuleGroup): RuleGroup => ({
  ...group,
  rules: group.rules.map((rule) => {
    if (!rule.builtIn) return rule
    return {
      ...rule,
      message: CHINESE.message[rule.id] ?? rule.message,
      advice: CHINESE.advice[rule.id] ?? rule.advice,
    }
  }),
})

/** A built-in model rule with its state's keys and its questions in Chinese. Options keep their names. */
export function askedInChinese(rule: Rule): Rule {
  const { keys, values, questions } = CHINESE_QUESTIONS
  const state = Object.entries(rule.state as object).map(([key, value]) => [keys[key], values[key] ?? value])
  const asked = Object.entries(rule.questions ?? {}).map(([id, question]) => [
    id,
    { ...question, ...questions[id], criteria: { ...question.criteria, ...questions[id]?.criteria } },
  ])
  return { ...rule, state: Object.fromEntries(state), questions: Object.fromEntries(asked) }
}
