import { dirname } from 'node:path'
import { type Fields, isBeforeTool } from '../base/event.ts'
import { addedBy } from '../calls/edits.ts'
import { COMMAND_FACTS } from '../calls/facts.ts'
import { commandKey, LOSS_FACTS } from '../losses/change.ts'
import { isAtRisk, type Loss, riskOf } from '../losses/loss.ts'
import { UNKNOWN } from '../rules/language/expression.ts'
import type { TemplateScope } from '../rules/language/template.ts'
import { mask, secretKinds } from '../secrets/mask.ts'
import type { Answer, ModelProblem } from '../systemone/protocol.ts'
import type { Candidate } from './candidates.ts'
import { type Context, KEPT_REQUESTS, MAX_SCRIPT_BYTES } from './context.ts'
import type { RunResult } from './decision.ts'
import { plainText } from './output.ts'
import type { Selection } from './selectors.ts'

/** What has been found out about one candidate so far. */
export interface Evidence {
  run?: RunResult
  answers?: Record<string, Answer>
  /** Collects the names that the event lacks. */
  absent?: string[]
  /** It read `call.script`, of which there is only the start. */
  isScriptCut?: boolean
  problem?: ModelProblem
}

/** Of each of `user_requests`. It fits one window of the default `max_chars`. */
const MAX_REQUEST_CHARS = 4000

/** The facts that look at the disk, which may have changed by the time of a replay. */
const DISK_FACTS = ['pushes', 'reaches', 'generated', 'dependencies', 'leaks', 'other_checkouts', 'other_stashes']

function descend(value: unknown, keys: string[]): unknown {
  let found = value
  for (const key of keys) {
    if (typeof found === 'string' && key === 'length') return found.length
    if (typeof found !== 'object' || found === null || !Object.hasOwn(found, key)) return undefined
    found = (found as Fields)[key]
  }
  return found
}

/** What a choice or a score has beside its value, worked out for a yes-or-no answer. */
const detailsOf = (yes: number) => ({ probabilities: { true: yes, false: 1 - yes }, confidence: Math.abs(2 * yes - 1) })

/** An answer's main value, or the field that the keys name. */
export function answerValue(answer: Answer | undefined, [field, ...keys]: string[]): unknown {
  if (!answer) return UNKNOWN
  const full = answer.type === 'noul' ? { ...answer, ...detailsOf(answer.noul) } : answer
  const value = descend(full, [field === 'p' ? 'probabilities' : (field ?? answer.type), ...keys]) ?? UNKNOWN
  return typeof value === 'number' ? Math.round(value * 1e9) / 1e9 : value
}

/** Only before a call does the disk show what it would lose. That is recorded, for a replay. */
function lossesOf({ event, effects }: Candidate, context: Context, facts: Fields): Loss[] {
  if (!isBeforeTool(event.hook_event_name)) return []
  const losses = (context.facts?.losses as Loss[] | undefined) ?? context.losses(effects())
  if (losses.length > 0) facts.losses = losses
  return losses
}

/** What a rule has matched, as losses name it. A rule with no selectors has matched all of the call. */
function subjectsOf(losses: Loss[], selection: Selection | undefined): Set<string> {
  if (!selection) return new Set(losses.map((loss) => loss.of))
  return new Set(selection.paths.length > 0 ? selection.paths : selection.commands.map(commandKey))
}

/** `loses` is about the whole call, and the others about what the rule has matched. */
function lossFact(name: string, losses: Loss[], selection: Selection | undefined, context: Context): unknown {
  if (name === 'loses') return [...new Set(losses.flatMap((loss) => loss.unsaved))]
  const subjects = subjectsOf(losses, selection)
  const matched = losses.filter((loss) => subjects.has(loss.of))
  if (name === 'risk') return riskOf(matched, context.place.root, context.language)
  if (name === 'at_risk') return matched.some(isAtRisk)
  const isEachKnown = new Set(matched.map((loss) => loss.of)).size === subjects.size
  if (name === 'own' && !matched.every((loss) => loss.isOwn)) return false
  return isEachKnown && !matched.some((loss) => loss.isUnknown || isAtRisk(loss))
}

