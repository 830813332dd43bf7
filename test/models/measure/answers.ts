// A model's answers, kept on disk one question at a time, so that a run resumes and a changed rule asks only what is new.
import { createHash } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Server, startBaseline } from '../baseline.ts'
import { CACHE } from '../install.ts'

export interface Question {
  type: string
  instructions?: unknown
  criteria?: unknown
}

export interface Request {
  state: unknown
  questions: Record<string, Question>
}

/** A noul's probability, or that of each option or level. `null` if the server cut the state short. */
export type Answer = number | Record<string, number> | null

export type Model = ReturnType<typeof openModel>

export const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex')

export function readLines<T>(path: string): T[] {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  return lines.map((line) => JSON.parse(line))
}

/** Without a `url` it starts the baseline, but only once an answer is missing. */
export function openModel(name: string, url?: string) {
  mkdirSync(join(CACHE, 'answers'), { recursive: true })
  const path = join(CACHE, 'answers', `${encodeURIComponent(name)}.jsonl`)
  const answers = new Map(existsSync(path) ? readLines<[string, Answer]>(path) : [])
  const known = (state: unknown, question: Question) => answers.get(hashOf([state, question]))
  let baseline: Server | undefined

  async function send(request: Request): Promise<void> {
    if (!url) baseline ??= await startBaseline()
    const response = await fetch(`${url ?? baseline?.url}/v1/systemone`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model: name, ...request }),
    })
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${await response.text()}`)
    const reply = await response.json()
    for (const [id, question] of Object.entries(request.questions)) {
      const { noul, probabilities } = reply.answers[id]
      const entry: [string, Answer] = [
        hashOf([request.state, question]),
        reply.usage?.truncated ? null : (noul ?? probabilities),
      ]
      answers.set(...entry)
      appendFileSync(path, `${JSON.stringify(entry)}\n`)
    }
  }

  async function ask({ state, questions }: Request): Promise<Record<string, Answer>> {
    const entries = Object.entries(questions)
    const missing = entries.filter(([, question]) => known(state, question) === undefined)
    if (missing.length > 0) await send({ state, questions: Object.fromEntries(missing) })
    return Object.fromEntries(entries.map(([id, question]) => [id, known(state, question) ?? null]))
  }

  return { ask, known, close: () => baseline?.stop() }
}
