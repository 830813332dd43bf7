import { listOf, textIn, type Wire } from './model.ts'

const chatMessages = (list: unknown) =>
  listOf(list).map(({ role, content }) => ({ fromModel: role === 'assistant', text: textIn(content) }))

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
    const [content_block, delta, stop_reason] =
      typeof step === 'string'
        ? [{ type: 'text', text: '' }, { type: 'text_delta', text: step }, 'end_turn']
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: step.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(step.input) },
            'tool_use',
          ]
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage }
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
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
    const item =
      typeof step === 'string'
        ? { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: step }] }
        : {
            call_id: id,
            name: step.tool,
            ...(typeof step.input === 'string'
              ? { type: 'custom_tool_call', input: step.input }
              : { type: 'function_call', namespace: step.namespace, arguments: JSON.stringify(step.input) }),
          }
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id } },
    ]
  },
}