function callValue(name: string, candidate: Candidate, context: Context, facts: Fields): unknown {
  const { event, effects, selection } = candidate
  const recorded = (work: () => unknown): unknown => {
    facts[name] = context.facts?.[name] ?? work()
    return facts[name]
  }
  if (name === 'output') return plainText(event.tool_response)
  if (name === 'output_secrets') return recorded(() => secretKinds(plainText(event.tool_response)))
  if (name === 'reaches' && selection?.hosts) return selection.hosts
  if (name === 'matched' || name === 'dirs') {
    const paths = selection?.paths ?? []
    const hasRun = !isBeforeTool(event.hook_event_name) && event.hook_event_name !== 'Review'
    const present = hasRun ? paths.filter(context.exists) : paths
    return name === 'matched' ? present : [...new Set(present.map((path) => dirname(path)))]
  }
  // One file of a patch answers for its own text alone.
  if (name === 'secrets' && event.tool_input?.patch && event.tool_input.file_path)
    return secretKinds(event.tool_input.content)
  if (name === 'secrets') return facts.secrets ?? recorded(() => secretKinds(addedBy(event)))
  if (LOSS_FACTS.includes(name))
    return context.facts?.[name] ?? lossFact(name, lossesOf(candidate, context, facts), selection, context)
  const work = () => context.fact(name, effects())
  return DISK_FACTS.includes(name) ? recorded(work) : work()
}

/** A fact as the candidate's command sees it. It is recorded as `NAME@INDEX` where another command saw something else. */
function commandFact(keys: string[], { effects, command }: Candidate, context: Context, facts: Fields): unknown {
  const [fact = '', ...variable] = keys
  const name = keys.join('.')
  const own = `${name}@${command ? effects().commands.indexOf(command) : ''}`
  if (own in facts) return facts[own]
  const stated = [own, name].find((key) => context.facts && key in context.facts)
  const value = stated ? context.facts?.[stated] : descend(context.fact(fact, effects(), command), variable)
  facts[name in facts && facts[name] !== (value ?? null) ? own : name] = value ?? null
  return value
}

function callLookup(keys: string[], candidate: Candidate, context: Context, facts: Fields): unknown {
  const [name = ''] = keys
  if (!COMMAND_FACTS.includes(name)) return descend(callValue(name, candidate, context, facts), keys.slice(1))
  const length = name === 'env' ? 2 : 1
  return descend(commandFact(keys.slice(0, length), candidate, context, facts), keys.slice(length))
}

function scriptText({ effects }: Candidate, evidence: Evidence, context: Context, facts: Fields): string {
  facts.script ??=
    context.facts?.script ?? (effects().scripts ?? []).flatMap((path) => context.readScript(path) ?? []).join('\n')
  const text = String(facts.script)
  if (Buffer.byteLength(text) > MAX_SCRIPT_BYTES) {
    evidence.isScriptCut = true
    evidence.problem = { kind: 'content', message: `the script is past the limit of ${MAX_SCRIPT_BYTES / 1e6} MB` }
  }
  // Shells skip these.
  return text.replaceAll('\0', '')
}

/** A long prompt is mostly pasted text, with the request before or after it. */
const bothEnds = (text: string): string =>
  text.length > MAX_REQUEST_CHARS
    ? `${text.slice(0, MAX_REQUEST_CHARS / 2 - 1)}…${text.slice(-MAX_REQUEST_CHARS / 2)}`
    : text

function eventValue(name: string, { event }: Candidate, context: Context, facts: Fields): unknown {
  const typed = event.prompt_origin ? undefined : event.prompt
  if (name === 'event') return event
  if (name === 'user_request') return typed ?? context.userRequests?.at(-1)
  if (name === 'user_requests') {
    const requests = [...(context.userRequests ?? []), ...(typed ? [mask(typed)] : [])]
    const latest = requests.filter((text) => text.trim()).slice(-KEPT_REQUESTS)
    facts[name] ??= context.facts?.[name] ?? latest.map(bothEnds)
    return facts[name]
  }
  if (name === 'native_input') return event.native_input ?? event.tool_input
  if (name === 'tool') return event.tool_name
  if (name === 'input') return event.tool_input
  return descend(event, [name])
}

/** The names of `when` and templates for one candidate. `facts` collects the `call.*` values for the trace. */
export function scopeOf(candidate: Candidate, evidence: Evidence, context: Context, facts: Fields): TemplateScope {
  const { rule, group } = candidate
  return {
    ...context.place,
    root: group.confinedTo ?? context.place.root,
    lookup(path) {
      const [name = '', ...keys] = path
      if (rule.questions && Object.hasOwn(rule.questions, name)) return answerValue(evidence.answers?.[name], keys)
      if (name === 'run') return evidence.run ? descend(evidence.run, keys) : UNKNOWN
      if (name === 'call' && keys[0] === 'script')
        return descend(scriptText(candidate, evidence, context, facts), keys.slice(1)) ?? null
      if (name === 'call') return callLookup(keys, candidate, context, facts) ?? null
      const value = descend(eventValue(name, candidate, context, facts), keys)
      if (value === undefined) evidence.absent = [...new Set(evidence.absent).add(path.join('.'))]
      return value ?? null
    },
  }
}
