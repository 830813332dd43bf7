import { type Call, listOf, textIn, type Wire } from './model.ts'

const chatMessages = (list: unknown) =>
  listOf(list).map(({ role, content }) => ({ fromModel: role === 'assistant', text: textIn(content) }))

/** The calls of one reply, each with an id of its own. */
const callsIn = (step: Call, id: string) =>
  [step, ...(step.beside ?? [])].map((call, at): [Call, string] => [call, at ? `${id}_${at}` : id])

/** OpenAI's chat completions, streamed or not. */
export const chatCompletions: Wire = {
  read: (path, body) =>
    path.endsWith('/chat/completions')
      ? { messages: chatMessages(body.messages), hasTools: listOf(body.tools).length > 0 }
      : undefined,
  reply(step, id, { model, stream }) {
    const says = typeof step === 'string'
    const call = !says && { name: step.tool, arguments: JSON.stringify(step.input) }
    const message = {
      role: 'assistant',
      ...(says ? { content: step } : { tool_calls: [{ index: 0, id, type: 'function', function: call }] }),
    }
    const finish_reason = says ? 'stop' : 'tool_calls'
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 }
    const head = { id, model, created: 1, object: stream ? 'chat.completion.chunk' : 'chat.completion' }
    if (!stream) return { ...head, choices: [{ index: 0, message, finish_reason }], usage }
    return [
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ]
  },
}

/** Anthropic's Messages. */
export const anthropicMessages: Wire = {
  read: (path, body) =>
    path === '/v1/messages'
      ? { messages: chatMessages(body.messages), hasTools: listOf(body.tools).length > 0 }
      : undefined,
  reply(step, id, { model }) {
    const usage = { input_tokens: 1, output_tokens: 1 }
    const blocks =
      typeof step === 'string'
        ? [
            [
              { type: 'text', text: '' },
              { type: 'text_delta', text: step },
            ],
          ]
        : callsIn(step, id).map(([call, id]) => [
            { type: 'tool_use', id: `toolu_${id}`, name: call.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
          ])
    const stop_reason = typeof step === 'string' ? 'end_turn' : 'tool_use'
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage }
    return [
      { type: 'message_start', message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ]
  },
}

/** OpenAI's Responses. */
export const responses: Wire = {
  read(path, body) {
    if (path !== '/v1/responses') return undefined
    const items = listOf(body.input)
    return {
      messages: items.map(({ role, type, content, output }) => ({
        fromModel: role === 'assistant' || String(type).endsWith('_call'),
        text: textIn(content ?? output),
      })),
      hasTools: [body, ...items].some(({ tools }) => listOf(tools).length > 0),
    }
  },
  reply(step, id) {
    const items =
      typeof step === 'string'
        ? [{ type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: step }] }]
        : callsIn(step, id).map(([{ tool, input, namespace }, call_id]) => ({
            call_id,
            name: tool,
            ...(typeof input === 'string'
              ? { type: 'custom_tool_call', input }
              : { type: 'function_call', namespace, arguments: JSON.stringify(input) }),
          }))
    return [
      { type: 'response.created', response: { id } },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response: { id } },
    ]
  },
}
