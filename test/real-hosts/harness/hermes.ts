import { chmodSync, copyFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect } from 'vitest'
import { stringify } from 'yaml'
import type { Fields } from '../../../src/base/event.ts'
import { BINARY } from '../../support/machine.ts'
import { MCP_SERVER, must } from './driver.ts'
import { type Call, type Step, scriptedModel } from './model.ts'
import { pythonProgram } from './pins.ts'
import { scratch } from './scratch.ts'
import { chatCompletions } from './wires.ts'

const HERMES = pythonProgram('hermes')

export const terminal = (command: string): Call => ({ tool: 'terminal', input: { command } })
export const writeFile = (path: string): Call => ({ tool: 'write_file', input: { path, content: 'text' } })
export const readFile = (path: string): Call => ({ tool: 'read_file', input: { path } })
export const patch = (path: string): Call => ({
  tool: 'patch',
  input: { mode: 'replace', path, old_string: 'old', new_string: 'new' },
})
export const query = (sql: string): Call => ({ tool: 'mcp__demo__query', input: { sql } })
export const delegate = (goal: string): Call => ({ tool: 'delegate_task', input: { goal } })

const configFor = (url: string) => ({
  model: { provider: 'custom', default: 'scripted', base_url: `${url}/v1`, api_key: 'dummy', context_length: 128_000 },
  mcp_servers: { demo: MCP_SERVER },
  // Both would download something.
  security: { tirith_enabled: false, allow_lazy_installs: false },
  agent: { verify_on_stop: false },
})

/** The real hermes on a scratch machine, after `install` with just these rules. Its consent is still to be given. */
export async function hermesWith(rules: Fields[], files: Record<string, string> = {}, profile?: string) {
  const box = scratch({ '~/.xiangxin/hooks.yaml': JSON.stringify({ packs: [], rules }), ...files })
  const model = await scriptedModel(chatCompletions)
  const env = { PATH: `${dirname(HERMES)}:${box.env.PATH}` }
  box.write(`~/.hermes/${profile ? `profiles/${profile}/` : ''}config.yaml`, stringify(configFor(model.url)))
  if (profile) await must(box.exec(HERMES, ['profile', 'use', profile], { env }))

  // A copy, so that a test can take it away. The space tests our quoting.
  const binary = box.write('~/my tools/xiangxin-hook', '')
  copyFileSync(BINARY, binary)
  chmodSync(binary, 0o755)
  await must(box.exec(binary, ['install', 'hermes'], { env: { PATH: `${dirname(binary)}:${env.PATH}` } }))

  /** Starts hermes on a terminal, and answers yes to each hook that it asks about. */
  async function consent() {
    const typing = `yes | head -n 4 | script -qec 'hermes -p ${profile ?? 'default'} chat -Q -q hello' /dev/null`
    const { stdout } = await must(box.exec('sh', ['-c', typing], { env }))
    expect(stdout.match(/Allow this hook to run/g)).toHaveLength(4)
  }

  async function play(args: string[], steps: Step[]) {
    model.script(...steps)
    const { stdout, stderr } = await must(box.exec(HERMES, args, { env }))
    expect(model.steps, stdout + stderr).toEqual([])
  }

  /** One turn with nobody attached, in which hermes itself approves every call. */
  const turn = (prompt: string, steps: Step[], more: string[] = []) =>
    play(['chat', '--yolo', '-Q', '-q', prompt, ...more], steps)

  /** The same in one-shot mode, which waits for its sub-agents. */
  const oneShot = (prompt: string, steps: Step[]) => play(['-z', prompt], steps)

  const doctor = () => box.exec(binary, ['doctor', 'hermes', '--json'], { env })
  return { ...box, binary, model, consent, turn, oneShot, doctor }
}
