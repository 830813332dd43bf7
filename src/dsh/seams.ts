import {
  type Agent,
  asContent,
  type Execution,
  pluginMessage,
  type ResultDelivery,
  type Seams,
  type Session,
  textOfContent,
} from './api.ts'
import { isRefused, isSubagent, type Judge } from './judge.ts'

export const PLUGIN = 'xiangxin-hook'

const NOBODY_TO_ASK = 'Nobody is here to approve this call. Do not work around it: report what the user must do.'

/** A call between its pre-execute and its post-execute. */
interface Pending {
  call: Execution
  /** For the model, after the result: the earlier seams have no field for it. */
  notes: (string | undefined)[]
  /** One of our own rules asked about it. */
  asked?: boolean
  refused?: boolean
}

interface AgentState {
  /** By id, since an approval request carries no arguments. */
  calls: Map<string, Pending>
  /** How the session began, until its first step announces it. */
  start?: string
  /** The context for that start, until a step reaches the model. */
  opening?: string
  lastMessage?: string
  steeredTurn?: number
}

const toolEvent = (hook_event_name: string, call: Execution) => ({
  hook_event_name,
  tool_name: call.name,
  tool_input: call.arguments,
  tool_use_id: call.callId,
})

const messages = (agent: Agent | undefined, texts: (string | undefined)[]) =>
  texts.flatMap((text) => (agent && text ? [pluginMessage(PLUGIN, agent.session, text)] : []))

/** What to answer at each of dsh's seams. */
export function listeners(judge: Judge): Seams {
  const states = new WeakMap<object, AgentState>()
  const agentless = {}
  function stateOf(session: Session | undefined): AgentState {
    const state = states.get(session ?? agentless) ?? { calls: new Map() }
    states.set(session ?? agentless, state)
    return state
  }

  return {
    async 'tools/pre-execute'(call, next) {
      const outcome = await judge(call.agent, toolEvent('PreToolUse', call))
      const { action, reason, context } = outcome
      const gate = isRefused(outcome) ? { kind: 'deny' as const, reason } : await next()
      const refused = gate.kind === 'deny'
      const asked = action === 'ask' && !refused
      stateOf(call.agent?.session).calls.set(call.callId, { call, notes: [context], asked, refused })
      return asked ? { kind: 'ask', reason } : gate
    },

    async 'approval/request'({ agent, callId = '' }, next) {
      const pending = stateOf(agent.session).calls.get(callId)
      if (!pending) return next()
      const outcome = await judge(agent, toolEvent('PermissionRequest', pending.call))
      if (outcome.action === 'allow' && !pending.asked) return 'allowed-once'
      const answer = isRefused(outcome) ? 'rejected' : await next()
      pending.refused = answer !== 'allowed-once'
      if (isRefused(outcome)) pending.notes.push(outcome.reason)
      else if (answer === 'unavailable' && pending.asked) pending.notes.push(NOBODY_TO_ASK)
      return answer
    },

    async 'tools/post-execute'(call, { isError, content, value }, next) {
      const { calls } = stateOf(call.agent?.session)
      const pending = calls.get(call.callId)
      calls.delete(call.callId)
      const event = toolEvent(isError || value?.exitCode ? 'PostToolUseFailure' : 'PostToolUse', call)
      // A refused call has no result to judge, and must not set off checks as if it had run.
      const ran = !(isError && pending?.refused)
      const outcome = ran ? await judge(call.agent, { ...event, tool_response: textOfContent(content) }) : {}
      const ours = asContent(outcome.reason)
      // A `run_code` program reads the result's value, which new content would leave in place.
      const inProgram = (call.rootCallId ?? call.callId) !== call.callId
      let delivery: ResultDelivery
      if (outcome.action === 'replace' && !inProgram) delivery = { kind: 'accept', content: ours }
      else delivery = outcome.action ? { kind: 'block', feedback: ours } : await next()
      const added = messages(call.agent, [...(pending?.notes ?? []), outcome.context])
      if (added.length === 0) return delivery
      return { ...delivery, additionalContexts: [...(delivery.additionalContexts ?? []), ...added] }
    },

    // dsh does not wait for this listener, so the event is judged at the first step.
    async 'agent/session-start'({ agent, source }) {
      stateOf(agent.session).start = source
    },

    async 'agent/pre-step'({ agent, messages: incoming }, next) {
      const state = stateOf(agent.session)
      const delegated = isSubagent(agent)
      if (state.start) {
        const event = { hook_event_name: delegated ? 'SubagentStart' : 'SessionStart', source: state.start }
        state.start = undefined
        state.opening = (await judge(agent, event)).context
      }
      const notes = [state.opening]
      // A `coordinator` message is a parent's follow-up task.
      for (const { content } of incoming.filter(({ source }) => ['user', 'coordinator'].includes(source.kind))) {
        const origin = delegated ? { prompt_origin: 'delegated' as const } : {}
        const outcome = await judge(agent, {
          hook_event_name: 'UserPromptSubmit',
          prompt: textOfContent(content),
          ...origin,
        })
        if (isRefused(outcome)) return { kind: 'reject' }
        notes.push(outcome.context)
      }
      const entry = await next()
      if (entry.kind !== 'enter') return entry
      state.opening = undefined
      return { ...entry, messages: [...entry.messages, ...messages(agent, notes)] }
    },

    async 'session/event'(session, { type, data }) {
      if (type !== 'assistant/message') return
      stateOf(session).lastMessage = textOfContent(data.message.content.filter((block) => block.type === 'text'))
    },

    async 'agent/turn-stopping'({ agent, turn }) {
      const state = stateOf(agent.session)
      const { action, reason } = await judge(agent, {
        hook_event_name: isSubagent(agent) ? 'SubagentStop' : 'Stop',
        last_assistant_message: state.lastMessage ?? '',
        stop_hook_active: state.steeredTurn === turn,
      })
      if (action !== 'deny') return
      state.steeredTurn = turn
      for (const message of messages(agent, [reason])) agent.steer(message)
    },
  }
}
