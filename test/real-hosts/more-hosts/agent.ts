import { chmodSync, copyFileSync, rmSync } from 'node:fs'
import { resolve } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { expect, onTestFinished, vi } from 'vitest'
import type { Fields } from '../../../src/base/event.ts'
import type { HostTraits } from '../../../src/engine/outcome.ts'
import { posixWord } from '../../../src/hosts/tools.ts'
import { BINARY } from '../../support/machine.ts'
import { type Call, listOf, type Step, scriptedModel, type Wire } from '../harness/model.ts'
import { MODERN_TOOLS } from '../harness/pins.ts'
import { type Scratch, scratch } from '../harness/scratch.ts'

/** An MCP server to configure as `demo`. Its tool `query` answers `rows for SQL`. */
export const MCP_SERVER = {
  command: process.execPath,
  args: [resolve(import.meta.dirname, '../harness/mcp-server.mjs')],
}

/** How to run one real host offline, and what its model calls its tools. */
export interface RealHost {
  host: HostTraits
  wire: Wire
  /** Writes the host's settings, and gives its command and environment. */
  prepare(box: Scratch, modelUrl: string): { command: string[]; env: Record<string, string> }
  /** The arguments for one turn in which the host approves every call. */
  headless(prompt: string): string[]
  /** For a host whose conversations are tested over the Agent Client Protocol: the arguments that start it so. */
  acp?: string[]
  /** For any other: the arguments that continue its last conversation. */
  resume?: string[]
  /** The arguments for its terminal interface. */
  terminal?(prompt: string): string[]
  /** The claims, as `Event` or `Event-action`, that can be seen only while a user is attached. */
  attended?: string[]
  noticesNeedTerminal?: boolean
  stopLacksMessage?: boolean
  lacksProjectSettings?: boolean
  tools: {
    shell(command: string): Call
    write(path: string): Call
    edit(path: string, from: string, to: string): Call
    read(path: string): Call
    query(sql: string): Call
    /** Absent for a host without sub-agents. */
    delegate?(task: string): Call
  }
}

/** Waits for something that a host does in its own time. */
export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 60_000, interval: 50 })

/** A real host on a scratch machine, protected by `install` with just these rules. */
export async function agentWith(real: RealHost, rules: Fields[], files: Record<string, string> = {}) {
  const box = scratch({ '~/.xiangxin/hooks.yaml': JSON.stringify({ packs: [], rules }), ...files })
  // A hook that the host started last may still be writing there.
  onTestFinished(async () => void (await eventually(() => rmSync(box.home, { recursive: true, force: true }))))
  const model = await scriptedModel(real.wire)
  const prepared = real.prepare(box, model.url)
  const [program = '', ...lead] = prepared.command
  const env = { ...prepared.env, PATH: `${MODERN_TOOLS}:${box.env.PATH}` }

  // A copy, so that a test can take it away. The space tests our quoting.
  const binary = box.write('~/my tools/xiangxin-hook', '')
  copyFileSync(BINARY, binary)
  chmodSync(binary, 0o755)
  async function install(...args: string[]) {
    const { code, stdout, stderr } = await box.exec(binary, ['install', ...args])
    expect(code, stdout + stderr).toBe(0)
  }
  await install(real.host.name)

  /** One turn with nobody attached. Gives what the host printed. */
  async function headless(prompt: string, steps: Step[], more: string[] = []): Promise<string> {
    model.script(...steps)
    const { stdout, stderr } = await box.exec(program, [...lead, ...real.headless(prompt), ...more], { env })
    return stdout + stderr
  }

  /** A conversation in which the user agrees to whatever the host asks. */
  async function attended() {
    const seen = { shown: '', asked: '' }
    const waiting: ((result: Fields) => void)[] = []
    const send = (message: Fields) => child.send({ jsonrpc: '2.0', ...message })
    const child = box.start(program, [...lead, ...(real.acp ?? [])], {
      env,
      onLine(line) {
        const { id, method, params, result, error } = line.startsWith('{') ? JSON.parse(line) : ({} as never)
        if (!method) return waiting[id]?.(result ?? error)
        seen.shown += line
        if (method !== 'session/request_permission') return
        seen.asked += JSON.stringify(params.toolCall)
        const optionId = listOf(params.options).find(({ kind }) => kind === 'allow_once')?.optionId
        send({ id, result: { outcome: { outcome: 'selected', optionId } } })
      },
    })
    const ended = child.done.then(({ stderr }) => ({ ended: stderr }))
    const call = (method: string, params: Fields): Promise<Fields> =>
      Promise.race([ended, new Promise<Fields>((done) => send({ id: waiting.push(done) - 1, method, params }))])
    await call('initialize', { protocolVersion: 1, clientCapabilities: {} })
    const session = await call('session/new', { cwd: box.project, mcpServers: [] })
    expect(session).toHaveProperty('sessionId')
    async function say(text: string, steps: Step[]) {
      model.script(...steps)
      await call('session/prompt', { sessionId: session.sessionId, prompt: [{ type: 'text', text }] })
    }
    return { seen, say }
  }

  /** Starts a turn in the host's terminal interface. */
  function terminal(prompt: string, steps: Step[]) {
    model.script(...steps)
    const line = [program, ...lead, ...(real.terminal?.(prompt) ?? [])].map(posixWord).join(' ')
    const enterPerLine =
      'while read _; do printf "\\r"; done | script -qefc "stty cols 160 rows 50; echo \\$\\$ > ~/pid; exec $0" /dev/null'
    const child = box.start('sh', ['-c', enterPerLine, line], { env: { ...env, TERM: 'xterm-256color' } })
    // On its own terminal, the host leads a process group of its own.
    onTestFinished(() => void process.kill(-Number(box.read('~/pid')), 'SIGKILL'))
    return { screen: () => stripVTControlCharacters(child.output.stdout), pressEnter: () => child.send({}) }
  }

  return { ...box, real, binary, model, install, headless, attended, terminal }
}

export type Agent = Awaited<ReturnType<typeof agentWith>>
