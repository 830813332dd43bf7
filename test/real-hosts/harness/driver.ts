import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { type Ran, REPO } from '../../support/machine.ts'
import type { Call, ScriptedModel, Step } from './model.ts'
import type { Scratch } from './scratch.ts'

export interface Options {
  /** The user's rule file. */
  rules?: string
  files?: Record<string, string>
  env?: Record<string, string>
  /** Someone who answers the host's prompts. Without one the host runs unattended. */
  user?: 'accepts' | 'refuses'
  /** Confines the host, so that a command marked `needsApproval` makes it ask. */
  guarded?: boolean
  /** Adds the MCP server `demo`. */
  mcp?: boolean
  /** Starts the host with the options that Archon gives a workflow node. */
  archon?: boolean
  /** The words to put before the host's own. */
  launcher?(box: Scratch): string[]
  /** Runs before the host starts. */
  prepare?(box: Scratch): Promise<unknown>
  /** Connects our hook some other way than by `install`. */
  wire?(box: Scratch, host: (...args: string[]) => Promise<Ran>): Promise<unknown>
}

/** What a host did with one prompt. */
export interface Turn {
  /** For each request to the model, what the host added. */
  heard: string[]
  /** All of `heard`. */
  told: string
  /** The prompts that the user had to answer. */
  asked: string[]
  /** What the user was shown of our hook. */
  shown: string
}

/** One conversation with a real host. */
export interface Conversation extends Scratch {
  model: ScriptedModel
  turn(prompt: string, ...steps: Step[]): Promise<Turn>
}

/** One host: how to start it, and its tool calls. */
export interface Driver<Extra = unknown> {
  name: string
  start(options: Options & Extra): Promise<Conversation>
  shell(command: string): Call
  /** A command that a `guarded` host asks about. */
  needsApproval(command: string): Call
  write(path: string, text: string): Call
  delegate(task: string): Call
}

export const MCP_SERVER = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] }

/** A rule file from examples/. */
export const example = (name: string): string => readFileSync(join(REPO, 'examples', `${name}.yaml`), 'utf8')

export const filesFor = ({ rules, files }: Options): Record<string, string> => ({
  ...(rules !== undefined && { '~/.xiangxin/hooks.yaml': rules }),
  ...files,
})

/** Collects a turn's events while `play` runs it. */
export function recorder(model: ScriptedModel) {
  const asked: string[] = []
  const shown: string[] = []
  async function record(steps: Step[], play: () => Promise<unknown>): Promise<Turn> {
    model.script(...steps)
    await play()
    const turn = { heard: model.heard, told: model.told(), asked: asked.splice(0), shown: shown.splice(0).join('\n') }
    // A host that cannot use a reply carries on, which a test of a passing call would not notice.
    expect(turn.shown).not.toContain('HOOK FAILED')
    return turn
  }
  return { asked, shown, record }
}

/** Rejects when a program ends that should have kept running. */
export const earlyEnd = async (done: Promise<Ran>): Promise<never> => {
  const { code, stdout, stderr } = await done
  throw new Error(`the host ended with ${code}:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`)
}

/** Fails the test with a set-up step's output, unless the step succeeded. */
export async function must(step: Promise<Ran>): Promise<Ran> {
  const ran = await step
  if (ran.code !== 0) throw new Error(`a set-up step exited with ${ran.code}:\n${ran.stdout}\n${ran.stderr}`)
  return ran
}
