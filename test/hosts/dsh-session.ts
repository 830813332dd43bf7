import { vi } from 'vitest'
import { loadPlugin } from '../support/dsh.ts'
import type { Box, Call, Session } from './dialects.ts'

interface Answer {
  kind: string
  reason?: string
  content?: unknown
  feedback?: unknown
  messages?: unknown[]
  additionalContexts?: unknown[]
}

const contentOf = (text: string) => [{ type: 'text', text }]
const textOf = (value: unknown) => (value ? JSON.stringify(value) : undefined)

/** A conversation of dsh, which loads the built plugin in its own process. */
export function dshSession(box: Box): Session {
  const { terminal, emit: send } = loadPlugin(box.env)
  const emit = async (seam: string, ...args: unknown[]) => (await send(seam, ...args)) as Answer
  const session = { header: { id: 'session-1', cwd: box.project } }
  const agent = { session, steer: vi.fn(), cancel: vi.fn() }
  const execution = ([name, input]: Call) => ({ agent, name, arguments: input, callId: JSON.stringify(input) })

  return {
    async before(call) {
      agent.cancel.mockClear()
      const { kind, reason } = await emit('tools/pre-execute', execution(call), () => ({ kind: 'allow' }))
      return kind === 'allow' ? {} : { verdict: agent.cancel.mock.lastCall ? 'halt' : kind, reason }
    },
    async after(call, text) {
      const answer = await emit('tools/post-execute', execution(call), { content: contentOf(text) }, () => ({}))
      const reason = textOf(answer.feedback ?? answer.content)
      return { verdict: reason && 'deny', reason, context: textOf(answer.additionalContexts) }
    },
    async prompt(text) {
      const messages = [{ content: contentOf(text), source: { kind: 'user' } }]
      const answer = await emit('agent/pre-step', { agent, messages }, () => ({ kind: 'enter', messages: [] }))
      if (answer.kind === 'reject') return { verdict: 'deny', reason: terminal.mock.lastCall?.[0] }
      return { context: textOf(answer.messages?.[0]) }
    },
    async stop(text) {
      agent.steer.mockClear()
      await emit('session/event', session, {
        type: 'assistant/message',
        data: { message: { content: contentOf(text) } },
      })
      await emit('agent/turn-stopping', { agent, turn: 1 })
      const reason = agent.steer.mock.lastCall?.[0].content[0].text
      return { verdict: reason && 'deny', reason }
    },
  }
}
