import type { Settings } from '../rules/language/rule.ts'
import { type Answer, type ModelProblem, type Question, type Shown, unanswered } from '../systemone/protocol.ts'
import type { Context } from './context.ts'
import type { RequestTrace } from './decision.ts'

// The smallest limit among known servers.
const MAX_QUESTIONS = 64
const MAX_AT_ONCE = 32
/** A slow server can run out of time on a state longer than this. */
const MAX_SHORT_STATE_CHARS = 500

/** One rule's questions about one state. `sendAll` fills in `answers`, and `problem` if some are missing. */
export interface Inquiry {
  settings: Settings
  state: unknown
  questions: Record<string, Question>
  /** For a chat model: examples, by question. */
  shown?: Record<string, Shown[]>
  answers: Record<string, Answer>
  problem?: ModelProblem
  /** Set if the call took its rule several inquiries: one for each window of a long text, or else for each file. */
  part?: 'window' | 'file'
}

interface Batch {
  first: Inquiry
  timeoutMs: number
  questions: Record<string, Question>
  shown: Record<string, Shown[]>
  /** The id under which each distinct question is asked. */
  ids: Map<string, string>
  waiting: [Inquiry, name: string, id: string][]
}

function gather(inquiries: Inquiry[]): Batch[] {
  const byState = new Map<string, Batch[]>()
  for (const inquiry of inquiries) {
    const { model, base_url, api, timeout_ms } = inquiry.settings
    const key = JSON.stringify([base_url, api, model, inquiry.state])
    const batches = byState.get(key) ?? []
    byState.set(key, batches)
    for (const [name, question] of Object.entries(inquiry.questions)) {
      const shown = inquiry.shown?.[name] ?? []
      const text = JSON.stringify([question, shown])
      let batch = batches.find((it) => it.ids.has(text) || it.ids.size < MAX_QUESTIONS)
      if (!batch) {
        batch = { first: inquiry, timeoutMs: 0, questions: {}, shown: {}, ids: new Map(), waiting: [] }
        batches.push(batch)
      }
      let id = batch.ids.get(text)
      if (id === undefined) {
        id = name
        for (let suffix = 2; id in batch.questions; suffix++) id = `${name}_${suffix}`
        batch.ids.set(text, id)
        batch.questions[id] = question
        batch.shown[id] = shown
      }
      batch.timeoutMs = Math.max(batch.timeoutMs, timeout_ms)
      batch.waiting.push([inquiry, name, id])
    }
  }
  return [...byState.values()].flat()
}

async function send(batch: Batch, started: number, context: Context): Promise<RequestTrace> {
  const { state, settings } = batch.first
  const request = { model: settings.model, state, questions: batch.questions }
  const deadline = Math.min(started + batch.timeoutMs, context.deadline ?? Infinity)
  const sent = performance.now()
  const { base_url: baseUrl, api, relay = true } = settings
  const options = { baseUrl, api, relay, shown: batch.shown, deadline }
  const result = (await context.ask?.(request, options)) ?? unanswered('no model client was given')
  for (const [inquiry, name, id] of batch.waiting) {
    const answer = result.answers[id]
    if (answer) inquiry.answers[name] = answer
    else inquiry.problem = result.problem ?? { kind: 'outage', message: `the server left "${id}" unanswered` }
  }
  return { ...request, ...result, ms: performance.now() - sent }
}

/** An outage may let a call through, and an agent can cause one with a huge call. Such failures count as `content`. */
function blameSize(inquiries: Inquiry[], batches: Batch[], traces: RequestTrace[]): void {
  const isMany = batches.length > MAX_AT_ONCE || inquiries.some((it) => it.part)
  const serverOf = ({ settings }: Inquiry) => `${settings.base_url} ${settings.model}`
  const answered = batches.filter((_, index) => !traces[index]?.cached && !traces[index]?.problem)
  const working = new Set(answered.map(({ first }) => serverOf(first)))
  const hasLongText = inquiries.some((it) => it.part === 'window')
  for (const inquiry of inquiries) {
    const { problem } = inquiry
    if (problem?.kind !== 'outage') continue
    if (isMany && (working.has(serverOf(inquiry)) || (hasLongText && problem.timedOut)))
      inquiry.problem = { kind: 'content', message: `${batches.length} requests were too many: ${problem.message}` }
    else if (problem.timedOut && JSON.stringify(inquiry.state ?? '').length > MAX_SHORT_STATE_CHARS)
      inquiry.problem = { kind: 'content', message: `the text may be too long to judge in time: ${problem.message}` }
  }
}

/**
 * Asks in parallel, with one request for each state and model, and each distinct question once.
 * All share one deadline, unless no host is waiting and the work is `unhurried`.
 */
export async function sendAll(inquiries: Inquiry[], context: Context, unhurried: boolean): Promise<RequestTrace[]> {
  const batches = gather(inquiries)
  const traces: RequestTrace[] = []
  const queue = batches.entries()
  const started = Date.now()
  const worker = async () => {
    for (const [index, batch] of queue) traces[index] = await send(batch, unhurried ? Date.now() : started, context)
  }
  await Promise.all(batches.slice(0, MAX_AT_ONCE).map(worker))
  blameSize(inquiries, batches, traces)
  return traces
}
