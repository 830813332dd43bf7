import { Failure } from '../../base/failure.ts'
import type { Effects } from '../../calls/effects.ts'
import type { Decision, RequestTrace } from '../../engine/decision.ts'
import { plainText } from '../../engine/output.ts'
import { diskContext } from '../../hook/context.ts'
import { LOSS_FACTS } from '../../losses/change.ts'
import { namesReadBy } from '../../rules/language/references.ts'
import type { Rule, RuleGroup } from '../../rules/language/rule.ts'
import { mask } from '../../secrets/mask.ts'
import type { LogEntry } from '../../store/log.ts'
import { type Answer, type Ask, type Question, unanswered } from '../../systemone/protocol.ts'
import { type Case, ruleOf } from './run-case.ts'

export const sameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

/** Answers from the logged requests, and passes what they lack on to `ask`, if there is one. */
export function askLogged(logged: RequestTrace[], ask: Ask | undefined): Ask {
  return async (request, options) => {
    const alike = logged.filter(({ model, state }) => model === request.model && sameJson(state, request.state))
    const known = alike.flatMap(({ questions, answers }) =>
      Object.entries(questions).flatMap(([id, question]) => (answers[id] ? { question, answer: answers[id] } : [])),
    )
    const find = (question: Question) => known.find((it) => sameJson(it.question, question))
    const answers: Record<string, Answer> = {}
    const questions: Record<string, Question> = {}
    for (const [id, question] of Object.entries(request.questions)) {
      const found = find(question) ?? (known.length > 0 ? find(mask(question)) : undefined)
      if (found) answers[id] = found.answer
      else questions[id] = question
    }
    if (Object.keys(questions).length === 0) return { answers, cached: true }
    const rest =
      (await ask?.({ ...request, questions }, options)) ??
      unanswered('the log has no answer to its question (--ask gets one)')
    return { ...rest, answers: { ...answers, ...rest.answers } }
  }
}

/** Where in an entry the value of a name comes from. */
const SOURCES: Record<string, string[]> = {
  event: ['event'],
  input: ['event.tool_input'],
  native_input: ['event.native_input', 'event.tool_input'],
  user_request: ['userRequest', 'event.prompt'],
  user_requests: ['userRequest', 'decision.trace.facts'],
  'call.output': ['event.tool_response'],
  'call.secrets': ['event'],
  'call.script': ['decision.trace.facts'],
}

function readsAnyOf(shortened: string[], rule: Rule, event: string): boolean {
  const sources = namesReadBy(rule, event).flatMap(([name = '', ...keys]) =>
    name === 'call'
      ? (SOURCES[`call.${keys[0]}`] ?? [])
      : (SOURCES[name] ?? [`event.${name}`]).map((source) => [source, ...keys].join('.')),
  )
  if (rule.perFile) sources.push('event.tool_input.patch')
  return sources.some((it) => shortened.some((cut) => `${it}.`.startsWith(`${cut}.`) || cut.startsWith(`${it}.`)))
}

function doubtAbout(entry: LogEntry, { trace }: Decision, groups: RuleGroup[]): string | undefined {
  for (const now of trace.rules) {
    const rule = entry.shortened && now.outcome !== 'skipped' ? ruleOf(now, groups) : undefined
    if (rule && readsAnyOf(entry.shortened ?? [], rule, entry.event.hook_event_name)) {
      return `${now.rule} reads text that was too long to log whole`
    }
    if (now.outcome !== 'passed' || now.answers || !now.when) continue
    // The same condition on the same event can only come out differently because of what was masked.
    const firedThen = entry.decision.trace.rules.some(
      (then) => then.rule === now.rule && then.when === now.when && then.outcome === 'fired' && !then.answers,
    )
    if (firedThen && secretsIn([entry.event, entry.decision.trace.facts]).length > 0)
      return `${now.rule} reads a secret that the log masks`
  }
  return undefined
}

const secretsIn = (logged: unknown): string[] => [
  ...new Set(Array.from(JSON.stringify(logged).matchAll(/\[REDACTED:([\w-]+)\]/g), ([, kind]) => kind as string)),
]

function lacking(what: string): never {
  throw new Failure(`the log does not hold ${what}`)
}

export class MissingFact extends Failure {
  readonly fact: string
  constructor(fact: string) {
    super(`the log does not hold call.${fact}, since no rule used it then`)
    this.fact = fact
  }
}

function factOf(entry: LogEntry, name: string): unknown {
  const { facts = {}, effects } = entry.decision.trace
  if (name in facts || name === 'script' || name === 'user_requests' || LOSS_FACTS.includes(name)) return facts[name]
  if (name === 'losses') return []
  if (/^(adds|removes|fewer) /.test(name)) return undefined
  if (name === 'reaches') return effects?.hosts ?? []
  if (name === 'output_secrets') return secretsIn(plainText(entry.event.tool_response))
  if (name === 'secrets') return secretsIn(entry.event)
  if (name === 'pushes' && !effects?.commands.some(({ args }) => args.includes('push'))) return []
  throw new MissingFact(name)
}

/** The logged facts. The engine works out any that is not `in` them, so they claim every name, and throw if it is missing. */
const loggedFacts = (entry: LogEntry) =>
  new Proxy(entry.decision.trace.facts ?? {}, {
    get: (_, name: string) => factOf(entry, name),
    has: (facts, name: string) => name in facts || !(name.includes('@') || name === 'cwd'),
  })

/** The log holds no changed lines. They follow from the event, unless it replaced a file, whose old text is gone. */
function withLines({ event, decision, shortened }: LogEntry, effects: Effects): Effects {
  const textBefore = (path: string) => (effects.replaced?.includes(path) ? lacking(`what ${path} held`) : undefined)
  function lines() {
    if (shortened?.some((path) => path.startsWith('event'))) lacking('all the text of this long call')
    return diskContext(decision.trace.place, {}).effects(event).lines?.(textBefore) ?? []
  }
  return effects.writes.length > 0 ? { ...effects, lines } : effects
}

/** A logged event as it was then: its effects, facts and answers come from the log, not from today's disk. */
export function loggedCase(entry: LogEntry): Case {
  const { event, profiles, userRequest, shortened = [] } = entry
  const { place, effects, requests } = entry.decision.trace
  const isCut = shortened.includes('decision.trace.effects') || shortened.includes('decision')
  return {
    event,
    context: (ask) => ({
      place,
      profiles,
      userRequests: userRequest === undefined ? [] : [userRequest],
      facts: loggedFacts(entry),
      effects(judged) {
        // A rewrite makes a call that never happened, which only this machine can work out.
        if (judged.tool_input !== event.tool_input) return diskContext(place, process.env).effects(judged)
        return isCut ? lacking('all of this long call') : withLines(entry, effects ?? lacking('what this call did'))
      },
      ask: askLogged(requests, ask),
      exists: (path) => !effects?.deletes.includes(path),
      readScript: () => lacking('the text of the script that this call ran'),
    }),
    doubt: (decision, groups) =>
      shortened.includes('event') ? 'the event was too large to log' : doubtAbout(entry, decision, groups),
  }
}
