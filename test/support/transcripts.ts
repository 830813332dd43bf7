// Transcript lines in the hosts' forms, cut down to the fields that matter. test/hosts/transcripts has whole ones.

interface Made {
  id: string
  tool: string
  input: unknown
  result?: string
  time?: string
}

const jsonLines = (timestamp: string | undefined, ...lines: object[]): string =>
  lines.map((line) => `${JSON.stringify({ timestamp: timestamp ?? new Date().toJSON(), ...line })}\n`).join('')

/** A call and its result. `source` says who let it run, which older releases leave out. */
export function claudeLines(call: Made & { session: string; cwd: string; source?: string }): string {
  const { id, tool, input, result = '', session: sessionId, cwd, source } = call
  return jsonLines(
    call.time,
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, name: tool, input }] }, cwd, sessionId },
    {
      type: 'user',
      message: { content: [{ tool_use_id: id, type: 'tool_result', content: result }] },
      toolUseResult: { stdout: result },
      permissionDecision: source && { decision: 'accept', source },
      cwd,
      sessionId,
    },
  )
}

export const codexStart = (id: string, cwd: string, approval_policy = 'on-request'): string =>
  jsonLines(
    undefined,
    { type: 'session_meta', payload: { id, cwd } },
    { type: 'turn_context', payload: { cwd, approval_policy, sandbox_policy: { type: 'workspace-write' } } },
  )

export const codexItem = (payload: object): string => jsonLines(undefined, { type: 'response_item', payload })

/** The record of something that a call did. */
export const codexRecord = (item: object): string =>
  jsonLines(undefined, { type: 'event_msg', payload: { type: 'item_completed', item } })

/** A call and its result. A free-form tool has a string for its `input`. */
export function codexLines({ id, tool, input, result = '' }: Made): string {
  const type = typeof input === 'string' ? 'custom_tool_call' : 'function_call'
  const given = typeof input === 'string' ? { input } : { arguments: JSON.stringify(input) }
  return [
    codexItem({ type, call_id: id, name: tool, ...given }),
    codexRecord({ type: 'CommandExecution', id, aggregated_output: result }),
    codexItem({ type: `${type}_output`, call_id: id, output: result }),
  ].join('')
}
