import { partsOf } from './expression.ts'
import { DEFAULT_STATES, type Rule } from './rule.ts'
import { placeholdersIn } from './template.ts'

/** The template for what the model sees, if the rule asks anything. */
export const stateTemplate = (rule: Rule, event: string): unknown =>
  rule.questions && (rule.state ?? DEFAULT_STATES[event])

/** Every name in a rule's condition and templates; given an event, those of its default state too. */
export function namesReadBy(rule: Rule, event = ''): string[][] {
  const inCondition = rule.condition ? partsOf(rule.condition).filter((part) => part.kind === 'name') : []
  const { message, advice, run, input } = rule
  const inTemplates = placeholdersIn([stateTemplate(rule, event), message, advice, run, input, rule.with])
  return [...inCondition, ...inTemplates].map((name) => name.path)
}

/** Whether a rule shows the model something that the user typed. */
export const sendsPrompts = (rule: Rule): boolean =>
  rule.event.some((event) =>
    placeholdersIn(stateTemplate(rule, event)).some(({ path: [name = '', field = 'prompt'] }) =>
      name === 'event' ? event === 'UserPromptSubmit' && field === 'prompt' : /^(prompt|user_requests?)$/.test(name),
    ),
  )
