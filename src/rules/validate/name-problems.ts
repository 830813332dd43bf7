import { regexProblem } from '../../base/regex.ts'
import { didYouMean } from '../../base/suggest.ts'
import { CALL_FACTS } from '../../calls/facts.ts'
import { LOSS_FACTS } from '../../losses/change.ts'
import { type Expression, partsOf } from '../language/expression.ts'
import type { Rule, RuleQuestion } from '../language/rule.ts'
import { FILTERS, type Placeholder } from '../language/template.ts'

// A field that is not listed can be reached as `event.NAME`.
const EVENT_NAMES = `tool input host user_request user_requests event hook_event_name session_id transcript_path cwd
  project_dir permission_mode model effort prompt_id turn_id agent_id agent_type unattended tool_name tool_input tool_response
  tool_use_id tool_calls mcp_server permission_suggestions error is_interrupt duration_ms prompt prompt_origin
  last_assistant_message stop_hook_active agent_transcript_path background_tasks changed_paths turn_tools native_input text source reason
  message title notification_type trigger custom_instructions file_path`.split(/\s+/)
const ENGINE_FACTS = ['matched', 'dirs', 'secrets', 'script', 'output', 'output_secrets', ...LOSS_FACTS]
const RUN_FIELDS = ['failed', 'code', 'output']

/** Options are not known ahead for a choice among skills. */
function optionsOf(question: RuleQuestion): string[] | undefined {
  if (question.type === 'noul') return ['true', 'false']
  return question.skills ? undefined : Object.keys(question.criteria)
}

function unknown(what: string, word: string, known: readonly string[]): string | undefined {
  return known.includes(word) ? undefined : `unknown ${what} "${word}".${didYouMean(word, known)}`
}

function answerProblem([name, field, option]: string[], question: RuleQuestion): string | undefined {
  if (field === undefined) return undefined
  if (field !== 'p' && field !== 'probabilities') {
    if (optionsOf(question)?.includes(field)) return `write ${name}.p.${field} for that option's probability`
    return unknown(`field of "${name}":`, field, ['p', 'confidence', question.type])
  }
  const options = optionsOf(question)
  const problem = options && option !== undefined ? unknown(`option of "${name}":`, option, options) : undefined
  const dashed = options?.find((it) => it.startsWith(`${option}-`))
  return problem && dashed ? `write ${name}.p["${dashed}"] for an option with a dash` : problem
}

const questionNamed = (name: string, rule: Rule): RuleQuestion | undefined =>
  rule.questions && Object.hasOwn(rule.questions, name) ? rule.questions[name] : undefined

function nameProblem(path: string[], rule: Rule): string | undefined {
  const [name = '', field = ''] = path
  const question = questionNamed(name, rule)
  if (question) return answerProblem(path, question)
  if (name === 'call' && field === 'env' && !path[2]) return 'name one variable, as in call.env.AWS_PROFILE'
  if (name === 'call') return unknown('field of "call":', field, [...Object.keys(CALL_FACTS), ...ENGINE_FACTS])
  if (name === 'run') return rule.run ? unknown('field of "run":', field, RUN_FIELDS) : 'this rule has no "run"'
  const questions = Object.keys(rule.questions ?? {})
  const dashed = questions.find((it) => it.startsWith(`${name}-`))
  if (dashed) return `a dash means minus here, so rename the question "${dashed}" with an underscore`
  const problem = unknown('name', name, [...questions, 'call', ...EVENT_NAMES])
  return problem?.endsWith('.') && questions.length > 0
    ? `${problem} The questions are: ${questions.join(', ')}.`
    : problem
}

/** Why a placeholder could never be filled, if it could not. */
export function placeholderProblem({ path, filters }: Placeholder, rule: Rule): string | undefined {
  return nameProblem(path, rule) ?? filters.map((it) => unknown('filter', it, Object.keys(FILTERS))).find(Boolean)
}

type Found = [at: number, message: string | undefined]

/** The question whose option or number an expression stands for. */
function answered(expression: Expression, rule: Rule): RuleQuestion | undefined {
  if (expression.kind !== 'name') return undefined
  const [name = '', field] = expression.path
  const question = questionNamed(name, rule)
  return field === undefined || field === question?.type ? question : undefined
}

function probabilitySlip(answer: Expression, other: Expression, rule: Rule): Found | undefined {
  if (answer.kind !== 'name' || other.kind !== 'literal' || other.value === null) return undefined
  const [name = '', field, option] = answer.path
  const type = questionNamed(name, rule)?.type
  if (!type || (field === undefined ? type !== 'noul' : field === 'choice' || field === 'score')) return undefined
  if (field?.startsWith('p') && option === undefined) return [answer.at, `name an option: ${name}.p.OPTION`]
  // A threshold just over 1 is a known way to switch a rule off.
  if (typeof other.value === 'number' && other.value <= 2) return undefined
  return [other.at, `"${answer.path.join('.')}" is a number from 0 to 1, so compare it with one such as 0.5`]
}

function comparisonProblems(answer: Expression, other: Expression, rule: Rule): Found[] {
  const question = answered(answer, rule)
  const slip = probabilitySlip(answer, other, rule)
  if (slip) return [slip]
  if (!question || answer.kind !== 'name') return []
  const [name] = answer.path
  return (other.kind === 'list' ? other.items : [other]).flatMap((item): Found[] => {
    if (item.kind !== 'literal' || item.value === null) return []
    if (question.type !== 'choice') {
      return typeof item.value === 'number'
        ? []
        : [[item.at, `"${name}" is a number, so compare it with one: ${name} > 0.5`]]
    }
    if (typeof item.value !== 'string')
      return [[item.at, `"${name}" is an option's name. For a probability write ${name}.p.OPTION`]]
    const options = optionsOf(question)
    return [[item.at, options && unknown(`option of "${name}":`, item.value, options)]]
  })
}

// Any probability above zero would count as true.
function bareAnswerProblem(condition: Expression, rule: Rule): Found[] {
  if (condition.kind === 'literal' && typeof condition.value === 'string')
    return [[condition.at, 'text alone is always true. Write: name in ["a", "b"]']]
  if (condition.kind !== 'name' || !questionNamed(condition.path[0] ?? '', rule)) return []
  return [[condition.at, `compare "${condition.path.join('.')}" with a threshold or an option`]]
}

function partProblems(part: Expression, rule: Rule): Found[] {
  if (part.kind === 'name') return [[part.at, nameProblem(part.path, rule)]]
  if (part.kind === 'not') return bareAnswerProblem(part.operand, rule)
  if (part.kind !== 'binary') return []
  const { operator, left, right } = part
  if (operator === 'and' || operator === 'or') return [left, right].flatMap((side) => bareAnswerProblem(side, rule))
  if (operator === 'matches') {
    const isQuoted = right.kind === 'literal' && typeof right.value === 'string'
    return [
      ['at' in right ? right.at : 0, isQuoted ? regexProblem(right.value as string) : '"matches" takes a quoted regex'],
    ]
  }
  return [...comparisonProblems(left, right, rule), ...comparisonProblems(right, left, rule)]
}

/** What would keep a condition from ever meaning what its author thinks, with offsets into its text. */
export function conditionProblems(condition: Expression, rule: Rule): { at: number; message: string }[] {
  return [
    ...partsOf(condition).flatMap((part) => partProblems(part, rule)),
    ...bareAnswerProblem(condition, rule),
  ].flatMap(([at, message]) => (message ? [{ at, message }] : []))
}
