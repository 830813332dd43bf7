import { CHINESE } from '../../packs/compiled-chinese.ts'
import type { RuleGroup } from '../language/rule.ts'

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
