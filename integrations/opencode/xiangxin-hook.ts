// OpenCode plugin for xiangxin-hook: it hands each event to the program, and carries out the reply.
// `xiangxin-hook install opencode` writes this file with the program's absolute path, and `uninstall` removes it.
import { exec } from 'node:child_process'
import { isMainThread } from 'node:worker_threads'

const COMMAND = 'xiangxin-hook opencode'
const TIMEOUT_MS = 600_000
const LOADED = Symbol.for('xiangxin-hook')

type Fields = Record<string, unknown>
type Input = { sessionID: string }
type Part = { type: string; text?: string } & Fields
type Request<Body = never> = { path: { id: string }; query?: Fields; body?: Body }

interface Reply {
  /** Why a call or prompt is refused, the text that replaces a result, or why a turn must go on. */
  refusal?: string
  context?: string
  args?: Fields
}

interface Client {
  session: {
    get(request: Request): Promise<{ data?: { parentID?: string } }>
    messages(request: Request): Promise<{ data?: { info: Fields; parts: Part[] }[] }>
    promptAsync(request: Request<Fields>): Promise<unknown>
  }
  tui: { showToast(request: { body: Fields }): Promise<unknown> }
}

function run(payload: Fields, cwd: string): Promise<string> {
  return new Promise((done, fail) => {
    exec(COMMAND, { cwd, timeout: TIMEOUT_MS, maxBuffer: 1 << 27 }, (error, stdout) =>
      error ? fail(error) : done(stdout),
    )
      .stdin?.on('error', () => {})
      .end(JSON.stringify(payload))
  })
}

export async function XiangxinHook({ client, directory }: { client: Client; directory: string }) {
  // Installed for both the user and the project, the second copy stands aside.
  if (LOADED in client) return {}
  Object.assign(client, { [LOADED]: true })
  const roots = new Map<string, string>()

  /** The terminal interface runs us in a worker, where printing would spoil the screen. */
  function warn(message: string): void {
    if (isMainThread) console.error(message)
    // Late, or it would be covered by OpenCode's own toast, which calls a refused prompt a server error.
    const toast = { body: { message, variant: 'error', duration: 15_000 } }
    setTimeout(() => client.tui.showToast(toast).catch(() => {}), 1000).unref()
  }

  /** The user's own session, of which a sub-agent's is a descendant. */
  async function rootOf(id: string): Promise<string> {
    if (!roots.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID
      roots.set(id, parent ? await rootOf(parent) : id)
    }
    return roots.get(id) ?? id
  }

  async function judge(hook_event_name: string, input: Input, output: object): Promise<Reply> {
    try {
      const rootID = await rootOf(input.sessionID)
      return JSON.parse((await run({ hook_event_name, cwd: directory, rootID, input, output }, directory)) || '{}')
    } catch (error) {
      const problem = `xiangxin-hook could not run (${error}). The user must run \`xiangxin-hook doctor\`.`
      warn(problem)
      return hook_event_name === 'tool.execute.before' ? { refusal: problem } : {}
    }
  }

  return {
    async 'tool.execute.before'(input: Input, output: { args: Fields }) {
      const { refusal, args } = await judge('tool.execute.before', input, output)
      if (refusal) throw new Error(refusal)
      if (args) Object.assign(output.args, args)
    },

    // An MCP tool's result is a list under `content`; any other is text under `output`.
    async 'tool.execute.after'(input: Input, result?: { output?: string; content?: Part[] }) {
      if (!result) return
      const { refusal, context } = await judge('tool.execute.after', input, {
        output: result.output,
        content: result.content,
      })
      const withheld = result.content ? { content: [{ type: 'text', text: refusal }] } : { output: refusal }
      if (refusal) Object.assign(result, withheld, { attachments: undefined, structuredContent: undefined })
      if (context && result.content) result.content.push({ type: 'text', text: context })
      else if (context) result.output += `\n\n${context}`
    },

    async 'chat.message'(input: Input, { message, parts }: { message: { id: string }; parts: Part[] }) {
      const { refusal, context } = await judge('chat.message', input, { parts })
      if (refusal) {
        warn(refusal)
        throw new Error(refusal)
      }
      // Parts are kept in the order of their ids.
      const place = { id: `${parts.at(-1)?.id ?? 'prt_'}x`, messageID: message.id, sessionID: input.sessionID }
      if (context) parts.push({ ...place, type: 'text', text: context, synthetic: true })
    },

    async event({ event }: { event: { type: string; properties: Input } }) {
      if (event.type !== 'session.idle') return
      const path = { id: event.properties.sessionID }
      const last = (await client.session.messages({ path, query: { limit: 1 } })).data?.at(-1)
      // A turn that failed, or that the user stopped, is not sent back.
      if (last?.info.role !== 'assistant' || last.info.error) return
      const { refusal } = await judge('session.idle', event.properties, { parts: last.parts })
      if (!refusal) return
      const { agent, providerID, modelID } = last.info
      const parts = [{ type: 'text', text: refusal, synthetic: true }]
      await client.session.promptAsync({ path, body: { agent, model: { providerID, modelID }, parts } })
    },
  }
}
