import { join } from 'node:path'
import type { Fields } from '../../../src/base/event.ts'
import { BINARY } from '../../support/machine.ts'
import { type Driver, earlyEnd, filesFor, MCP_SERVER, must, type Options, recorder } from './driver.ts'
import { type Call, scriptedModel } from './model.ts'
import { installed } from './pins.ts'
import { type Scratch, scratch } from './scratch.ts'
import { responses } from './wires.ts'

const TRIPLE = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`
export const CODEX_DIR = installed('codex', `@openai/codex-linux-${process.arch}/vendor`, TRIPLE, 'bin')
export const OLDEST_CODEX_DIR = installed('codex-oldest', `@openai/codex-linux-${process.arch}/vendor`, TRIPLE, 'codex')

export const codexConfig = (url: string, top = '', tables = ''): string => `${top}
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
${tables}
`

interface Notification {
  id?: number
  method: string
  params: { threadId?: string; run?: { status: string; entries: { text: string }[] } }
}

/** Codex's JSON-RPC server, which its own interfaces use. Unlike `codex exec`, it relays prompts and hook results. */
async function appServer(
  box: Scratch,
  release: string,
  { env, launcher }: Options = {},
  listen?: (message: Notification) => void,
) {
  const waiting: ((reply: { result: never; error?: { message: string } }) => void)[] = []
  const onLine = (line: string) => {
    const message = JSON.parse(line)
    if (message.method) listen?.(message)
    else waiting[message.id]?.(message)
  }
  const [program = '', ...args] = [...(launcher?.(box) ?? []), join(release, 'codex'), 'app-server']
  const server = box.start(program, args, { env, onLine })
  const call = <Result>(method: string, params: Fields) =>
    new Promise<Result>((resolve, reject) => {
      const id = waiting.push(({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result))) - 1
      earlyEnd(server.done).catch(reject)
      server.send({ id, method, params })
    })
  await call('initialize', { clientInfo: { name: 'tests', version: '1' } })
  server.send({ method: 'initialized' })
  return { ...server, call }
}

/** Does, for the scratch home, what a user does on Codex's review screen. */
export async function trustHooks(box: Scratch, release = CODEX_DIR): Promise<void> {
  const server = await appServer(box, release)
  type Listed = { data: { hooks: { key: string; currentHash: string }[] }[] }
  const { data } = await server.call<Listed>('hooks/list', { cwds: [box.project] })
  const hashes = data.flatMap(({ hooks }) => hooks).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }])
  const edit = { keyPath: 'hooks.state', value: Object.fromEntries(hashes), mergeStrategy: 'upsert' }
  await server.call('config/batchWrite', { edits: [edit] })
  server.end()
  await server.done
}

export async function installAndTrust(box: Scratch, release = CODEX_DIR): Promise<void> {
  await must(box.exec(BINARY, ['install', 'codex'], { env: { PATH: `${release}:${box.env.PATH}` } }))
  await trustHooks(box, release)
}

type CodexDriver = Driver & { patch(body: string): Call; query(sql: string): Call }

/** Codex's default models call tools from JavaScript; `model` names one that calls them directly. */
function driver(name: string, model?: string, release = CODEX_DIR): CodexDriver {
  const program = join(release, 'codex')
  const call = (tool: string, input: Fields | string): Call =>
    model ? { tool, input } : { tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` }
  const patch = (body: string) => call('apply_patch', `*** Begin Patch\n${body}\n*** End Patch\n`)
  // A command that outlasts its yield time would race with the test's assertions.
  const exec = (cmd: string, more?: Fields) => call('exec_command', { cmd, yield_time_ms: 30_000, ...more })
  return {
    name,
    patch,
    query: (sql) =>
      model ? { tool: 'query', namespace: 'mcp__demo', input: { sql } } : call('mcp__demo__query', { sql }),
    shell: (command) => exec(command),
    needsApproval: (command) => exec(command, { sandbox_permissions: 'require_escalated', justification: 'A marker.' }),
    write: (path, text) => patch(`*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, '+')}`),
    delegate: (message) => ({
      tool: 'spawn_agent',
      namespace: 'collaboration',
      input: { task_name: 'task', message, fork_turns: 'none' },
    }),

    async start(options) {
      const { user, guarded, mcp, archon, env } = options
      const box = scratch(filesFor(options))
      const scripted = await scriptedModel(responses)
      const top = `sandbox_mode = "${guarded ? 'read-only' : 'danger-full-access'}"\n${model ? `model = "${model}"` : ''}`
      const demo = `[mcp_servers.demo]
command = "${MCP_SERVER.command}"
args = ${JSON.stringify(MCP_SERVER.args)}
required = true`
      box.write('~/.codex/config.toml', codexConfig(scripted.url, top, mcp ? demo : ''))
      await options.prepare?.(box)
      await (options.wire?.(box, (...args) => box.exec(program, args)) ?? installAndTrust(box, release))
      const { asked, shown, record } = recorder(scripted)

      if (archon) {
        const flags = [
          '--json',
          '--skip-git-repo-check',
          '--sandbox=danger-full-access',
          '-c',
          'approval_policy="never"',
        ]
        const play = async (prompt: string) =>
          shown.push((await box.exec(program, ['exec', ...flags, prompt], { env })).stdout)
        return { ...box, model: scripted, turn: (prompt, ...steps) => record(steps, () => play(prompt)) }
      }

      let endTurn = () => {}
      const server = await appServer(box, release, options, ({ id, method, params }) => {
        if (method === 'turn/completed' && params.threadId === thread.id) endTurn()
        else if (method === 'hook/completed') {
          if (params.run?.status === 'failed') shown.push(`HOOK FAILED: ${JSON.stringify(params.run)}`)
          shown.push(...(params.run?.entries ?? []).map(({ text }) => text))
        } else if (id !== undefined) {
          asked.push(JSON.stringify(params))
          const answer = user === 'accepts' ? 'accept' : 'decline'
          server.send({
            id,
            result: /elicitation/.test(method) ? { action: answer, content: {} } : { decision: answer },
          })
        }
      })
      const approvalPolicy = user ? 'on-request' : 'never'
      const { thread } = await server.call<{ thread: { id: string } }>('thread/start', {
        cwd: box.project,
        approvalPolicy,
      })
      const play = (text: string) =>
        new Promise<void>((ended, failed) => {
          endTurn = ended
          earlyEnd(server.done).catch(failed)
          server.call('turn/start', { threadId: thread.id, input: [{ type: 'text', text }] }).catch(failed)
        })
      return { ...box, model: scripted, turn: (prompt, ...steps) => record(steps, () => play(prompt)) }
    },
  }
}

export const codex = driver('codex')
export const codexDirect = driver('codex, direct calls', 'gpt-5.5')
export const oldestCodex = driver('the oldest codex', 'gpt-5.5', OLDEST_CODEX_DIR)
