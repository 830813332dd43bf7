// Claude Code keeps `projects/FOLDER/SESSION.jsonl`, and a file for each sub-agent beneath `SESSION/`.
import { type Fields, type HookEvent, isFields } from '../../base/event.ts'
import { promptText, readClaudeStyle } from '../claude-style.ts'
import { type PastCall, payloadOf, type TranscriptLine, type TranscriptReader, textOf } from '../transcript.ts'
import { host } from './adapter.ts'

const UNPROMPTED_MODES: unknown[] = ['bypassPermissions', 'dontAsk']

function blocksOf({ message }: Fields, type: string): Fields[] {
  const content = isFields(message) && Array.isArray(message.content) ? message.content : []
  return content.filter((block) => isFields(block) && block.type === type)
}

function callFrom({ where, value }: TranscriptLine, block: Fields, permissionMode: string | undefined): PastCall {
  return {
    where,
    id: textOf(block.id),
    time: textOf(value.timestamp),
    session: textOf(value.sessionId),
    cwd: textOf(value.cwd),
    tool: textOf(block.name),
    input: block.input,
    permissionMode,
    wasPrompted: UNPROMPTED_MODES.includes(permissionMode) ? false : undefined,
    // A fork gives every call that it copies the folder in which the fork began.
    isCopy: value.requestSessionId !== undefined && value.requestSessionId !== value.sessionId,
  }
}

/** Recent releases note beside a result who let the call run: `config`, `user_temporary` and so on. */
function withDecision(call: PastCall, { permissionDecision: decision }: Fields): PastCall {
  if (!isFields(decision)) return call
  return {
    ...call,
    wasPrompted: textOf(decision.source).startsWith('user'),
    wasAccepted: decision.decision === 'accept',
  }
}

function* callsIn(lines: Iterable<TranscriptLine>): Generator<PastCall> {
  const unanswered = new Map<unknown, PastCall>()
  let mode: string | undefined
  let prompt: string | undefined
  for (const line of lines) {
    const { value } = line
    mode = textOf(value.permissionMode) || mode
    if (value.type === 'user' && value.permissionMode && isFields(value.message))
      prompt = textOf(promptText(value.message.content)) || prompt
    for (const block of value.type === 'assistant' ? blocksOf(value, 'tool_use') : []) {
      const namesake = unanswered.get(block.id)
      if (namesake) yield namesake
      unanswered.set(block.id, { ...callFrom(line, block, mode), prompt })
    }
    for (const { tool_use_id: id } of value.type === 'user' ? blocksOf(value, 'tool_result') : []) {
      const call = unanswered.get(id)
      unanswered.delete(id)
      if (call) yield withDecision(call, value)
    }
  }
  yield* unanswered.values()
}

export const transcripts: TranscriptReader = {
  folders: ['projects'],
  isWanted: (line) => line.includes('"tool_use') || line.includes('"permissionMode"'),
  callsIn,
  eventOf: (call, start) => readClaudeStyle(host, payloadOf(call, start)) as HookEvent,
}
