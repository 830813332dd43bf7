// OpenCode plugin for xiangxin-hook: it hands each event to the program, and carries out the reply.
// `xiangxin-hook install opencode` writes this file with the program's absolute path, and `uninstall` removes it.
import { exec, spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { isMainThread } from 'node:worker_threads'

const COMMAND = 'xiangxin-hook opencode'
const TIMEOUT_MS = 600_000
/** How long the kept child may take to say that it has an event. */
const RECEIPT_MS = 3000
/** A larger event gets a process of its own, which gives its memory back. */
const MAX_KEPT_CHARS = 1 << 20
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

function runOnce(payload: string, cwd: string): Promise<string> {
  return new Promise((done, fail) => {
    exec(COMMAND, { cwd, timeout: TIMEOUT_MS, maxBuffer: 1 << 27 }, (error, stdout) =>
      error ? fail(error) : done(stdout),
    )
      .stdin?.on('error', () => {})
      .end(payload)
  })
}

/** One child that judges many events. `ask` gives nothing if it is not ready, or ends before it answers. */
function keepChild(cwd: string) {
  const line = `${process.platform === 'win32' ? '' : 'exec '}${COMMAND} --serve`
  const child = spawn(line, { cwd, shell: true, stdio: ['pipe', 'pipe', 'ignore'] })
  const waiting = new Map<number, { done(reply?: Reply): void; timer: NodeJS.Timeout; received?: boolean }>()
  let state: 'starting' | 'ready' | 'ended' = 'starting'
  let lastId = 0

  function settle(id: number, reply?: Reply): void {
    clearTimeout(waiting.get(id)?.timer)
    waiting.get(id)?.done(reply)
    waiting.delete(id)
  }

  function end(): void {
    state = 'ended'
    child.kill('SIGKILL')
    for (const id of waiting.keys()) settle(id)
  }

  function take({ ready, id, reply }: { ready?: boolean; id: number; reply?: Reply }): void {
    const call = waiting.get(id)
    if (ready !== undefined) {
      state = ready ? 'ready' : 'ended'
      // It still answers those that it has taken.
      for (const [other, { received }] of waiting) if (!received) settle(other)
    } else if (reply) settle(id, reply)
    else if (call) {
      clearTimeout(call.timer)
      Object.assign(call, { received: true, timer: setTimeout(end, TIMEOUT_MS) })
    }
  }

  child.on('error', end).on('exit', end).stdin.on('error', end)
  createInterface({ input: child.stdout }).on('line', (text) => {
    try {
      take(JSON.parse(text))
    } catch {
      end()
    }
  })
  // It ends with its input, so it need not keep OpenCode from ending.
  for (const handle of [child, child.stdin, child.stdout]) (handle as { unref?(): void }).unref?.()

  return {
    hasEnded: () => state === 'ended',
    ask: (payload: string) =>
      new Promise<Reply | undefined>((done) => {
        if (state !== 'ready' || payload.length > MAX_KEPT_CHARS) return done(undefined)
        waiting.set(++lastId, { done, timer: setTimeout(end, RECEIPT_MS) })
        child.stdin.write(`{"id":${lastId},"payload":${payload}}\n`)
      }),
  }
}

export async function XiangxinHook({ client, directory }: { client: Client; directory: string }) {
  // Installed for both the user and the project, the second copy stands aside.
  if (LOADED in client) return {}
  Object.assign(client, { [LOADED]: true })
  const roots = new Map<string, string>()
  let kept: ReturnType<typeof keepChild> | undefined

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
      const payload = JSON.stringify({ hook_event_name, cwd: directory, rootID, input, output })
      if (!kept || kept.hasEnded()) kept = keepChild(directory)
      return (await kept.ask(payload)) ?? JSON.parse((await runOnce(payload, directory)) || '{}')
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
