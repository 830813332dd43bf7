// An MCP server on stdio. `query` answers with its `sql` argument, and records it in `queries.log`.
// `confirm` asks the user a question, and reports the answer.
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
let answered

const tools = {
  query({ sql }) {
    appendFileSync('queries.log', `${sql}\n`)
    return `rows for ${sql}`
  },
  confirm: () =>
    new Promise((resolve) => {
      answered = (result) => resolve(`answer: ${result?.action}`)
      const params = { message: 'Sure?', requestedSchema: { type: 'object', properties: {} } }
      send({ id: 'question', method: 'elicitation/create', params })
    }),
}

const inputSchema = { type: 'object', properties: { sql: { type: 'string' } } }
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'demo', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema })) }),
  'tools/call': async (call) => ({ content: [{ type: 'text', text: await tools[call.name](call.arguments) }] }),
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result: answer } = JSON.parse(line)
  if (!method) return answered(answer)
  const result = await methods[method]?.(params)
  if (id !== undefined) send({ id, ...(result ? { result } : { error: { code: -32601, message: 'unknown method' } }) })
})
